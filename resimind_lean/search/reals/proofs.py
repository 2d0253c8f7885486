"""Proofs as a graph of steps, and that graph as the worker reads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from flint import fmpz

from resimind_lean.search.reals.atoms import with_atoms
from resimind_lean.terms.building import Expr
from resimind_lean.terms.printing import in_a_row
from resimind_lean.terms.term import Claim, Term, joined, operands, replaced

_numbers = count()


@dataclass(eq=False, slots=True)
class Step:
    """One step of a proof. Among its `parts`, a step, a fact or an `Expr` refers to another node."""

    kind: str
    parts: Sequence[Any] = ()


class Fact(NamedTuple):
    """A claim with its proof."""

    claim: Claim
    proof: Step

    @property
    def value(self) -> Expr:
        """The right side, which is what an equation rewrites to."""
        return Expr(self.claim.rhs)

    @property
    def is_trivial(self) -> bool:
        """Whether an equation has the same term on both sides."""
        return self.claim.lhs == self.claim.rhs


class UnprovedError(Exception):
    """A premise of a law could not be shown, so the law does not apply."""


Argument = Fact | Step | Expr | Claim | int | fmpz
CHECKED = Step("true")
"""Stands for a premise about numerals, which the kernel checks by computing."""


def cite(name: str, *arguments: Argument) -> Step:
    """Returns the law applied to its arguments. A bare number among them is a `Nat`."""
    nodes = (
        Step("nat", [str(fmpz(each))])
        if isinstance(each, int | fmpz)
        else Expr(each.as_term())
        if isinstance(each, Claim)
        else each
        for each in arguments
    )
    return Step("law", [name, *nodes])


def law(name: str, gives: Claim, *arguments: Argument) -> Fact:
    """Returns the fact that the law `gives` for these arguments."""
    return Fact(gives, cite(name, *arguments))


def fresh() -> Expr:
    """Returns a variable that nothing else has."""
    return Expr((f"$#{next(_numbers)}",))


def assume(claim: Claim) -> Fact:
    """Returns the claim as a fact. `given` has to discharge it."""
    return Fact(claim, Step("assume", [Expr(claim.as_term())]))


def given(*parts: Fact | Expr | Step) -> Step:
    """Returns the last part as a function of the others, each a fresh variable or an assumption."""
    *bound, body = parts
    for each in reversed(bound):
        body = Step("fun", [each, body])
    assert isinstance(body, Step)
    return body


def refl(a: Expr) -> Fact:
    """Returns `a = a`. Lean also takes that for an equation that holds by definition."""
    return law("refl", a.equals(a), a)


def by_definition(a: Expr, b: Expr) -> Fact:
    """Returns `a = b`, where `a` unfolds to `b`."""
    return Fact(a.equals(b), refl(a).proof)


def symm(equation: Fact) -> Fact:
    """Returns the equation the other way round."""
    a, b = Expr(equation.claim.lhs), equation.value
    return law("symm", b.equals(a), a, b, equation)


def trans(first: Fact, *others: Fact) -> Fact:
    """Returns `a = z` from `a = b`, `b = c` and so on."""
    for second in others:
        a, c = Expr(first.claim.lhs), second.value
        if first.is_trivial:
            first = second
        elif not second.is_trivial:
            first = law("trans", a.equals(c), a, first.value, c, first, second)
    return first


def _replacing(
    template: Term, holes: Sequence[tuple[Expr, Fact]], *, is_claim: bool = False
) -> Step:
    rows = [[hole, Expr(each.claim.lhs), each.value, each] for hole, each in holes]
    return Step("replace", [Expr(template), is_claim, rows])


def _rewritten(term: Term, equations: Sequence[Fact], *, is_claim: bool) -> tuple[Term, Step]:
    holes = [(fresh(), each) for each in equations]
    template = with_atoms(term, {each.claim.lhs: hole.term for hole, each in holes})
    result = with_atoms(term, {each.claim.lhs: each.claim.rhs for each in equations})
    return result, _replacing(template, holes, is_claim=is_claim)


def rewritten(a: Expr, equations: Sequence[Fact]) -> Fact:
    """Returns `a = b`, where `b` has the values of the equations in place of their atoms."""
    equations = [each for each in equations if not each.is_trivial]
    if not equations:
        return refl(a)
    if equations[0].claim.lhs == a.term:
        return equations[0]
    result, step = _rewritten(a.term, equations, is_claim=False)
    return Fact(Claim("=", a.term, result), step)


class Restated(NamedTuple):
    """A claim and what it becomes when atoms in it are rewritten."""

    before: Claim
    after: Claim
    same: Step | None

    @classmethod
    def of(cls, claim: Claim, equations: Sequence[Fact]) -> "Restated":
        """Rewrites the claim by the equations."""
        equations = [each for each in equations if not each.is_trivial]
        if not equations:
            return cls(claim, claim, None)
        result, step = _rewritten(claim.as_term(), equations, is_claim=True)
        return cls(claim, Claim.of(result), step)

    @classmethod
    def by_sides(cls, claim: Claim, left: Fact, right: Fact) -> "Restated":
        """Rewrites a comparison by an equation for each of its sides."""
        holes = [(fresh(), left), (fresh(), right)]
        template = Claim(claim.relation, *(hole.term for hole, _ in holes)).as_term()
        after = Claim(claim.relation, left.claim.rhs, right.claim.rhs)
        if after == claim:
            return cls(claim, claim, None)
        return cls(claim, after, _replacing(template, holes, is_claim=True))

    def forwards(self, fact: Fact) -> Fact:
        """Returns the new claim, given the old."""
        if not self.same:
            return fact
        return law("forwards", self.after, self.before, self.after, self.same, fact)

    def backwards(self, fact: Fact) -> Fact:
        """Returns the old claim, given the new."""
        if not self.same:
            return fact
        return law("backwards", self.before, self.before, self.after, self.same, fact)


def congruent(whole: Expr, equations: Sequence[Fact]) -> Fact:
    """Returns that a call equals itself with new operands, given equations for the first few."""
    if all(each.is_trivial for each in equations):
        return refl(whole)
    holes = [(fresh(), each) for each in equations]
    rest = (*(t for each in operands(whole.term)[len(holes) :] for t in each), whole.term[-1])
    template = (*(hole.term[0] for hole, _ in holes), *rest)
    return within(template, holes)


def within(template: Term, holes: Sequence[tuple[Expr, Fact]]) -> Fact:
    """Returns that a term is the same with either side of each equation in the place of its hole."""
    before, after = (
        replaced(template, {hole.term[0]: each.claim[1:][side] for hole, each in holes})
        for side in (0, 1)
    )
    return Fact(Claim("=", before, after), _replacing(template, holes))


def tails(connective: str, claims: Sequence[Claim]) -> list[Step | Expr]:
    """Returns, for each claim, the formula that joins it to the later ones. They share their nodes."""
    found: list[Step | Expr] = [Expr(claims[-1].as_term())]
    for claim in claims[-2::-1]:
        found.append(Step(connective, [Expr(claim.as_term()), found[-1]]))
    return found[::-1]


def all_of(facts: Sequence[Fact]) -> Fact:
    """Returns one or more facts joined by `and`."""
    claims, proof = [fact.claim for fact in facts], facts[-1].proof
    for fact, rest in zip(facts[-2::-1], tails("and", claims)[::-1], strict=False):
        proof = cite("both", fact.claim, rest, fact, proof)
    return Fact(joined("and", claims), proof)


def one_of(cases: Sequence[Claim], place: int, fact: Fact, denials: Sequence[Fact] = ()) -> Fact:
    """Returns the cases joined by `or`, from the fact for one of them.

    That may rest on the `denials`, which assume that each earlier case fails.
    """
    rests, proof = tails("or", cases), fact.proof
    used = set(_in_order(proof)) if denials else set()
    if place + 1 < len(cases):
        proof = cite("or_left", cases[place], rests[place + 1], proof)
    for index in reversed(range(place)):
        case, rest = cases[index], rests[index + 1]
        proof = cite("or_right", case, rest, proof)
        if denials and (fails := denials[index]).proof in used:
            holds = assume(case)
            branches = given(holds, cite("or_left", case, rest, holds)), given(fails, proof)
            proof = cite("cases", case, fails.claim, rests[index], excluded_middle(case), *branches)
    return Fact(joined("or", cases), proof)


def conjuncts(fact: Fact) -> list[Fact]:
    """Returns the parts of a fact that `and` joins."""
    if fact.claim.relation != "and":
        return [fact]
    claims, found, proof = in_a_row(fact.claim), list[Fact](), fact.proof
    for claim, rest in zip(claims, tails("and", claims)[1:], strict=False):
        found += conjuncts(law("left", claim, claim, rest, proof))
        proof = cite("right", claim, rest, proof)
    return [*found, Fact(claims[-1], proof)]


def excluded_middle(claim: Claim) -> Fact:
    """Returns that the claim or its negation holds."""
    either = joined("or", [claim, claim.negation()])
    if claim.relation in ("and", "or"):
        p, q = map(Claim.of, claim[1:])
        claims = (p, p.negation(), q, q.negation())
        proofs = map(excluded_middle, (p, q))
        return law(f"excluded_{claim.relation}", either, *claims, *proofs)
    relation, a, b = claim.oriented()
    name = {"=": "eq_or_ne", "!=": "ne_or_eq", "<": "lt_or_ge", "<=": "le_or_gt"}[relation]
    return law(name, either, Expr(a), Expr(b))


def by_cases(either: Fact, left: tuple[Fact, Fact], right: tuple[Fact, Fact]) -> Fact:
    """Returns what both cases show. Each is an assumption and what was proved from it."""
    goal = left[1].claim
    return law(
        "cases", goal, left[0].claim, right[0].claim, goal, either, given(*left), given(*right)
    )


def by_each_case(either: Fact, cases: Sequence[tuple[Fact, Fact]]) -> Fact:
    """Like `by_cases`, for all the cases that `either` has in a row."""
    goal, rests = cases[0][1].claim, tails("or", [case.claim for case, _ in cases])
    later = given(*cases[-1])
    for index in reversed(range(len(cases) - 1)):
        here = Step("assume", [rests[index]]) if index else either.proof
        case = cases[index]
        later = cite("cases", case[0].claim, rests[index + 1], goal, here, given(*case), later)
        if index:
            later = given(here, later)
    return Fact(goal, later)


def _referred(parts: Any) -> list[Step | Expr]:
    if isinstance(parts, Fact):
        return [parts.proof]
    if isinstance(parts, Step | Expr):
        return [parts]
    within = parts.values() if isinstance(parts, dict) else parts if type(parts) is list else ()
    return [node for part in within for node in _referred(part)]


def _in_order(proof: Step) -> dict[Step | Expr, int]:
    """Numbers the nodes of a proof, each after those that it refers to."""
    numbers: dict[Step | Expr, int] = {}
    waiting: list[tuple[Step | Expr, bool]] = [(proof, False)]
    while waiting:
        node, is_ready = waiting.pop()
        if node in numbers:
            continue
        if isinstance(node, Step) and not is_ready:
            waiting += [(node, True), *((each, False) for each in _referred(node.parts))]
        else:
            numbers[node] = len(numbers)
    return numbers


def encode(fact: Fact) -> list[list[Any]]:
    """Returns the steps in order, each of which refers to earlier ones by their numbers."""
    numbers = _in_order(fact.proof)

    def numbered(part: Any) -> Any:
        if isinstance(part, Fact | Step | Expr):
            return numbers[part.proof if isinstance(part, Fact) else part]
        if isinstance(part, dict):
            return {key: numbered(each) for key, each in part.items()}
        return [numbered(each) for each in part] if type(part) is list else part

    return [
        ["term", node.term] if isinstance(node, Expr) else [node.kind, *map(numbered, node.parts)]
        for node in numbers
    ]
