"""The formulas in Markdown and LaTeX documents, such as a model's whole answer."""

import re
from collections.abc import Iterator

from resimind_lean.reading.imaginary import is_unknown
from resimind_lean.reading.rows import Row
from resimind_lean.reading.scanning import NOT_UTF8, ReadError
from resimind_lean.reading.typed import HAS_RELATION
from resimind_lean.terms.functions import is_integer
from resimind_lean.terms.term import CONNECTIVES, Claim, operands, variables

_PARAGRAPH = r"(?:(?!\n[ \t]*\n)[^\\$]|\\.)"
_MATH = re.compile(
    r"(?P<code>^[ \t]*```(?!math|latex|tex)[^\n]*\n.*?(?:^[ \t]*```|\Z))"
    r"|^[ \t]*```\w+\n(?P<fenced>.*?)(?:^[ \t]*```|\Z)"
    r"|`(?P<span>[^`\n]+)`"
    r"|(?P<block>\\begin\{(?P<name>(?:align|alignat|equation|eqnarray|gather|multline|flalign)\*?|aligned)\}"
    r"(?:(?!\n[ \t]*\n|\\begin\{(?P=name)\}|\\end\{(?P=name)\}).)*+(?P<closed>\\end\{(?P=name)\})?)"
    rf"|\$\$(?P<display>{_PARAGRAPH}++)\$\$"
    r"|\\\[(?P<bracket>(?:(?!\\\[|\n[ \t]*\n)[^\\]|\\[^\]\[]|\\\\\[)*+)\\\]"
    r"|\\\((?P<paren>(?:[^\\]|\\[^()])*+)\\\)"
    r"|\\."
    # Two prices in one sentence are no formula.
    rf"|\$(?P<inline>(?:(?=\S){_PARAGRAPH}++(?<=\S)|(?= ){_PARAGRAPH}++))\$(?!\d)",
    re.DOTALL | re.MULTILINE,
)
_INLINE = ("inline", "paren")
_CONDITION = re.compile(
    r",?[\s~]{1,4}(?:for|if|when|whenever|where|provided)(?:\s(?:all|any|every|that))?[\s~]{1,4}"
    r"(?:\$|\\\()((?=[^$\n]{0,80}(?:[<>=≠≤≥≡∈]|\\(?:[lgn]e|in\b|equiv|mid)))[^$\n]{1,80}?)(?:\$|\\\))"
)
_GOES_BEFORE = re.compile(r"(?:[\d%]\sof|\d[^\S\n]?[-+×/])[^\S\n]?$")
_GOES_AFTER = re.compile(
    r"[^\S\n]?(?:\\?%|[-+×/][^\S\n]?\d|\(?mod\b|(?:per[^\S\n]?cent|hundred|thousand|\w+illion|dozen|(?:with\s(?:a\s)?)?remainder)\b)"
)
_TEX_COMMENT = re.compile(r"(?<!\\)%.*")
_DECORATION = re.compile(r"^\s*(?:[-*+>] +|\d+[.)] +|#+ +)*(?:\*\*)?|\*\*[\s.]*$")
_PROSE = re.compile(r"[^\W\d]{2,}\s+[^\W\d]|[^\W\d]{4,}")


def read_document(text: str, source: str, *, tex: bool) -> Iterator[Row]:
    """Every row is `optional`: what cannot be read as a claim is listed as skipped, not failed."""
    if "\0" in text:
        yield Row({}, source, 1, problem=ReadError(NOT_UTF8))
        return
    text = _TEX_COMMENT.sub("", text) if tex else text
    line, done, seen, line_end = 1, 0, 0, -1
    for match in _MATH.finditer(text):
        kind = "block" if match["block"] else match.lastgroup
        if not kind or (tex and kind in ("code", "span")):
            continue
        if not tex:
            yield from _bare_lines(text[done : match.start()], source, line)
        line += text.count("\n", done, match.start(kind))
        line_end = max(line_end, text.rfind("\n", seen, match.start(kind)))
        column, seen = match.start(kind) - line_end, match.start(kind)
        if kind == "code":
            yield from _bare_lines(match[kind], source, line)
        elif kind == "block" and not match["closed"]:
            problem = ReadError(f"{match['name']} is not closed within its paragraph")
            yield _row("latex", match[kind], source, line, column, problem)
        elif kind in _INLINE and (beside := _words_beside(text, match)):
            problem = ReadError(f"`{beside}` beside it may change its meaning")
            yield _row("latex", match[kind], source, line, column, problem)
        elif kind in _INLINE and (condition := _CONDITION.match(text, match.end())):
            yield _row(
                "latex", rf"{match[kind]} \text{{ for }} {condition[1]}", source, line, column
            )
        elif kind != "span" or HAS_RELATION.search(match[kind]):
            yield _row("text" if kind == "span" else "latex", match[kind], source, line, column)
        line, done = line + text.count("\n", match.start(kind), match.end()), match.end()
    if not tex:
        yield from _bare_lines(text[done:], source, line)


def _words_beside(text: str, formula: re.Match[str]) -> str | None:
    """What stands directly before or after a formula and belongs to it, as `million` may."""
    before = text[max(formula.start() - 12, 0) : formula.start()]
    found = _GOES_BEFORE.search(before) or _GOES_AFTER.match(text, formula.end())
    return found[0].strip() if found else None


def _row(
    form: str, formula: str, source: str, line: int, column: int, problem: ReadError | None = None
) -> Row:
    fields = {"id": f"{source}:{line}:{column}", form: formula}
    return Row(fields, source, line, typed={form: line}, problem=problem, optional=True)


def _bare_lines(text: str, source: str, first: int) -> Iterator[Row]:
    """An equation on a line of its own counts, even with no dollar signs round it."""
    lines = [_DECORATION.sub("", line) for line in text.split("\n")]
    for index, line in enumerate(lines):
        if not re.search(
            "[=≤≥≈≡]", line + "".join(lines[index + 1 : index + 2]).lstrip()[:1]
        ) or not line.strip("= \t"):
            continue
        if line.lstrip().startswith("=") and index and lines[index - 1].strip():
            continue  # It went with the line above.
        end = index + 1
        while end < len(lines) and lines[end].lstrip().startswith("=") and lines[end].strip("= \t"):
            end += 1
        problem = ReadError("it is not marked as mathematics") if _PROSE.search(line) else None
        yield _row("text", "\n".join(lines[index:end]), source, first + index, 1, problem)


def states_a_condition(claim: Claim) -> bool:
    """In prose, `x = 5` and `2x + 1 = 7` set the scene. They do not claim to hold for every x."""
    if claim.relation in CONNECTIVES:
        return any(map(states_a_condition, claim.parts(*CONNECTIVES)))
    if claim == is_integer(claim.rhs):
        return bool(variables([claim.rhs]))
    if claim.lhs[-1] in ("@3:congruence", "@2:error"):
        claim = Claim("=", *operands(claim.lhs)[:2])
    left, right = (variables([side]) for side in claim[1:])
    lone = (is_unknown(claim.lhs) and left[0] not in right) or (
        is_unknown(claim.rhs) and right[0] not in left
    )
    return bool(lone) or bool(left) != bool(right)
