"""Where a Markdown or LaTeX text has mathematics or code."""

import re
from typing import Literal, NamedTuple

_PARAGRAPH = r"(?:(?!\n[ \t]*\n)[^\\$]|\\.)"
_MARKED = re.compile(
    r"(?P<code>^[ \t]*```(?!math|latex|tex|\s)[^\n]*\n.*?(?:^[ \t]*```|\Z)"
    r"|\[asy\].*?(?:\[/asy\]|\Z)|\\begin\{tabular\}.*?(?:\\end\{tabular\}|\Z))"
    r"|^[ \t]*```(?:math|latex|tex)\n(?P<fenced>.*?)(?:^[ \t]*```|\Z)"
    r"|(?P<block>\\begin\{(?P<name>(?:align|alignat|equation|eqnarray|gather|multline|flalign)\*?|aligned)\}"
    r"(?:(?!\n[ \t]*\n|\\begin\{(?P=name)\}|\\end\{(?P=name)\}).)*+(?:\\end\{(?P=name)\})?)"
    rf"|\$\$(?P<display>{_PARAGRAPH}++)\$\$"
    r"|\\\[(?P<bracket>(?:(?!\\\[|\n[ \t]*\n)[^\\]|\\[^\]\[]|\\\\\[)*+)\\\]"
    r"|\\\((?P<paren>(?:[^\\]|\\[^()])*+)\\\)"
    r"|\\."
    # Two prices in one sentence are no formula.
    rf"|\$(?P<inline>(?:(?=\S){_PARAGRAPH}++(?<=\S)|(?= ){_PARAGRAPH}++))\$(?!\.?\d)",
    re.DOTALL | re.MULTILINE,
)
_PRICE_AND_WORDS = re.compile(r"[\d.,]+\W*\s[a-z]{2,}\s[^\\]*")
_TEX_COMMENT = re.compile(r"(?<!\\)%.*")


class Span(NamedTuple):
    """A marked part of a text. `start` and `end` include its delimiters, and `inner` does not."""

    kind: Literal["inline", "display", "code"]
    start: int
    end: int
    inner: tuple[int, int]


def spans_in(text: str) -> list[Span]:
    """Returns the marked parts in order. A fence with no language is ordinary text."""
    found = []
    for match in _MARKED.finditer(text):
        group = "block" if match["block"] else match.lastgroup
        if group and not (group == "inline" and _PRICE_AND_WORDS.fullmatch(match[group])):
            is_inline = group in ("inline", "paren")
            kind: Literal["inline", "display", "code"] = (
                "code" if group == "code" else "inline" if is_inline else "display"
            )
            found.append(Span(kind, *match.span(), match.span(group)))
    return found


def without_comments(text: str) -> str:
    """Returns LaTeX with its comments blanked out, so that every place stays the same."""
    return _TEX_COMMENT.sub(lambda comment: " " * len(comment[0]), text)
