"""Some facts, and the proving of claims from them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from resimind_lean.search.clock import check_time
from resimind_lean.search.ideal import isolated
from resimind_lean.search.reals import cases, generators, integers, monotone
from resimind_lean.search.reals.atoms import Expansion, atoms_of, is_closed
from resimind_lean.search.reals.bounds import by_bounds
from resimind_lean.search.reals.cosines import by_cosines
from resimind_lean.search.reals.factor_signs import by_factors
from resimind_lean.search.reals.limits import MOST_BITS
from resimind_lean.search.reals.numeric import allows
from resimind_lean.search.reals.polynomial import Problem, annihilator, outer_divisors
from resimind_lean.search.reals.proofs import (
    Fact,
    UnprovedError,
    all_of,
    assume,
    by_cases,
    by_each_case,
    conjuncts,
    excluded_middle,
    law,
    one_of,
    refl,
    symm,
    trans,
)
from resimind_lean.search.reals.rewriting import FEW_DIVISORS, Rewriter
from resimind_lean.search.reals.rules import angles, sums
from resimind_lean.search.reals.squaring import by_squares, squared
from resimind_lean.terms.building import Expr
from resimind_lean.terms.functions import is_integer
from resimind_lean.terms.printing import in_a_row
from resimind_lean.terms.term import (
    FALSE,
    Claim,
    Term,
    bound_by,
    has_calls,
    is_name,
    nonzero,
    sides,
)
from resimind_lean.terms.values import Probe

_INVERSES = frozenset("@1:ln @2:log @1:arctan @1:arcsin @1:arccos".split())
"""Without one of these, denying a closed claim gives nothing to work on."""


class Scope:
    """Proves claims from the `given` facts. Any method may raise `GaveUp`."""

    def __init__(self, given: Iterable[Fact] = (), outer: "Scope | None" = None) -> None:
        own = [part for fact in given for part in conjuncts(fact)]
        self.given: list[Fact] = [*outer.given, *own] if outer else own
        self.closed: Scope = outer.closed if outer else Scope() if own else self
        """The scope with no facts, in which work on closed terms is done once for all."""
        self.depth: int = outer.depth + 1 if outer else 0
        self.closed_forms: dict[Term, sums.ClosedForm] = outer.closed_forms if outer else {}
        self.facts: list[Fact] = []
        """The given comparisons, rewritten."""
        self.choices: list[Fact] = []
        """The given claims that `or` joins."""
        self.integers: dict[Term, Fact] = {}
        self._rewriter: Rewriter | None = None
        self._proved = {fact.claim.oriented(): fact for fact in self.given}
        self._failed: dict[Claim, int] = {}  # With how many facts it was tried.

    def supposing(self, *facts: Fact) -> "Scope":
        """Returns a scope with these facts too."""
        return Scope(facts, self)

    def under_binder(self, *facts: Fact) -> "Scope":
        """Returns a scope for the body of a sum or a derivative, with these facts about its index.

        It lacks the facts that bind a name themselves: taking those in would lead back here.
        """
        inner = Scope(facts, self)
        inner.given = [f for f in inner.given if not any(map(bound_by, f.claim.as_term()))]
        return inner

    @property
    def rewriter(self) -> Rewriter:
        """The rewriter of this scope. The first use takes the given facts in."""
        if not self._rewriter:
            self._rewriter = Rewriter(self)
            self._take_in(self._rewriter)
        return self._rewriter

    def _take_in(self, rewriter: Rewriter) -> None:
        declared = [fact for fact in self.given if fact.claim == is_integer(fact.claim.rhs)]
        waiting = [fact for fact in self.given if not self._fixes_name(fact, rewriter)]
        whole = {fact.claim.rhs for fact in declared}
        waiting = [fact for fact in waiting if not self._solves(fact, whole, rewriter)]
        for fact in declared:
            equation = rewriter.term(fact.value)
            if atoms_of([equation.claim.rhs]) == [equation.claim.rhs]:
                self.integers[equation.claim.rhs] = integers.transferred(symm(equation), fact)
        # Facts without calls come first, since rewriting a call may need them.
        for fact in sorted(waiting, key=lambda fact: has_calls(fact.claim[1:])):
            check_time()
            if fact.claim.relation == "or":
                self.choices.append(fact)
                continue
            with suppress(ZeroDivisionError):
                fact = rewriter.claim(fact.claim).forwards(fact)
                if "/" in (tokens := fact.claim.as_term()) and Probe().value(tokens) is None:
                    continue  # It divides by zero, perhaps inside a call, and so says nothing.
                if not (fact.is_trivial and allows(fact.claim.relation, 0)):
                    self._proved[fact.claim.oriented()] = fact
                    self.facts.append(fact)

    def _fixes_name(self, fact: Fact, rewriter: Rewriter) -> bool:
        if fact.claim.relation != "=":
            return False
        return any(is_name(each.claim.lhs) and rewriter.fix(each) for each in (fact, symm(fact)))

    def _solves(self, fact: Fact, whole: set[Term], rewriter: Rewriter) -> bool:
        """Fixes a variable by an equation that is linear in it."""
        if fact.claim.relation != "=" or has_calls(fact.claim[1:]) or outer_divisors(fact.claim):
            return False
        expansion = Expansion(Expr(fact.claim.difference()))
        if not (found := isolated(expansion.ratio.above)):
            return False
        name, value = Expr(expansion.ring.atoms[found[0]]), expansion.expr(found[1])
        if name.term in whole and "/" in value.term:
            return False
        solved = Problem(name.equals(value), [fact]).solve()
        return bool(solved and rewriter.fix(solved))

    def need(self, claim: Claim) -> Fact:
        """Returns the claim, proved quickly, or raises `UnprovedError`."""
        if fact := self.prove(claim):
            return fact
        raise UnprovedError

    def whole(self, a: Expr) -> Fact:
        """Returns that the term is an integer, or raises `UnprovedError`."""
        return self.need(is_integer(a.term))

    def prove(self, claim: Claim) -> Fact | None:
        """Returns the claim, if it can be proved quickly and without cases."""
        key = claim.oriented()
        if key not in self._proved:
            if self._failed.get(key) == len(self.facts):
                return None
            check_time()
            self._failed[key] = len(self.facts)  # This also ends a circular attempt.
            with suppress(UnprovedError, ZeroDivisionError):
                if fact := self._attempt(claim):
                    self._proved[key] = fact
        found = self._proved.get(key)
        return found and Fact(claim, found.proof)

    def _attempt(self, claim: Claim) -> Fact | None:
        if self.closed is not self and is_closed(claim.as_term()):
            self.closed.closed_forms = self.closed_forms
            return self.closed.prove(claim)
        if claim.relation == "and":
            return all_of([self.need(part) for part in in_a_row(claim)])
        if claim.relation == "or":
            parts = in_a_row(claim)
            proved = ((place, fact) for place, p in enumerate(parts) if (fact := self.prove(p)))
            return next((one_of(parts, *each) for each in proved), None)
        a, b = Expr(claim.lhs), Expr(claim.rhs)
        if claim.relation == "=" and a == b:
            return refl(a)
        if claim == is_integer(claim.rhs):
            if whole := integers.as_written(self, b):
                return whole
            equation = self.rewriter.term(b)
            if whole := integers.whole(self, equation.value):
                return integers.transferred(equation, whole)
        if (bounded := by_bounds(claim)) is not None:
            return bounded or None
        sums.note_closed_form(self, claim)
        restated = self.rewriter.claim(claim)
        if restated.same:
            return restated.backwards(self.need(restated.after))
        return self._by_algebra(claim)

    def divisors_in(self, claim: Claim) -> list[Fact]:
        """Returns that no divisor outside a call is zero, or raises `UnprovedError`."""
        return [self.need(nonzero(divisor)) for divisor in outer_divisors(claim)]

    def _by_algebra(self, goal: Claim) -> Fact | None:
        divided = self.divisors_in(goal)
        if goal.relation == "=" and (fact := Problem(goal, divided).as_identity()):
            return fact
        if not is_closed(goal.as_term()):
            with suppress(UnprovedError):
                if fact := by_factors(self, goal, divided):
                    return fact
            return Problem(goal, [*self.bearing_on([goal]), *divided]).solve()
        # Bounds could not tell the sides apart, so they may well be equal.
        equal = Claim("=", goal.lhs, goal.rhs)
        if goal.relation != "=":
            if allows(goal.relation, 0) and (same := self.prove(equal)):
                return Problem(goal, [same, *divided]).solve()
            return by_bounds(goal, MOST_BITS) or None
        if (
            len(divided) > FEW_DIVISORS
            and not (gap := self.rewriter.by_summands(Expr(goal.difference()))).is_trivial
        ):
            zero = trans(gap, self.need(gap.value.equals(0)))
            return law("eq_of_sub", goal, Expr(goal.lhs), Expr(goal.rhs), zero)
        if fact := by_cosines(self, goal, divided):
            return fact
        facts = [each for each in self.bearing_on([goal]) if each.claim.relation in ("=", "!=")]
        if fact := Problem(goal, [*facts, *divided]).by_equations():
            return fact
        if other := annihilator(Expr(goal.difference()), [each.claim for each in facts]):
            return Problem(goal, [*facts, *divided, self.need(other.differs(0))]).by_equations()
        return None

    def bearing_on(self, claims: Sequence[Claim]) -> list[Fact]:
        """Returns the facts that are linked to the claims by their atoms, with those of their divisors."""
        atoms = dict.fromkeys(atoms_of(sides(claims)))
        found: dict[Claim, Fact] = {}
        unused, done = list(self.facts), set[Term]()
        while new := [atom for atom in atoms if atom not in done]:
            done.update(new)
            more = [fact for atom in new for fact in generators.facts_about(self, atom)]
            unknown = {atom for atom in new if not is_closed(atom)}
            linked = [f for f in unused if not unknown.isdisjoint(atoms_of(f.claim[1:]))]
            taken = set(linked)
            unused = [fact for fact in unused if fact not in taken]
            for fact in self.usable([*more, *linked]):
                found.setdefault(fact.claim, fact)
                atoms.update(dict.fromkeys(atoms_of(fact.claim[1:])))
        relations = list(self.usable(generators.relations(self, list(atoms))))
        return [*relations, *found.values()]

    def usable(self, facts: Iterable[Fact]) -> Iterator[Fact]:
        """Yields each fact whose divisors are shown not to be zero, after the facts that show it."""
        for fact in facts:
            with suppress(UnprovedError):
                yield from [*self.divisors_in(fact.claim), fact]

    def restated(self, known: Claim, claim: Claim) -> Fact:
        """Returns a claim that only rearranges a known one, or raises `UnprovedError`."""
        facts = [*self.bearing_on([claim]), *self.usable([self.need(known)])]
        if fact := Problem(claim, facts).solve():
            return fact
        raise UnprovedError

    def insist(self, claim: Claim, *, thorough: bool = True) -> Fact | None:
        """Returns the claim, if any method proves it. A `thorough` try may use up the time."""
        if claim.relation == "and":
            parts = in_a_row(claim)
            facts = list(takewhile(bool, (self.insist(p, thorough=thorough) for p in parts)))
            return all_of([*filter(None, facts)]) if len(facts) == len(parts) else None
        if claim.relation == "or":
            return self._insist_on_one(claim, thorough)
        if fact := self.prove(claim):
            return fact
        if not self.given and is_closed(claim.as_term()) and _INVERSES.isdisjoint(claim.as_term()):
            return None
        if fact := by_squares(self, claim) or angles.equal_by_sines(self, claim, thorough=thorough):
            return fact
        holds, fails = assume(claim), assume(claim.negation())
        absurd = self.supposing(fails).contradiction(thorough=thorough)
        return absurd and by_cases(
            excluded_middle(claim), (holds, holds), (fails, law("absurd", claim, claim, absurd))
        )

    def _insist_on_one(self, claim: Claim, thorough: bool) -> Fact | None:
        """Proves the last case, supposing that the others fail."""
        *others, last = parts = in_a_row(claim)
        if any(each.relation != "=" for each in others) and (fact := self.prove(claim)):
            return fact
        if fact := self._in_each_case(claim):
            return fact
        denials = [assume(each.negation()) for each in others]
        fact = self.supposing(*denials).insist(last, thorough=thorough)
        return fact and one_of(parts, len(others), fact, denials)

    def _in_each_case(self, claim: Claim) -> Fact | None:
        """Proves the claim quickly in each case of the newest `or`, as from one `±` to the next."""
        either = next((fact for fact in self.given[::-1] if fact.claim.relation == "or"), None)
        if not either:
            return None
        shown = []
        for case in map(assume, in_a_row(either.claim)):
            if not (fact := self.supposing(case).prove(claim)):
                return None
            shown.append((case, fact))
        return by_each_case(either, shown)

    def contradiction(self, *, thorough: bool = True) -> Fact | None:
        """Returns `FALSE` if the facts contradict each other."""
        check_time()
        self.rewriter  # noqa: B018
        for fact in self.facts:
            if is_closed(fact.claim.as_term()) and (denial := self.prove(fact.claim.negation())):
                return cases.absurd(fact, denial)
        for fact in self.facts[::-1]:
            if denial := self._proved.get(fact.claim.negation().oriented()):
                return cases.absurd(fact, denial)
        open_ = [fact for fact in self.facts if not is_closed(fact.claim.as_term())]
        for fact in (more := [*monotone.consequences(self), *squared(self)]):
            if denial := self.prove(fact.claim.negation()):
                return cases.absurd(fact, denial)
        self.facts += more
        known = self.bearing_on([fact.claim for fact in self.facts])
        taken = {*open_, *known}
        derived = self.usable(fact for fact in self.facts if fact not in taken)
        # The newest fact is the denial of the goal, which the searches try first.
        newest = list(self.usable(open_[-1:]))
        facts = {fact.claim: fact for fact in (*known, *derived) if fact not in newest[-1:]}
        problem = Problem(FALSE, [*facts.values(), *newest])
        if not cases.has_signs_to_split(self) and (absurd := problem.solve()):
            return absurd
        if split := cases.split(self, problem):
            return split(thorough)
        return problem.solve(thorough=True) if thorough else None
