"""Plain text to tokens."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from resimind_lean.errors import InputError
from resimind_lean.reading.limits import MAX_CHARACTERS
from resimind_lean.reading.lines import GAP, GLUED, MIXED, Located, with_breaks

NOT_UTF8 = "the text is not UTF-8 (it may be UTF-16); save the file as UTF-8"


class ReadError(InputError):
    """A formula cannot be read. `offset` counts characters in the text called `part`."""

    def __init__(self, cause: str, offset: int = 0, part: str = "") -> None:
        super().__init__(cause)
        self.cause, self.offset, self.part = cause, offset, part


class TooLargeError(ReadError):
    """A formula is understood, but its numbers or its degree are beyond the limit."""


class Scanned(NamedTuple):
    """A text as tokens."""

    tokens: list[str]
    offset: Callable[[int], int]
    """Where a token starts. It is worked out only for an error."""


_RAISED = "⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱʰʲʳʷʸˡˢˣᴬ-ᵡᶜᶠᶻ"
_VULGAR = "¼-¾⅐-⅞"
_WORD_CHARACTER = rf"(?:[^\W{_RAISED}{_VULGAR}πºℤℕℝℂ]|[\u0300-\u036f])"
_TOKEN = re.compile(
    rf"""
    (?=[lrspΣΠ])(?:log[₀-₉ₐ-ₜ]+|(?:log|root)_|(?:sum|prod|[ΣΠ])_(?=\())
    | (?![\d_]){_WORD_CHARACTER}+(?:(?<=_)\{{\w+\}}|\[\w+\])?['′]*
    | (?:[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})+(?![0-9])|[0-9]+|(?=\.[0-9]))
      (?:\.(?!\.)[0-9]*(?:\u0305(?:[0-9]\u0305)*)?)?(?:[eE][-+]?[0-9]+)?
    | \+/- | \+-(?=\s) | (?:(?<=[=(])|(?<==\s)|^)\+-
    | \*\* | <=> | <==> | ==?> | -> | [<>=!/~]= | <> | \.\.+ | [{_RAISED}]+ | \S
    """,
    re.VERBOSE,
)
_ASCII_SPELLINGS = {
    "**": "^",
    "+-": "±",
    "+/-": "±",
    "==": "=",
    "/=": "!=",
    "<>": "!=",
    "==>": "=>",
    "->": "=>",
    "<==>": "<=>",
    "~=": "≈",
}
_SPELLINGS = _ASCII_SPELLINGS | {
    character: meaning
    for characters, meaning in {
        "−–—‐‑‒﹣": "-",
        "×·⋅∙•∗✕": "*",
        "∕⁄": "/",
        "ˆ": "^",
        "º˚": "°",
        "≠": "!=",
        "≤⩽≦": "<=",
        "≥⩾≧": ">=",
        "⇒⟹→∴": "=>",
        "⇔⟺↔": "<=>",
        "∨": "or",
        "∧": "and",
        "¬": "not",
        "∣": "|",
        "≃": "≈",
    }.items()
    for character in characters
}
_FULL_WIDTH = {0xFF01 + i: 0x21 + i for i in range(94)}
_INDEX = re.compile(r"_\{(\w+)\}|\[(\w+)\]")
_LOWERED = re.compile("[₀-₉ₐ-ₜᵢ-ᵥⱼ]+")
_SERIES = {"sum_": "∑", "Σ_": "∑", "prod_": "∏", "Π_": "∏"}
_NEEDS_PLACES = ("_(", "[", "{", "\n", "!=", "\t", "   ")
_LABEL = re.compile(
    r"^[ \t]*(\((?:\d{1,2}|[a-z]|[ivx]+)\)|\d{1,2}\.)[ \t]+(?=[\w(\\])", re.MULTILINE
)
_LONE_IN_BRACES = re.compile(r"(?<![\^\w])\{([\w./]+)\}")
_WIDE_SPACE = re.compile(r"(?<=[\w)\]!%])(?:\t|   )[ \t]*(?=[\w(]|[-+]\w+[ \t]*$)", re.MULTILINE)
_TIMES = re.compile(r"(?<=[\d)%] )[xX](?= [$€£]?\.?\d)")
_CURRENCY = re.compile(r"[$€£](?=\.?\d)")


def scan(text: str) -> Scanned:
    """Splits plain text into tokens. Raises `ReadError` for text that could be misread."""
    refuse_unreadable(text)
    if " x " in text or " X " in text:
        text = _TIMES.sub("*", text)
    if ("$" in text or not text.isascii()) and len(set(_CURRENCY.findall(text))) == 1:
        text = _CURRENCY.sub(" ", text)
    if text.isascii() and not any(mark in text for mark in _NEEDS_PLACES):
        tokens = _TOKEN.findall(text)
        if not _ASCII_SPELLINGS.keys().isdisjoint(tokens):
            tokens = [_ASCII_SPELLINGS.get(token, token) for token in tokens]
        return Scanned(tokens, lambda index: _scan_with_places(text).offset(index))
    return _scan_with_places(text)


def refuse_unreadable(text: str) -> None:
    """Raises `ReadError` if the text is too long, or a line opens with what may be its number."""
    if len(text) > MAX_CHARACTERS:
        raise ReadError(f"the formula is longer than the limit of {MAX_CHARACTERS:,} characters")
    if label := _LABEL.search(text) if "\n" in text else _LABEL.match(text):
        cause = f"ambiguous: {label[1]} may be a label or a factor; remove it, or write * after it"
        raise ReadError(cause, label.start(1))


def located(tokens: Sequence[Located], end: int) -> Scanned:
    """Tokens that have their offsets already, in a text that stops at `end`."""
    return Scanned(
        [token for token, _ in tokens],
        lambda index: tokens[index][1] if index < len(tokens) else end,
    )


def _scan_with_places(text: str) -> Scanned:
    lines: list[list[Located]] = [[]]
    previous, end = "", 0
    # `{2.5}` may be a fractional part, so it gets the doubt that `[2.5]` has.
    text = _LONE_IN_BRACES.sub(r"[\1]", text.translate(_FULL_WIDTH))
    for match in _TOKEN.finditer(text):
        start = match.start()
        if text.find("\n", end, start) >= 0:
            lines.append([])
        elif match[0] == "!=" and start == end > 0:
            lines[-1].append((GLUED, start))
        elif _WIDE_SPACE.match(text, end) and not {previous, match[0]} & {"or", "and"}:
            lines[-1].append((GAP, start))
        lines[-1] += [(token, start) for token in respell(match[0], previous, start)]
        previous, end = match[0], match.end()
    return located(with_breaks(lines), end)


def respell(token: str, previous: str, offset: int) -> list[str]:
    """The ordinary tokens that a token in any typeface stands for."""
    token = _INDEX.sub(r"_\1\2", token)
    if token in _SERIES:
        return [_SERIES[token], "_"]
    if token in _SPELLINGS or token.isascii():
        return [_SPELLINGS.get(token, token)]
    if token in ("ℤ", "ℕ", "ℝ", "ℂ"):
        return [token]
    if token.startswith("log") and _LOWERED.fullmatch(token[3:]):
        return ["log_", unicodedata.normalize("NFKC", token[3:])]
    if unicodedata.category(token[0]) == "Cf":  # Invisible marks come along with pasted text.
        return []
    if any(re.search("BOLD|SCRIPT [CS]|FRAKTUR|DOUBLE-STRUCK", _typeface(each)) for each in token):
        raise ReadError(f"{token} is set as a vector or a set, and only numbers are read", offset)
    plain = unicodedata.normalize("NFKC", _LOWERED.sub(r"_\g<0>", token)).replace("′", "'")
    if re.match(f"[{_RAISED}]", token):
        return ["^", "(", *_TOKEN.findall(plain.replace("−", "-")), ")"]
    if re.match(f"[{_VULGAR}]", token):
        top, bottom = plain.split("⁄")
        return [*([MIXED] if previous.isdigit() else []), "(", top, "/", bottom, ")"]
    # Other characters that normalise to digits, such as ①, are not numerals.
    return [token if plain[0].isdigit() or " " in plain else plain]


def _typeface(character: str) -> str:
    styled = character != "ℓ" and unicodedata.decomposition(character).startswith("<font>")
    return unicodedata.name(character, "") if styled else ""
