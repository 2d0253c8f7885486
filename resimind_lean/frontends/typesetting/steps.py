"""One step of an answer as its author wrote it, with each formula marked in its place."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from resimind_lean.chains.entries import is_wrong, why_no_claim
from resimind_lean.chains.solutions.results import FormulaResult
from resimind_lean.frontends.terminal import shown
from resimind_lean.frontends.typesetting.escaping import escaped
from resimind_lean.frontends.typesetting.latex import typeset
from resimind_lean.frontends.typesetting.layout import Layout
from resimind_lean.frontends.typesetting.prose import Html, rendered
from resimind_lean.reading.answers.markup import Span

_WORST_FIRST = ("wrong", "undecided", "quiet", "right")
_BOX = re.compile(r"(\\boxed\{(?:[^{}]|\{[^{}]*\})*+\})")
# A display is a block, so the line breaks round it would be blank lines.
_DISPLAY_AND_BREAKS = re.compile(r'(?:<br />\s*)?(<span class="display">)|<!--end-->(?:<br />)?')


class _Stretch(NamedTuple):
    """A range of the step, and the formulas that share it."""

    start: int
    end: int
    formulas: list[FormulaResult]


def marked_step(text: str, spans: Sequence[Span], formulas: Sequence[FormulaResult]) -> str:
    """Returns a step's HTML, given where it has LaTeX or code and the formulas that it holds."""
    return _DISPLAY_AND_BREAKS.sub(r"\1", rendered(_parts(text, spans, formulas)))


def quoted(formula: FormulaResult, text: str, spans: Sequence[Span]) -> str:
    """Returns the HTML of one formula of that step, with no mark."""
    start, end = formula.span
    if any(span.kind != "code" and span.start <= start < span.end for span in spans):
        return typeset(" ".join(Layout(text, start, end).lines(start, end)), display=False)
    return escaped(shown(formula.text))


def _parts(
    text: str, spans: Sequence[Span], formulas: Sequence[FormulaResult]
) -> Iterator[str | Html]:
    waiting = sorted(formulas, key=lambda formula: formula.span, reverse=True)

    def taken(end: int) -> Iterator[FormulaResult]:
        while waiting and waiting[-1].span[0] < end:
            yield waiting.pop()

    done = 0
    for span in spans:
        yield from _prose(text, done, span.start, taken(span.start))
        if span.kind == "code":
            yield from _prose(text, span.start, span.end, taken(span.end))
        else:
            yield Html(_mathematics(text, span, taken(span.end)))
        done = span.end
    yield from _prose(text, done, len(text), taken(len(text)))


def _prose(
    text: str, start: int, end: int, formulas: Iterable[FormulaResult]
) -> Iterator[str | Html]:
    ranges = (_Stretch(each.span[0], min(each.span[1], end), [each]) for each in formulas)
    for stretch in _covering(start, end, ranges):
        written = text[stretch.start : stretch.end]
        if stretch.formulas:
            yield Html(_marked(escaped(written.replace("\\$", "$")), stretch.formulas))
        else:
            yield from _with_boxes(written)


def _with_boxes(prose: str) -> Iterator[str | Html]:
    """Models box their final answer even outside mathematics."""
    for index, part in enumerate(_BOX.split(prose)):
        yield Html(typeset(part, display=False)) if index % 2 else part


def _mathematics(text: str, span: Span, formulas: Iterable[FormulaResult]) -> str:
    layout, display = Layout(text, *span.inner), span.kind == "display"
    ranges = (_Stretch(*layout.widened(*each.span), [each]) for each in formulas)
    parts = []
    for stretch in _covering(*span.inner, ranges):
        lines = layout.lines(stretch.start, stretch.end)
        html = "<br>".join(typeset(line, display=display) for line in lines)
        parts.append(_marked(html, stretch.formulas) if stretch.formulas else html)
    whole = "".join(parts)
    return f'<span class="display">{whole}</span><!--end-->' if display else whole


def _covering(start: int, end: int, ranges: Iterable[_Stretch]) -> list[_Stretch]:
    """The ranges, joined where they overlap, and the gaps between them."""
    stretches = [_Stretch(start, start, [])]
    for stretch in ranges:
        last = stretches[-1]
        if stretch.start < last.end:
            both = last.formulas + stretch.formulas
            stretches[-1] = _Stretch(last.start, max(last.end, stretch.end), both)
        else:
            stretches += [_Stretch(last.end, stretch.start, []), stretch]
    return [*stretches, _Stretch(stretches[-1].end, end, [])]


def _marked(html: str, formulas: Sequence[FormulaResult]) -> str:
    tone = min(map(_tone, formulas), key=_WORST_FIRST.index)
    notes = (
        f"{shown(each.text, 80)}: {_note(each)}" if len(formulas) > 1 else _note(each)
        for each in formulas
    )
    tip = "<br>".join(escaped(shown(note, 600)) for note in notes)
    return (
        f'<span class="formula {tone}" tabindex="0">{html}'
        f'<span class="tip" role="note">{tip}</span></span>'
    )


def _tone(formula: FormulaResult) -> str:
    if formula.role != "claim":
        return "quiet"
    return "wrong" if is_wrong(formula) else "right" if formula.passed else "undecided"


def _note(formula: FormulaResult) -> str:
    if formula.role != "claim":
        return f"not checked: {why_no_claim(formula)}"
    if formula.passed:
        given = f", given {', '.join(formula.hyps)}" if formula.hyps else ""
        provided = f", provided that {', '.join(formula.provisos)}" if formula.provisos else ""
        return f"proved{given}{provided}"
    reason = formula.note or formula.error or (formula.residual and formula.residual.reason)
    return f"{formula.status}: {reason}" if reason else formula.status
