"""What is in force at a point of an answer."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from resimind_lean.terms.functions import RELATION_TOKENS, is_opaque
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import (
    Claim,
    Term,
    arity,
    bound_by,
    is_name,
    replaced,
    variables,
)

_MOST_KEPT = 40  # Older facts are forgotten, which keeps the work on a long answer linear.
_MOST_USED = 6
_LONGEST = 2_000  # Tokens in a call once its definition is put in.


def names_in(claim: Claim) -> frozenset[str]:
    """Returns the claim's unknowns."""
    return frozenset(variables(claim[1:]))


def _functions(claim: Claim) -> set[str]:
    return {
        token for token in claim.as_term() if token[0] == "@" and arity(token)
    } - RELATION_TOKENS


def value_given(claim: Claim) -> str | None:
    """Returns the name to which an equation gives a value that has no unknowns."""
    is_value = claim.relation == "=" and is_name(claim.lhs) and not variables([claim.rhs])
    return claim.lhs[0][1:] if is_value else None


class Known(NamedTuple):
    """A claim that is in force, and where it came from."""

    claim: Claim
    names: frozenset[str]
    formula: int
    step: int
    scope: int
    """Counts the scopes that were opened before it. Scope 0 never ends."""
    implied: tuple[Claim, ...]
    is_unfinished: bool
    """Whether its formula ended in something that is still to be worked out."""


class Function(NamedTuple):
    """A definition such as `f(x) = x^2 - 3x`."""

    parameters: tuple[str, ...]
    body: Term
    formula: int


@dataclass
class Context:
    """The facts in the order in which they came, and the functions that have been defined."""

    facts: list[Known] = field(default_factory=list)
    functions: dict[str, Function] = field(default_factory=dict)
    scope: int = 0
    unreal: set[str] = field(default_factory=set)
    """Unknowns whose equations had no real solution."""

    def open_scope(self) -> None:
        """Ends whatever was supposed or derived since the first scope opened."""
        self.facts = [fact for fact in self.facts if not fact.scope]
        self.scope += 1

    def add(self, new: Known) -> None:
        """Puts a claim in force."""
        self.facts = [*(fact for fact in self.facts[-_MOST_KEPT:] if fact.claim != new.claim), new]

    def replace(self, old: Known, new: Known) -> None:
        """Puts a fact in force as the newest, without an older one that it sums up."""
        self.facts.remove(old)
        self.add(new)

    def drop(self, facts: Collection[Known]) -> None:
        """Drops these facts, except the values among them."""
        self.facts = [fact for fact in self.facts if fact not in facts or value_given(fact.claim)]

    def forget(self, names: Collection[str]) -> None:
        """Drops all that is known of the names, and of the calls that hold them."""
        self.facts = [fact for fact in self.facts if fact.names.isdisjoint(names)]

    def bearing_on(self, claim: Claim) -> list[Known]:
        """Returns the facts that are most closely tied to the claim, the newest first."""
        if claim.relation[0] in "<>":
            return self._before_inequality(claim)
        wanted, found = set(names_in(claim)), list[Known]()
        waiting = [fact for fact in reversed(self.facts) if fact.claim.relation in ("=", "or")]
        # An older fact with functions of its own seldom helps, and slows the search.
        own = _functions(claim)
        waiting[1:] = [
            f
            for f in waiting[1:]
            if value_given(f.claim) or _functions(f.claim) <= own or is_name(f.claim.lhs)
        ]
        fixed = set[str]()
        while len(found) < _MOST_USED:
            open_ = wanted - fixed
            tied = [fact for fact in waiting if not fact.names.isdisjoint(open_)]
            if not tied:
                break
            # A value settles its name, so nothing older is needed for that name.
            chosen = next((fact for fact in tied if value_given(fact.claim)), tied[0])
            waiting.remove(chosen)
            found.append(chosen)
            wanted |= chosen.names
            fixed.update(filter(None, [value_given(chosen.claim)]))
        return sorted(found, key=self.facts.index, reverse=True)

    def _before_inequality(self, claim: Claim) -> list[Known]:
        """The inequalities of the formula before, which may be all that an inequality comes from."""
        last = [fact for fact in self.facts[::-1] if fact.formula == self.facts[-1].formula]
        return last if all(fact.claim.relation[0] in "<>" for fact in last) else []

    def define(self, claim: Claim, formula: int) -> bool:
        """Takes the claim as a function's definition, if it has that shape."""
        token = claim.lhs[-1]
        if claim.relation != "=" or not is_opaque(token) or any(map(is_opaque, claim.rhs)):
            return False
        parameters = claim.lhs[:-1]
        is_general = len(set(parameters)) == arity(token) == len(parameters) > 0
        if not (is_general and all(each[0] == "$" and each in claim.rhs for each in parameters)):
            return False
        self.functions[token] = Function(parameters, claim.rhs, formula)
        return True

    def resolved(self, claim: Claim) -> tuple[Claim, list[int]]:
        """Returns the claim with definitions put in for calls, and the formulas that defined them.

        Any other opaque call, such as `P(A)`, becomes an unknown of that name.
        """
        tokens, used = claim.as_term(), []
        if not any(map(is_opaque, tokens)) or any(map(bound_by, tokens)):
            return claim, []
        stack: list[Term] = []
        for token in tokens:
            first = len(stack) - arity(token)
            term = (*(each for operand in stack[first:] for each in operand), token)
            if function := self.functions.get(token):
                body = replaced(
                    function.body, dict(zip(function.parameters, stack[first:], strict=True))
                )
                used.append(function.formula)
                term = body if len(body) <= _LONGEST else (f"${PLAIN.term(term)}",)
            elif is_opaque(token):
                term = (f"${PLAIN.term(term)}",)
            stack[first:] = [term]
        return Claim.of(stack[0]), used
