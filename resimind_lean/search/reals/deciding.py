"""From a claim to a derivation: of the claim, of its failure at a point, or of its having no value."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from resimind_lean.search.clock import GaveUp, Limit, check_time
from resimind_lean.search.reals.atoms import is_closed
from resimind_lean.search.reals.derived import Derived
from resimind_lean.search.reals.points import Point, Sampler
from resimind_lean.search.reals.proofs import Fact, all_of, assume, encode
from resimind_lean.search.reals.scope import Scope
from resimind_lean.terms.building import Expr
from resimind_lean.terms.domain import INDEX_MARK, Requirement, requirements
from resimind_lean.terms.functions import is_opaque
from resimind_lean.terms.meaning import granted, statement, with_sorts
from resimind_lean.terms.printing import in_a_row
from resimind_lean.terms.term import (
    CONNECTIVES,
    FALSE,
    Claim,
    Term,
    arity,
    sides,
    variables,
)

_FEW, _MANY = 3, 60
"""How many tries for a point come before the search for a proof, and after it."""
_MOST_POINTS_PROVED = 3
_SECONDS_FOR_A_DOMAIN = 2.0


def _is_evaluable(claim: Claim) -> bool:
    tokens = set(claim.as_term())
    return not any(is_opaque(t) or (t[0] == "$" and t.endswith(INDEX_MARK)) for t in tokens)


class Investigation:
    """The searches for one claim. Any of them may raise `GaveUp`."""

    def __init__(self, goal: Claim, hyps: Sequence[Claim]) -> None:
        self._goal, self._hyps = goal, tuple(hyps)
        self._needed = requirements(sides([*hyps, goal]))
        self._closed = Scope()
        self._assumed = {
            each: assume(each) for each in map(with_sorts, [*granted(goal, hyps), *hyps])
        }
        self._scope = self._closed.supposing(*self._assumed.values()) if hyps else self._closed
        self._conditions: list[Claim] = []
        self._shown: dict[Claim, Fact] = {}
        self._has_point: dict[tuple[Claim, ...], bool] = {}
        self.unmet: Requirement | None = None
        """What the claim needs, if that could be neither shown nor assumed."""

    def run(self, *, prove: bool, thorough: bool = True) -> Derived | None:
        """Returns whichever derivation it finds first. Without `prove` it only tries to refute."""
        if found := self.refutation(_FEW if prove else _MANY):
            return found
        if not prove:
            return None
        is_doubtful = self._hyps and not self._is_possible()
        if is_doubtful and (absurd := self._scope.contradiction(thorough=False)):
            settled = self._settle(requirements(sides(self._hyps)))
            return self._derivation(FALSE, absurd) if settled is True else settled or None
        settled = self._settle(self._needed)
        if settled is not True:
            return settled or (self.refutation(_MANY) if thorough else None)
        goal = with_sorts(self._goal)
        if fact := self._scope.insist(goal, thorough=False):
            return self._derivation(self._goal, fact)
        if not thorough:
            return None
        if found := self.refutation(_MANY):
            return found
        if is_closed(goal.as_term()) and not self._hyps:
            return self._refuted_at({})  # The sides may differ by less than was visible.
        fact = self._scope.insist(goal)
        return fact and self._derivation(self._goal, fact)

    def refutation(self, tries: int = _FEW) -> Derived | None:
        """Returns a counterexample with its proof."""
        stated = [*self._hyps, self._goal.negation()]
        if not all(map(_is_evaluable, stated)):
            return None
        points = self._points([*(each.formula for each in self._needed), *stated], tries)
        return next(filter(None, map(self._refuted_at, islice(points, _MOST_POINTS_PROVED))), None)

    def _refuted_at(self, point: Point) -> Derived | None:
        point = {name: self._tidy(term) for name, term in point.items()}
        fact = self._closed.insist(statement(self._goal, self._hyps, point).goal, thorough=False)
        return Derived(encode(fact), self._goal, point=point) if fact else None

    def _tidy(self, term: Term) -> Term:
        tidy = self._closed.rewriter.tidy(Expr(term)).claim.rhs
        return with_square_roots(tidy) if len(tidy) <= 2 * len(term) + 4 else term

    def _points(self, claims: Sequence[Claim], tries: int) -> Iterator[Point]:
        sorted_ = [self._in_parts(claim) for claim in claims if _is_evaluable(claim)]
        try:
            for point in Sampler(sorted_).points(tries):
                yield dict.fromkeys(variables(sides([self._goal, *self._hyps])), ("0",)) | point
        except GaveUp:  # A value is too large, and the proof may not need it.
            check_time()
            if not variables(sides([self._goal, *self._hyps])):
                yield {}

    def _in_parts(self, claim: Claim) -> Claim:
        """Equations between complex numbers can be solved only by their parts."""
        in_sorts = with_sorts(claim)
        if in_sorts == claim or is_closed(claim.as_term()):
            return in_sorts
        return self._closed.rewriter.claim(in_sorts).after

    def _is_possible(self, *more: Claim) -> bool:
        """Whether a point is found for the hypotheses, the conditions and these claims."""
        claims = (*granted(self._goal, self._hyps), *self._hyps, *self._conditions, *more)
        if claims not in self._has_point:
            self._has_point[claims] = any(True for _ in self._points(claims, 3 * _FEW))
        return self._has_point[claims]

    def _settle(self, needed: Sequence[Requirement]) -> Derived | bool:
        """Proves or assumes each requirement. Returns whether it could, or that one always fails."""
        unmet = None
        for requirement in needed:
            formula = with_sorts(requirement.formula)
            if formula in self._assumed or formula in self._shown:
                continue
            if not unmet and (fact := self._briefly(requirement.formula)):
                self._shown[formula] = fact
            elif requirement.necessary and (failed := self._failure(requirement)):
                return failed
            elif not unmet and not self._assume(requirement, formula):
                # A later one may be why: no point meets a hypothesis that has no value.
                unmet = self.unmet = requirement
        return not unmet

    def _briefly(self, claim: Claim) -> Fact | None:
        if fact := self._scope.prove(with_sorts(claim)):
            return fact
        if _is_evaluable(claim) and self._is_possible(claim.negation()):
            return None
        with suppress(GaveUp), Limit(_SECONDS_FOR_A_DOMAIN):
            fact = self._scope.insist(with_sorts(claim), thorough=claim.relation not in CONNECTIVES)
        if fact and fact.claim.relation != "or":  # The rules will need it, and could not find it.
            self._scope = self._scope.supposing(fact)
        return fact

    def _failure(self, requirement: Requirement) -> Derived | None:
        for indices in _failing_indices(requirement):
            failure = requirement.failure(indices)
            if self._briefly(failure) and (found := self._undefined(requirement, failure)):
                return found._replace(indices=indices) if found.shows == failure else found
        return None

    def _undefined(self, requirement: Requirement, failure: Claim) -> Derived | None:
        """Shows the failure from those hypotheses that do not need the requirement themselves."""
        without = tuple(
            hyp
            for hyp in self._hyps
            if any(each.formula == requirement.formula for each in requirements(hyp[1:]))
        )
        kept = [hyp for hyp in self._hyps if hyp not in without]
        if not (found := Investigation(failure, [*kept, *self._conditions])._plainly()):
            return None
        conditions = [each for each in self._conditions if each not in found.without]
        return found._replace(
            conditions=(*conditions, *found.conditions), without=(*without, *found.without)
        )

    def _plainly(self) -> Derived | None:
        settled = self._settle(self._needed)
        if settled is not True:
            return settled or None
        fact = self._briefly(self._goal)
        return fact and self._derivation(self._goal, fact)

    def _assume(self, requirement: Requirement, formula: Claim) -> bool:
        for condition in requirement.conditions:
            if is_closed(condition.as_term()) or not self._is_possible(condition):
                continue
            assumed = assume(with_sorts(condition))
            scope = self._scope.supposing(assumed)
            if fact := scope.prove(formula):
                self._scope, self._shown[formula] = scope, fact
                self._assumed[assumed.claim] = assumed
                self._conditions.append(condition)
                return True
        return False

    def _derivation(self, shows: Claim, fact: Fact) -> Derived:
        stated = statement(shows, [*self._hyps, *self._conditions])
        for place, claim in enumerate(stated.hyps):
            if claim in self._assumed:
                step = self._assumed[claim].proof
                step.kind, step.parts = "given", [place]
        parts = in_a_row(stated.goal) if stated.goal != fact.claim else [fact.claim]
        own = len(in_a_row(fact.claim)) if fact.claim.relation == "and" else 1
        fact = all_of([*(self._shown[each] for each in parts[:-own]), fact])
        return Derived(encode(fact), shows, tuple(self._conditions))


def with_square_roots(term: Term) -> Term:
    """Returns the term with `sqrt(a)` for `root(2, a)`, and `e` for `exp(1)`."""
    stack: list[Term] = []
    for token in term:
        first = len(stack) - arity(token)
        operands = stack[first:]
        if token == "@2:root" and operands[0] == ("2",):
            operands, token = operands[1:], "@1:sqrt"
        elif token == "@1:exp" and operands == [("1",)]:
            operands, token = [], "@0:e"
        stack[first:] = [(*(each for operand in operands for each in operand), token)]
    return stack[0]


def _failing_indices(requirement: Requirement) -> Iterator[Point]:
    """Values for the indices of the sums round a requirement, at which it may fail."""
    names = [name for name in variables(requirement.formula[1:]) if name.endswith(INDEX_MARK)]
    if not names:
        yield {}
        return
    own = [*requirement.ranges, requirement.claim.negation()]
    tokens = {f"${name}" for name in names}
    decidable = [
        with_sorts(c)
        for c in own
        if all(t in tokens for t in c.as_term() if t[0] == "$")
        and not any(map(is_opaque, c.as_term()))
    ]
    yield from islice(Sampler(decidable).points(_FEW * 3), 1)
