"""Gives a row's claims the meanings that only the whole row shows."""

from collections.abc import Callable, Iterator, Sequence

from resimind_lean.reading import constants, imaginary
from resimind_lean.reading.chain import with_values_listed
from resimind_lean.reading.constants import comparisons
from resimind_lean.reading.integers import implied_by
from resimind_lean.reading.numerals import DEGREE
from resimind_lean.reading.scanning import ReadError
from resimind_lean.reading.statements import Statement, is_equation
from resimind_lean.reading.vocabulary import Doubt, Vocabulary
from resimind_lean.terms.functions import PI, is_integer, name_of
from resimind_lean.terms.term import Claim, calls, claim_with, is_name, operands, sides, variables


class _Row:
    def __init__(self, steps: list[Statement], hyps: list[Claim]) -> None:
        self.steps, self.hyps = steps, hyps

    def claims(self) -> Iterator[Claim]:
        yield from self.hyps
        for step in self.steps:
            yield from step.conditions
            for assertion in step.assertions:
                yield from assertion.cases

    def given(self) -> list[Claim]:
        """The comparisons that may be assumed."""
        opening = self.steps[0].claims if len(self.steps) > 1 else ()
        conditions = (claim for step in self.steps for claim in step.conditions)
        return comparisons([*self.hyps, *conditions, *opening])

    def throughout(self) -> list[Claim]:
        """What is assumed for every claim."""
        return [*self.hyps, *(self.steps[0].conditions if len(self.steps) == 1 else ())]

    def change(self, change: Callable[[Claim], Claim]) -> None:
        self.steps = [step.mapped(change) for step in self.steps]
        self.hyps = [*map(change, self.hyps)]


def in_context(
    steps: list[Statement], hyps: list[Claim], vocabulary: Vocabulary
) -> tuple[list[Statement], list[Claim], tuple[Claim, ...]]:
    """The steps, the hypotheses, and what their notation implies. May raise `ReadError`."""
    row = _Row(steps, hyps)
    tokens: set[str] = set()
    for _, left, right in row.claims():
        tokens.update(left, right)
    spelling = "".join(tokens)
    is_plain = "@" not in spelling and spelling.isascii() and tokens.isdisjoint(("$e", "$i"))
    may_be_complex = vocabulary.complex or "$omega" in spelling or "$zeta" in spelling
    if is_plain and not (may_be_complex or Doubt.COMPLEX in vocabulary.flipped):
        return list(with_values_listed(steps, hyps)) if hyps or steps[1:] else steps, hyps, ()
    _refuse_witnesses(steps, hyps)
    if PI[0] in tokens and constants.gives_pi_a_value(row.throughout()):
        row.change(constants.with_pi_unknown)
    may_be_euler = "$e" in tokens and "e" not in {
        *vocabulary.declared,
        *vocabulary.indices,
        *vocabulary.real,
    }
    is_euler = may_be_euler and constants.is_euler(comparisons(row.claims()), row.given())
    if is_euler and not vocabulary.settle(Doubt.EULER):
        row.change(lambda claim: claim_with(claim, {"$e": constants.EULER}))
    has_angles = not constants.ANGULAR.isdisjoint(tokens)
    if (
        has_angles
        and constants.may_be_degrees(comparisons(row.claims()))
        and vocabulary.settle(Doubt.DEGREES)
    ):
        row.change(constants.in_degrees)
    reading = None
    if vocabulary.complex or imaginary.has_cue(tokens):
        claims, signs = comparisons(row.claims()), imaginary.signs_in(row.throughout())
        reading = imaginary.complex_reading(claims, row.given(), signs, vocabulary)
    if reading:
        row.change(reading.unit)
    row.steps = list(with_values_listed(row.steps, row.hyps))
    if reading:
        row.change(reading.unknowns)
    if ":derivative#" in spelling:
        _refuse_dependent(comparisons(row.claims()))
    claims = comparisons(row.claims())
    implied = implied_by(sides(claims), row.given(), vocabulary.symbols)
    settled = vocabulary.real.union(vocabulary.declared)
    turns = (
        [name for name in constants.turns_in(claims) if name not in settled] if has_angles else []
    )
    if turns and vocabulary.settle(Doubt.TURNS):
        implied += tuple(is_integer((f"${name}",)) for name in turns)
    return row.steps, row.hyps, implied


def _refuse_dependent(claims: Sequence[Claim]) -> None:
    """A derivative takes the other unknowns for constants, so the row must not say otherwise."""
    names = variables(sides(claims))
    plain = [
        variables(claim[1:])
        for claim in claims
        if claim.relation == "="
        and not any(":derivative#" in token for token in claim.lhs + claim.rhs)
    ]
    for each in calls(sides(claims)):
        if name_of(each[-1]) != "derivative":
            continue
        variable = each[-1].partition("#")[2].rstrip("'")
        tied = {variable}
        while more := {n for group in plain if not tied.isdisjoint(group) for n in group} - tied:
            tied |= more
        for name in variables(operands(each)[1:]):
            if name in tied or f"{name}'" in names:
                raise ReadError(f"{name} depends on {variable}, and such derivatives are not read")


def _refuse_witnesses(steps: Sequence[Statement], hyps: Sequence[Claim]) -> None:
    """`sin x = 0 => x = kπ` and `n is odd => n = 2k + 1` say that there is such a k, not that any will do."""
    earlier = set[str]().union(*sides(hyps))
    for step in steps:
        stated = comparisons([*step.claims, *step.conditions])
        integers = {c.rhs[0] for c in stated if is_name(c.rhs) and c == is_integer(c.rhs)}
        after_residues = not earlier.isdisjoint(("@3:congruence", "@2:divides", "@2:mod"))
        for claim in stated:
            tokens = {*claim.lhs, *claim.rhs}
            names = {token for token in tokens if token[0] == "$"}
            new = {name for name in names - earlier if (name,) not in claim[1:]}
            is_angle = not tokens.isdisjoint((PI[0], DEGREE))
            is_periodic = is_angle and not earlier.isdisjoint(constants.ANGULAR - {DEGREE})
            if not (is_periodic or (is_equation(claim) and after_residues)):
                new &= integers if is_angle or is_equation(claim) else set()
            if new and names & earlier:
                raise ReadError(f"ambiguous: this may hold for some {min(new)[1:]}, or for all")
        earlier.update(*sides(stated))
