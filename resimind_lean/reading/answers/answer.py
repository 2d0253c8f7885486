"""A row with a whole answer, as its problem and its steps."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from resimind_lean.reading.answers.markup import Span, spans_in, without_comments
from resimind_lean.reading.fields import FORMS, refuse_vouching
from resimind_lean.reading.limits import MAX_CHARACTERS
from resimind_lean.reading.rows import REPEATED
from resimind_lean.reading.scanning import NOT_UTF8, ReadError

_PARAGRAPH_BREAK = re.compile(r"\n(?:[ \t]*\n)+")


class Step(NamedTuple):
    """A step or a paragraph, with its marked spans, and the line on which it starts."""

    text: str
    spans: list[Span]
    line: int = 1


def steps_of(fields: Mapping[str, Any], *, tex: bool = False, line: int = 1) -> list[Step]:
    """Returns the problem, which may be empty, and then the steps. May raise `ReadError`."""
    refuse_vouching(fields)
    if twice := {"solution", "problem"}.intersection(fields.get(REPEATED, ())):
        raise ReadError(f"`{min(twice)}` is given twice")
    if other := next((form for form in FORMS if fields.get(form) is not None), None):
        raise ReadError(f"the row has both `solution` and `{other}`; give one of them")
    if given := next(
        (name for name in ("hyps", "variables", "integers") if fields.get(name)), None
    ):
        raise ReadError(f"`{given}` goes with a chain; for a solution, say it in `problem`")
    solution, problem = fields["solution"], fields.get("problem") or ""
    texts = [problem, *(solution if isinstance(solution, list | tuple) else [solution])]
    if not all(isinstance(text, str) for text in texts):
        raise ReadError("`solution` must be text or a list of texts, and `problem` must be text")
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise ReadError(f"the answer is longer than the limit of {MAX_CHARACTERS:,} characters")
    if any("\0" in text for text in texts):
        raise ReadError(NOT_UTF8)
    texts = [
        re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff").replace("\ufeff", " ") for text in texts
    ]
    if isinstance(solution, str):
        return [
            _step(texts[0]),
            *_paragraphs(without_comments(texts[1]) if tex else texts[1], line),
        ]
    return list(map(_step, texts))


def _step(text: str, line: int = 1) -> Step:
    return Step(text, spans_in(text), line)


def _paragraphs(text: str, line: int) -> list[Step]:
    """A blank line inside a block of code ends no paragraph."""
    code = [span for span in spans_in(text) if span.kind == "code"][::-1]
    steps, start = [], 0
    for gap in _PARAGRAPH_BREAK.finditer(f"{text}\n\n"):
        while code and code[-1].end <= gap.start():
            code.pop()
        if code and code[-1].start < gap.start():
            continue
        if text[start : gap.start()].strip():
            steps.append(_step(text[start : gap.start()], line))
        line, start = line + text.count("\n", start, gap.end()), gap.end()
    return steps
