"""A row's result, taken apart for those who report it, store it or write it down."""

from collections.abc import Iterator, Sequence

from resimind_lean.chains.results import FAILURES, ChainResult
from resimind_lean.chains.solutions.results import FormulaResult, SolutionResult
from resimind_lean.lean.residual import Residual

Checked = ChainResult | SolutionResult
"""The result of one row."""

NO_VERDICT = ("assumed", "skipped")
"""The statuses of a document's formulas that are no claims."""

_NO_CLAIM = {
    "given": "it is taken as given",
    "definition": "it is taken as a definition",
    "skipped": "it is not taken as a claim",
}


def entries(result: Checked) -> Iterator[Checked]:
    """Yields what a row is reported as: itself, or for a document a chain result for each formula.

    A formula that is no claim has `skipped` set. A document that was not checked to its end has a
    last entry that says so.
    """
    if not (isinstance(result, SolutionResult) and result.is_document):
        yield result
        return
    for formula in result.formulas:
        if formula.role == "claim":
            yield formula
        else:
            yield formula.model_copy(update={"skipped": f"{formula.text}: {why_no_claim(formula)}"})
    if result.status == "invalid":
        yield ChainResult(id=result.id, status="invalid", error=result.error)
    elif result.status == "unknown":
        residual = Residual(goals=(), reason=result.error or "it was not checked to its end")
        yield ChainResult(id=result.id, status="unknown", residual=residual)


def why_skipped(entry: Checked) -> str | None:
    """Returns why an entry is not among the results, if it is not."""
    return entry.skipped if isinstance(entry, ChainResult) else None


def statuses(result: Checked) -> list[str]:
    """Returns the status of each of a row's entries, which may be one of `NO_VERDICT`."""
    return [entry.status for entry in entries(result)]


def why_no_claim(formula: FormulaResult) -> str:
    """Returns why a given, a definition or a skipped formula has no verdict."""
    return formula.note or _NO_CLAIM[formula.role]


def claims_in(result: Checked) -> Sequence[ChainResult]:
    """Returns the chains that a row asserts: itself, or the claims of an answer."""
    if isinstance(result, ChainResult):
        return [result]
    return [formula for formula in result.formulas if formula.role == "claim"]


def with_claims(result: Checked, claims: Sequence[ChainResult]) -> Checked:
    """Returns the result with `claims` in the places of those that `claims_in` gives."""
    if isinstance(result, ChainResult):
        return claims[0]
    new = iter(claims)
    formulas = tuple(next(new) if old.role == "claim" else old for old in result.formulas)
    return result.model_copy(update={"formulas": formulas})


def is_wrong(formula: FormulaResult) -> bool:
    """Returns whether the formula is an error of its answer."""
    return formula.role == "claim" and formula.status in FAILURES


def judged_from(formula: FormulaResult, answer: SolutionResult) -> list[FormulaResult]:
    """Returns the earlier formulas that the verdict on this one rests on."""
    return [answer.formulas[number - 1] for number in formula.uses]
