"""Runs of tokens that mean one thing, such as `d/dx`, `is an integer` and `(2 d.p.)`.

Each is replaced before any word is taken for a name. What does not match is left as it is, and is
then refused.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection
from itertools import accumulate

from resimind_lean.reading.calls import order_of
from resimind_lean.reading.lines import DERIVATIVE, GAP, MODULO, RELATIONS, ROUNDED, SET
from resimind_lean.reading.scanning import ReadError, Scanned
from resimind_lean.reading.words import CONDITIONS, GREEK, QUANTIFIERS

# Patterns are matched against the tokens with a space after each, and always start at a token.
_GREEK = "|".join(sorted(GREEK))
_NAME = rf"(?:(?:{_GREEK}|[^\W\d_])(?:_?\d+|_\w)?'* )"
_NAMES = rf"{_NAME}(?:(?:, |, and |and ){_NAME}){{0,50}}"
_OPENING = "|".join([*sorted(CONDITIONS | QUANTIFIERS), "and", "or", "not", "<?=>", "[,;(\n]", GAP])
_ENDING = rf"(?=$|[,;.)\n]|<?=> |(?:and|or|{GAP}|{'|'.join(sorted(CONDITIONS))}) )"
_KIND = (
    r"(?P<kind>(?:(?:positive|nonnegative|non - negative|even|odd) ){0,2}"
    r"(?:integers? |natural (?:numbers? )?|(?<=even )(?:numbers? )?|(?<=odd )(?:numbers? )?))"
)
_SETS = {
    "ℤ": "integer",
    "ℕ": "natural",
    "ℝ": "real",
    "Z": "integer",
    "N": "natural",
    "R": "real",
}
_COUNTS = dict(zip("one two three four five six".split(), "123456", strict=True))
_COUNT = rf"\d\d?|{'|'.join(_COUNTS)}"
_NEAREST = {"thousandth": -3, "hundredth": -2, "cent": -2, "penny": -2, "tenth": -1}
_NEAREST |= dict.fromkeys(("whole number", "integer", "dollar", "degree", "unit"), 0)
_NEAREST |= {"ten": 1, "hundred": 2, "thousand": 3}
_REMARK = (
    r"(?P<open>\( )?(?:(?:(?:rounded|correct) (?:off )?)?(?:to )?"
    rf"(?:(?P<places>{_COUNT}) (?:decimal places?|decimals?|d \. p(?: \.)?|dp) "
    rf"|(?P<figures>{_COUNT}) (?:significant (?:figures?|digits?)|sig figs?|s \. f(?: \.)?|sf) "
    rf"|(?:the )?nearest (?P<nearest>{'|'.join(_NEAREST)}) )"
    r"|rounded |approximately |approx (?:\. )?)(?(open)\) )"
)
_VARIABLE = rf"d ?(?P<variable>{_GREEK}|[^\W\d_](?:_\w+)?) "
_ORDER = r"\^ (?:[({] )?(?P<order>\d+) (?:[)}] (?=[/}]))?"
_SAME_ORDER = r"(?(order)\^ (?:(?P=order) |[({] (?P=order) [)}] ))"
_Rewrite = Callable[[re.Match[str]], list[str]]


def _set(match: re.Match[str]) -> list[str]:
    kind = _SETS[match["set"]]
    if match["positive"] or match["zero"]:
        sign = "positive" if match["positive"] else "nonnegative"
        kind = f"{sign}-{'real' if kind == 'real' else 'integer'}"
    return ["∈", SET + kind]


def _kind(match: re.Match[str]) -> list[str]:
    words = match["kind"].replace("non - ", "non").replace("integers", "integer").split()
    return ["∈", SET + "-".join(word for word in words if not word.startswith("number"))]


def _kind_after_names(match: re.Match[str]) -> list[str]:
    return [*match["before"].split(" ")[:-1], *_kind(match)]


def _kind_before_names(match: re.Match[str]) -> list[str]:
    names = match["names"].replace(", and", ",").split()
    following = match.string[match.end() :].partition(" ")[0]
    again = [",", *names] if following in RELATIONS else []
    return [*match["before"].split(" ")[:-1], *names, *_kind(match), *again]


def _rounding(match: re.Match[str]) -> list[str]:
    if figures := match["figures"]:
        return [f"{ROUNDED}:figures:{_COUNTS.get(figures, figures)}"]
    if places := match["places"]:
        return [f"{ROUNDED}:place:-{_COUNTS.get(places, places)}"]
    return [f"{ROUNDED}:place:{_NEAREST[match['nearest']]}" if match["nearest"] else ROUNDED]


def _derivative(match: re.Match[str]) -> list[str]:
    return [DERIVATIVE, match["variable"]] * order_of(match["order"] or "1")


_KIND_WORDS = "integer integers natural even odd"
_STARTS_BODY = rf"(?=[\w(\[{{|⟦√∑∏]|\.\d|{DERIVATIVE})"
_RULES: list[tuple[str, str, _Rewrite]] = [
    ("modulo", "modulo ", lambda _: ["mod"]),
    (
        "mod modulo",
        rf"(?<=[\w)\]}}!|⟧⌋⌉°] )(?:{GAP} |, )?\( mod (?!\( [^()]* , )",
        lambda _: [MODULO, "("],
    ),
    ("divides", "divides ", lambda _: ["∣"]),
    ("divide", "does not divide ", lambda _: ["∤"]),
    (
        "rounded decimal decimals nearest dp sf significant sig approximately approx .",
        rf"(?<=[\d%°] )(?:{GAP} |, )?{_REMARK}{_ENDING}",
        _rounding,
    ),
    (
        "∈ ℤ ℕ ℝ",
        r"(?:∈ |in (?=[ℤℕℝ]))(?P<set>[ℤℕℝZNR]) (?:(?P<positive>\^ (?:\+|\( \+ \)) |_ \+ |\+ )"
        rf"|(?P<zero>_ ?0 ))?{_ENDING}",
        _set,
    ),
    ("real", rf"(?:is|are) (?:a )?real (?:numbers? )?{_ENDING}", lambda _: ["∈", SET + "real"]),
    (_KIND_WORDS, rf"(?:is|are) (?:an? |both |all )?{_KIND}{_ENDING}", _kind),
    (
        _KIND_WORDS,
        rf"(?P<before>(?:^|(?:{_OPENING}) ){_NAMES})(?:an? )?{_KIND}{_ENDING}",
        _kind_after_names,
    ),
    (
        _KIND_WORDS,
        rf"(?P<before>(?:^|(?:{_OPENING}) )){_KIND}(?P<names>{_NAMES})(?:{_ENDING}|(?=[<>]|!=))",
        _kind_before_names,
    ),
    (
        "d",
        rf"\{{ \{{ d (?:{_ORDER})?\}} / \{{ {_VARIABLE}{_SAME_ORDER}\}} \}} {_STARTS_BODY}",
        _derivative,
    ),
    (
        "d",
        rf"(?<![/^] )(?P<outer>\( )?d (?:{_ORDER})?/ (?P<inner>\( )?{_VARIABLE}{_SAME_ORDER}"
        rf"(?(inner)\) )(?(outer)\) ){_STARTS_BODY}",
        _derivative,
    ),
]
_CUES = frozenset(cue for cues, _, _ in _RULES for cue in cues.split())


def condensed(text: Scanned, declared: Collection[str]) -> Scanned:
    """The text with each phrase as the tokens that the parser knows. Declared names start none."""
    if _CUES.isdisjoint(text.tokens):
        return text
    present = _CUES.intersection(text.tokens).difference(declared)
    for cues, pattern, rewrite in _RULES:
        if not present.isdisjoint(cues.split()):
            text = _rewritten(text, re.compile(rf"(?<![^ ])(?:{pattern})"), rewrite)
    return text


def rounding_in(words: list[str]) -> str | None:
    """The token for a remark that says no more than that a number is rounded."""
    match = re.fullmatch(rf"{_REMARK}(?:[.,] )?", "".join(f"{word.lower()} " for word in words))
    return _rounding(match)[0] if match else None


def _rewritten(text: Scanned, pattern: re.Pattern[str], rewrite: _Rewrite) -> Scanned:
    old = text.tokens
    ends = list(accumulate(len(token) + 1 for token in old))
    tokens, origins, done = list[str](), list[int](), 0
    for match in pattern.finditer(" ".join([*old, ""])):
        first = bisect_right(ends, match.start())
        try:
            new = rewrite(match)
        except ReadError as error:
            raise ReadError(error.cause, text.offset(first)) from None
        tokens += (*old[done:first], *new)
        origins += (*range(done, first), *[first] * len(new))
        done = bisect_right(ends, match.end())
    tokens += old[done:]
    origins += range(done, len(old) + 1)
    return Scanned(tokens, lambda index: text.offset(origins[index])) if done else text
