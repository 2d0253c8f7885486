"""Runs of tokens that mean one thing, such as `d/dx`, `is an integer` and `(2 d.p.)`.

Each is replaced before any word is taken for a name. What does not match is left as it is, and is
then refused.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection
from itertools import accumulate, pairwise
from math import isqrt

from resimind_lean.reading.calls import order_of
from resimind_lean.reading.lines import ARROWS, DERIVATIVE, GAP, MODULO, RELATIONS, ROUNDED, SET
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
    "ℂ": "complex",
    "C": "complex",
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
_BEFORE_CLAIM = rf"(?P<before>^|(?:{_OPENING}) )"
_BEFORE_SUM = r"(?P<before>^|[=<>≈(\[{\n] )"
_BRACED = r"\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*+\})*+\})*+\}"
_PLAIN_GROUP = r"[({] (?:(?:\w|\d+|[-+*^]) ){1,99}[)}] "
_NO_ELEMENT = RELATIONS | ARROWS | CONDITIONS | {"or", "and", "...", "|", ":", ";"}
_Rewrite = Callable[[re.Match[str]], list[str]]


def _set(match: re.Match[str]) -> list[str]:
    kind = _SETS[match["set"]]
    if match["positive"] or match["zero"]:
        if kind == "complex":
            raise ReadError("complex numbers have no sign")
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


def _cases(before: str, cases: list[list[str]]) -> list[str]:
    joined = [token for case in cases for token in ("or", *case)]
    return [*before.split(" ")[:-1], "(", *joined[1:], ")"]


def _listed(match: re.Match[str]) -> list[str]:
    """`x ∈ {1, 2}` is `(x = 1 or x = 2)`."""
    opening = [match["name"].strip(), "="]
    cases, depth = [opening.copy()], 0
    for token in match["elements"].split(" ")[:-1]:
        depth += (token in "([{") - (token in ")]}")
        if depth < 0 or token in _NO_ELEMENT or "," in token[1:]:
            raise ReadError("a set is read only as a list of values, with a space after each comma")
        if token == "," and not depth:
            cases.append(opening.copy())
        else:
            cases[-1].append(token)
    return _cases(match["before"], cases)


def _residues(match: re.Match[str]) -> list[str]:
    """`a ≡ 0 or 1 (mod 4)` has a congruence for each residue."""
    left, modulus = match["left"].split(), match["modulus"].split()
    values = re.split(r", or |, |or ", match["values"])
    return _cases(match["before"], [[*left, "≡", *value.split(), *modulus] for value in values])


def _root(match: re.Match[str]) -> list[str]:
    signs = {"2": ["√"], "3": ["∛"], "4": ["∜"]}.get(match["index"], ["root_", match["index"]])
    return [*match["before"].split(" ")[:-1], *signs]


def _progression(match: re.Match[str]) -> list[str]:
    """`1 + 3 + ... + 99` as a sum, if its terms can only be an arithmetic progression."""
    head, tail = (
        [int(term) for term in re.findall(r"\d+", match[end])] for end in ("head", "tail")
    )
    first, step, name = head[0], head[1] - head[0], match["name"]
    steps = {b - a for terms in (head, tail) for a, b in pairwise(terms)}
    if name:
        is_even = step == 1 and not tail
    else:
        is_even = step != 0 and (tail[0] - first) % step == 0 and (tail[0] - head[-1]) // step > 0
    if not is_even or steps != {step}:
        raise ReadError("dots are read only in an arithmetic progression; write a sum with bounds")
    if len(head) == 2 and len(tail) == 1 and _has_other_rule(first, head[1], tail[0]):
        raise ReadError("ambiguous: the terms may follow another rule; write out a third")
    index = "j" if name == "k" else "k"
    if step == 1:
        low, high, body = str(first), name or str(tail[-1]), [index]
    else:
        low, high = "0", str((tail[-1] - first) // step)
        body = ["(", str(first), "+" if step > 0 else "-", str(abs(step)), "*", index, ")"]
    series = ["∑", "_", "(", index, "=", low, ")", "^", high, *body]
    return [*match["before"].split(" ")[:-1], "(", *series, ")"]


def _has_other_rule(first: int, second: int, last: int) -> bool:
    """Whether the terms may be geometric, or else squares, cubes or triangular numbers."""
    term, (low, high) = min(first, last), sorted((first, second))
    while 0 < term < max(first, last) and low and term * high % low == 0:
        term = term * high // low
    terms = (first, second, last)
    return (
        term == max(first, last)
        or all(isqrt(each) ** 2 == each for each in terms)
        or all(round(each ** (1 / 3)) ** 3 == each for each in terms)
        or (high > 1 and all(isqrt(8 * each + 1) ** 2 == 8 * each + 1 for each in terms))
    ) and (first, second) != (0, 1)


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
        "∈ ℤ ℕ ℝ ℂ",
        r"(?:∈ |in (?=[ℤℕℝℂ]))(?P<set>[ℤℕℝℂZNRC]) (?:(?P<positive>\^ (?:\+|\( \+ \)) |_ \+ |\+ )"
        rf"|(?P<zero>_ ?0 ))?{_ENDING}",
        _set,
    ),
    (
        "∈",
        rf"{_BEFORE_CLAIM}(?P<name>{_NAME})∈ \{{ "
        rf"(?P<elements>(?:[^][{{}}\n]|{_BRACED})+)[]}}] {_ENDING}",
        _listed,
    ),
    (
        "≡",
        rf"{_BEFORE_CLAIM}(?P<left>(?:(?:{_NAME}|(?:\d+|[-+*^!]) |{_PLAIN_GROUP})){{1,99}})≡ "
        rf"(?P<values>(?:- )?\d+ (?:, (?:- )?\d+ ){{0,99}}(?:(?:, )?or (?:- )?\d+ ){{1,99}})"
        rf"(?P<modulus>{MODULO} \( \w+ \) |{MODULO} \( \{{ \w+ \}} \) |mod \w+ ){_ENDING}",
        _residues,
    ),
    ("√", r"(?P<before>^|[-+*/=<>≈(,\n] )\^ \( (?P<index>\d+) \) √ ", _root),
    (
        "...",
        rf"{_BEFORE_SUM}(?P<head>(?:\d{{1,15}} \+ ){{2,99}})\.\.\. "
        r"(?P<tail>(?:\+ \d{1,15} ){0,99})(?:\+ (?P<name>[kmnN]) |(?<=\d ))(?=$|[=<>≈)\]}\n])",
        _progression,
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
