"""Files of chains as people type them."""

import re
from collections.abc import Generator, Iterator

from resimind_lean.reading.answers.detect import is_labelled, opens_exercise
from resimind_lean.reading.lines import goes_on
from resimind_lean.reading.rows import Row
from resimind_lean.reading.scanning import ReadError, scan

GIVEN = re.compile(
    r"[ \t]*(?:given|assume|assuming|suppose)(?:[ \t]*:|[ \t]+(?=[\w(]))", re.IGNORECASE
)
COMMENT = re.compile(r"^[ \t]*(?://|%|-- |```).*|(?<!\\)#.*", re.MULTILINE)
HAS_RELATION = re.compile(
    r"[=<>≠≤≥⩽⩾＝⇒⟹→⇔⟺↔≈≡≢∤∈]"
    r"|\\(?:[lg]eq?|neq?|[lg]t|[lg]eqslant|Rightarrow|implies|approx|equiv|n?mid|in)(?![a-zA-Z])"
)
_NAME = r"([^\W\d]\w*)"
_SOLVED = re.compile(rf"\s*{_NAME}\s*(?:[<>]=?|[=≤≥])[^=<>]*(?:(?:\bor\b|\band\b|[,;]).*)?")
_SOLVED_REVERSED = re.compile(rf"[^=<>]*(?:[<>]=?|[=≤≥])\s*{_NAME}[\s.]*")
_LONGEST_SOLUTION = 40
_LATEX_BLOCK = re.compile(r"\\begin\{|\\end\{")


class TypedReader:
    """Takes lines, and gives rows as soon as it is sure where they end.

    `given:` lines hold until the end of the paragraph in which chains follow them.
    """

    def __init__(self, source: str) -> None:
        self._source = source
        self._given: list[tuple[int, str]] = []
        self._given_used = self._after_blank = self._has_relation = False
        self._lines: list[str] = []
        self._first = self._last = self._open_blocks = 0
        self._paragraph: list[Row] = []
        self._could_be_solution = True
        self._working: list[str] = []
        self._working_line = 0

    def add(self, number: int, line: str) -> Iterator[Row]:
        """Takes the line with this number, and yields the rows that it ends."""
        text = COMMENT.sub("", line.rstrip("\r\n"))
        if (yield from self._as_working(number, text)):
            return
        if not text.strip():
            self._after_blank |= not line.strip()
            return
        given = GIVEN.match(text)
        if given or not self._goes_on(text):
            ends = given or (self._after_blank and not self._is_solving(text))
            yield from self.finish() if ends else self._close_chain()
        self._after_blank = False
        if given:
            self._given.append((number, " " * given.end() + text[given.end() :]))
            return
        self._open_blocks += sum(1 if edge[1] == "b" else -1 for edge in _LATEX_BLOCK.findall(text))
        self._has_relation = bool((self._lines and self._has_relation) or HAS_RELATION.search(text))
        self._first = self._first if self._lines else number
        self._lines.append("\n" * (number - self._last - 1) + text if self._lines else text)
        self._last = number

    def _as_working(self, number: int, text: str) -> Generator[Row, None, bool]:
        """Takes the line if it is part of working that a label or `Solve:` opened."""
        working = self._working
        if working and text.strip():
            last = next(line for line in reversed(working) if line.strip())
            is_over = (
                not working[-1].strip()
                and _solved(last)
                and not is_labelled(text)
                and not _is_closed(text)
            )
            if is_over or opens_exercise(text) or GIVEN.match(text):
                yield from self.finish()
        if not self._working and (opens_exercise(text) or is_labelled(text)) and not self._given:
            yield from self.finish()
            self._working_line = number
        elif not self._working:
            return False
        self._working.append(text)
        return True

    def _is_solving(self, text: str) -> bool:
        """Whether the paragraph and this line may be steps in one unknown, set apart by blank lines."""
        texts = [*(row.fields["text"] for row in self._paragraph), "\n".join(self._lines), text]
        letters = {frozenset(re.findall(r"[^\W\d]", re.sub(r"\bor\b", "", each))) for each in texts}
        return (
            not self._given and list(map(len, letters)) == [1] and not any(map(_solved, texts[:-1]))
        )

    def _goes_on(self, text: str) -> bool:
        if not self._lines:
            return False
        if self._open_blocks > 0 and not self._after_blank:
            return True
        try:
            edges = scan(self._lines[-1].rstrip()[-4:]).tokens, scan(text.lstrip()[:4]).tokens
        except ReadError:  # It is reported when its own line is read.
            return False
        both_claim = bool(HAS_RELATION.search(text)) and self._has_relation
        return all(edges) and goes_on(edges[0][-1], edges[1][0], both_claim=both_claim)

    def _close_chain(self) -> Iterator[Row]:
        if self._lines:
            self._paragraph.append(self._row("\n".join(self._lines), self._first))
            self._lines, self._open_blocks, self._given_used = [], 0, True
        self._could_be_solution &= len(self._paragraph) <= _LONGEST_SOLUTION
        if not self._could_be_solution:
            yield from self._paragraph
            self._paragraph = []

    def finish(self) -> Iterator[Row]:
        """Ends the paragraph."""
        if self._working:
            fields = {"solution": "\n".join(self._working)}
            yield Row(fields, self._source, self._working_line, document="text")
            self._working = []
        yield from self._close_chain()
        rows, checks = self._paragraph, list[Row]()
        while len(rows) > 2 and _is_closed(rows[-1].fields["text"]):  # The value is put back in.
            checks.insert(0, rows.pop())
        if len(rows) > 1 and _is_solution([row.fields["text"] for row in rows]):
            text = rows[0].fields["text"]
            for row in rows[1:]:
                text += "\n" * (row.line - rows[0].line - text.count("\n")) + row.fields["text"]
            rows = [self._row(text, rows[0].line)]
        yield from (*rows, *checks)
        if self._given_used and self._after_blank:
            self._given = []
        self._paragraph, self._could_be_solution = [], True
        self._given_used &= not self._after_blank

    def _row(self, text: str, line: int) -> Row:
        lines = {f"hyps[{index}]": number for index, (number, _) in enumerate(self._given)}
        fields = {"text": text, "hyps": [hyp for _, hyp in self._given]}
        return Row(fields, self._source, line, typed={"text": line, **lines})


def _solved(text: str) -> re.Match[str] | None:
    text = re.sub(r"^\s*\(?\d{1,3}[.)]\s", "", text)
    return _SOLVED.fullmatch(text) or _SOLVED_REVERSED.fullmatch(text)


def _is_closed(text: str) -> bool:
    return not re.search(r"[^\W\d]", text)


def _is_solution(texts: list[str]) -> bool:
    """Lines are separate chains, unless they are about one unknown and end by giving its value."""
    solved = _solved(texts[-1])
    if not solved or any(
        len(HAS_RELATION.findall(text.replace("<=", "≤").replace(">=", "≥"))) != 1
        for text in texts[:-1]
    ):
        return False
    name = solved[1]
    values = re.split(r" or | and |[,;]", texts[-1])
    return all(value.count(name) <= 1 for value in values) and all(name in text for text in texts)
