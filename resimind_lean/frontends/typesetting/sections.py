"""A row's result as a section of a page: a chain link by link, or an answer step by step."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import fromstring

from resimind_lean.chains.entries import Checked, is_wrong, judged_from
from resimind_lean.chains.results import FAILURES, ChainResult, LinkResult
from resimind_lean.chains.solutions.results import FormulaResult, SolutionResult
from resimind_lean.frontends import mathml
from resimind_lean.frontends.terminal import MARKS, details, place, shown, tally
from resimind_lean.frontends.typesetting.escaping import escaped
from resimind_lean.frontends.typesetting.steps import marked_step, quoted
from resimind_lean.frontends.typesetting.wrapping import wrapping
from resimind_lean.terms.term import Claim

STYLE = Path(__file__).with_name("style.css").read_text("utf-8")
_WIDEST = 2000
_CAVEAT = "No formula was refuted. That does not show that the answer is right."


def section(result: Checked, title: object) -> Iterator[str]:
    """Yields the pieces of one result's HTML, with all text escaped."""
    yield f'<section class="{result.status}"><h2><b>{result.status}</b>{escaped(title)}</h2>'
    if result.error:
        yield f"<p>{escaped(result.error)}</p>"
    yield from _chain(result) if isinstance(result, ChainResult) else _answer(result)
    yield "</section>\n"


def _claim(claim: Claim) -> str:
    whole = mathml.claim(claim)
    try:
        return wrapping(fromstring(whole), display=True)
    except RecursionError:  # Hundreds of nested fractions, which have nowhere to break.
        return whole


def _details(link: LinkResult) -> str:
    return "".join(f"<p>{escaped(shown(line, _WIDEST))}</p>" for line in details(link))


def _chain(result: ChainResult) -> Iterator[str]:
    if result.given:
        yield f"<p>given {', '.join(map(_claim, result.given))}</p>"
    for link in result.links:
        mark = f"<b>{MARKS.get(link.status, '✗')} {link.number}</b>"
        body = f"<div>{_claim(link.claims[0])}{_details(link)}</div>"
        yield f'<div class="link {link.status}">{mark}{body}</div>'
    if result.residual and not result.links:
        yield f"<p>{escaped(result.residual.reason)}</p>"
    if result.provisos:
        yield f"<p>provided that {escaped(', '.join(result.provisos).replace('!=', '≠'))}</p>"


def _answer(answer: SolutionResult) -> Iterator[str]:
    if answer.status != "invalid":
        caveat = f" {_CAVEAT}" if answer.passed else ""
        yield f'<p class="tally">{escaped(tally(answer))}.{caveat}</p>'
    in_step = defaultdict[int, list[FormulaResult]](list)
    for formula in answer.formulas:
        in_step[formula.step].append(formula)
    for number, (text, spans) in enumerate(zip(answer.steps, answer.markup, strict=True)):
        if not text.strip():
            continue
        label = "" if answer.is_document else f"<small>{number or ''}</small>"
        body = marked_step(text, spans, in_step[number])
        errors = "".join(_error(each, answer) for each in in_step[number] if is_wrong(each))
        yield f'<div class="step{"" if number else " problem"}">{label}<div>{body}{errors}</div></div>'


def _error(formula: FormulaResult, answer: SolutionResult) -> str:
    failing = [link for link in formula.links if link.status in FAILURES]
    parts = [f"<p><b>✗ {place(formula, answer)}</b>{escaped(formula.note or '')}</p>"]
    parts += (f"<p>{_claim(link.claims[0])}</p>{_details(link)}" for link in failing)
    parts += (
        f'<p class="source">from {place(used, answer)}: '
        f"{quoted(used, answer.steps[used.step], answer.markup[used.step])}</p>"
        for used in judged_from(formula, answer)
    )
    return f'<div class="error refuted">{"".join(parts)}</div>'
