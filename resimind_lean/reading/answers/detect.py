"""Telling a whole answer, or a pupil's working, from a list of chains."""

import re

_EXERCISE = re.compile(r"\s*(?:solve|problem|question|exercise)\b(?!\s*[-+*/^=<>])", re.IGNORECASE)
_LABEL = re.compile(
    r"\s*(?:(?:solution|answer|step|case|check)\b\s*[\d:]|(?:\d{1,3}[.)]|\(\d{1,2}\))\s+\S|\*\*\w)",
    re.IGNORECASE,
)
_COMMANDS = re.compile(
    r"\\(?:text|mathrm|mbox|operatorname|tag|label|begin|end)\w*\s*\{[^{}]*\}|\\[a-zA-Z]+"
)
_NO_PROSE = re.compile(r"\s*(?:[{\[#%]|//|-- |(?:given|assume|assuming|suppose)\b)", re.IGNORECASE)
_OF_FORMULAS = frozenset(
    """and or not for if when whenever where provided assuming since because given all any every that real is an
    are integer integers positive negative odd even natural number numbers mod modulo divides to the nearest decimal
    places place rounded cent sin cos tan cot sec csc log ln exp sqrt pi""".split()
)
_WORDS = re.compile(r"(?<![\w(])[^\W\d]{2,}(?:[ ,:']+[^\W\d]+\b(?![(\d]))+")
_MARKDOWN = re.compile(r"\s*(?:\*\*|\\[\[(]|\$\$)")
_SHORTEST_SENTENCE = 3  # Words in a row. Fewer may be a title, or a number's unit.


def opens_exercise(line: str) -> bool:
    """Returns whether the line starts as `Solve:` does."""
    return bool(_EXERCISE.match(line))


def is_labelled(line: str) -> bool:
    """Returns whether the line starts with its number, or with a label such as `Step 2`."""
    return bool(_LABEL.match(line))


def is_sentence(line: str) -> bool:
    """Returns whether the line has a run of words that no chain has."""
    if _NO_PROSE.match(line):
        return False
    runs = (
        re.findall(r"\w+", found[0])
        for found in _WORDS.finditer(_COMMANDS.sub(" ", line.partition("#")[0]))
    )
    return any(
        len(words) >= _SHORTEST_SENTENCE
        and not _OF_FORMULAS.issuperset(w for w in words if len(w) > 1)
        for words in runs
    )


def _is_title(line: str) -> bool:
    """Returns whether the line has no formula, and does not end as a sentence does."""
    return not re.search(r"[=<>≤≥≠$\\]|\d.*\d|[.:?!]\s*$", line)


def is_answer(text: str) -> bool:
    """Returns whether pasted text is a whole answer, and not a list of chains."""
    lines = text.strip().splitlines()
    if lines[1:] and is_sentence(lines[0]) and _is_title(lines[0]):
        del lines[0]
    return any(is_sentence(line) or _MARKDOWN.match(line) for line in lines)
