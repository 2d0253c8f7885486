"""The formulas in one stretch of LaTeX, which may hold several lines, arrows and remarks."""

import re
from collections.abc import Iterator

from resimind_lean.reading.answers.cues import LINKING, NO_UNIT
from resimind_lean.reading.answers.pieces import Member, Piece, blanked, words_in

_TEXT = r"\\(?:text(?:rm|bf|it|normal)?|mbox|mathrm)\s*\{"
_TOKEN = re.compile(
    r"(?P<line>\\\\(?:\[[-\d.]+[a-z]{2}\])?)"
    r"|(?P<arrow>\\(?:[Ll]ong)?(?:[Rr]ight|[Ll]eftright)arrow|\\(?:implies|iff|therefore|because)|=>|[⇒⟹⇔→])(?![a-zA-Z]{2})"
    r"|(?P<relation>[<>!]=(?<!\S!=)|[=<>≠≤≥≈≡]|\\not\s*(?:=|\\equiv|\\mid)"
    r"|\\(?:[lg]eq?|neq?|[lg]t|[lg]eqslant|approx|equiv|n?mid|in)(?![a-zA-Z]))"
    rf"|(?P<remark>{_TEXT}(?P<words>[^{{}}]*)\}})"
    r"|(?P<gap>\\q?quad(?![a-zA-Z])|;|,(?!(?:\\!\s*)?\d{3}(?!\d))|(?<!\d),|\.(?=\s|$)(?<!\.\.))"
    r"|(?P<open>[({\[]|\\\{)|(?P<close>[)}\]]|\\\})|\\(?:right\.|left\.|.)",
    re.DOTALL,
)
_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:align|alignat|aligned|equation|eqnarray|gather|gathered|multline|flalign|split|cases)\*?\}"
    r"|\\(?:label|tag\*?)\{[^{}]*\}|\\(?:nonumber|notag)|\\left\s*\\\{(?=\s*\\begin)|\\right\.|&(?<!\\&)|\\\$"
    r"|\\begin\{array\}\{[lcr]{1,3}\}(?=[^\\]*=)|\\end\{array\}"
)
_UNSPLIT = re.compile(
    r"=\s*(?:\\left\s*\\\{\s*)?\\begin\{(?:cases|array)|\\begin\{\w*matrix|\\hline"
)
_BOXED = re.compile(r"\s*\\boxed\s*\{(.*=.*)\}[\s.]*", re.DOTALL)
_GOES_ON = re.compile(
    r"(?:\s|\\q?quad|\\[,;! ])*(?:[-+]|\\(?:cdot|times)\b|\(?\s*(?:\\[pb]?mod|\\text\{\s*\(?mod))"
)
_ENDS_OPEN = re.compile(r"(?:[-+]|\\(?:cdot|times))\s*$")
_SPACE = r"(?:\s|\\[,;:! ]|~)*"
_WORDS = rf"{_TEXT}[^{{}}\d]*\}}(?:\^\{{?[23]\}}?)?"
_UNIT = re.compile(
    rf"(?<=[\d}})%]|(?<=\\p)i){_SPACE}(?:{_WORDS}(?:{_SPACE}/?{_SPACE}{_WORDS})*|\\frac\{{{_WORDS}\}}\{{{_WORDS}\}}|/{_WORDS})"
    r"(?!\s*(?:\\left)?\()"
)
_OF = re.compile(rf"(?<=[%}}]){_SPACE}{_TEXT}\s*of\s*\}}(?={_SPACE}[\d(\\])")
_ANGLE = re.compile(r"(?:m\s*)?\\angle\s*([A-Z](?: ?[A-Z]){0,2}|\d)(?![\w'])")
_SEGMENT = re.compile(r"\\overline\{([A-Z]{2})\}")
_NAME = re.compile(rf"\s*(?:{_TEXT}[^{{}}]*\}}\s*)+")


def pieces_in_latex(text: str, start: int, end: int) -> Iterator[Piece]:
    """Yields the formulas and lone expressions between two places of a text."""
    if boxed := _BOXED.fullmatch(text, start, end):
        start, end = boxed.span(1)
    if _UNSPLIT.search(text, start, end):
        if "=" in text[start:end]:
            yield Piece(start, end, (Member(None), Member(None)), ("=",), True)
        return
    body = blanked(_LAYOUT, text[start:end])
    cuts: list[re.Match[str]] = []
    first = depth = 0
    for token in _TOKEN.finditer(body):
        kind = "remark" if token["remark"] else token.lastgroup
        depth = 0 if kind == "line" else max(depth + (kind == "open") - (kind == "close"), 0)
        if depth or kind in (None, "open", "close"):
            continue
        if kind == "relation":
            cuts.append(token)
        elif _separates(kind, token, body[cuts[-1].end() if cuts else first : token.start()]):
            yield from _piece(body, first, token.start(), cuts, start)
            first, cuts = token.end(), []
    yield from _piece(body, first, len(body), cuts, start)


def _separates(kind: str | None, token: re.Match[str], member: str) -> bool:
    rest = token.string[token.end() : token.end() + 200]
    if kind == "remark":
        words = words_in(token["words"])
        is_aside = not member.strip() and token["words"].lstrip().startswith("(")
        is_label = token["words"].rstrip().endswith(":")
        return (
            is_aside
            or is_label
            or (bool(words) and words[0] in (*LINKING, "remainder", "r") and words[0] != "i")
        )
    if kind == "line" or token[0].endswith("quad"):
        is_new_line = (
            kind == "line" and rest.lstrip().startswith("-") and "=" in rest.partition("\\\\")[0]
        )
        return is_new_line or not (_GOES_ON.match(rest) or _ENDS_OPEN.search(member[-20:]))
    return True


def _piece(
    body: str, first: int, last: int, cuts: list[re.Match[str]], offset: int
) -> Iterator[Piece]:
    written = body[first:last]
    if not (stripped := written.strip()):
        return
    edges = [first, *(edge for cut in cuts for edge in cut.span()), last]
    members = tuple(_member(body[a:b]) for a, b in zip(edges[::2], edges[1::2], strict=True))
    start = offset + first + len(written) - len(written.lstrip())
    yield Piece(start, start + len(stripped), members, tuple(cut[0] for cut in cuts), True)


def _is_letter(unit: str) -> bool:
    """`10\\mathrm{A}` is a product, where `10 \\text{ A}` is a current."""
    return bool(re.fullmatch(r"\s*\\\w+\{(?:[A-Z]+|[a-z])\}", unit))


def _member(text: str) -> Member:
    text = re.sub(r"\\\\|\\q?quad(?![a-zA-Z])|\n", " ", text).strip()
    if _NAME.fullmatch(text):
        return Member(" ".join(re.findall(r"\{([^{}]*)\}", text)), is_name=True)
    units: list[str] = []

    def dropped(unit: re.Match[str]) -> str:
        words = words_in(unit[0])
        if (
            (NO_UNIT.intersection(words) and "(" not in unit[0])
            or "mod" in words
            or _is_letter(unit[0])
            or re.search(r"\\frac\s*\{(?:[^{}]|\{[^{}]*\})*\}$|_\s*$", text[: unit.start()])
        ):
            return unit[0]
        units.extend(words)
        return " "

    if "\\" in text:
        text = _UNIT.sub(dropped, _OF.sub(r" \\cdot ", text))
        text = _SEGMENT.sub(
            r" \1 ", _ANGLE.sub(lambda angle: rf" A_{{{angle[1].replace(' ', '')}}} ", text)
        )
    return Member(text.strip(), tuple(units))
