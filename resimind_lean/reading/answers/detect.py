"""Telling a whole answer from a list of chains."""

import re

from resimind_lean.reading.typed import COMMENT, GIVEN

_OPENING = re.compile(
    r"\s*(?:(?:solve|simplify|problem|question|solution|answer|step|case)\b(?!\s*[-+*/^=<>])|\d{1,3}[.)]\s+\S|[-*•]\s+[A-Za-z]{3}|\*\*\w)",
    re.IGNORECASE,
)
_COMMANDS = re.compile(
    r"\\(?:text|mathrm|mbox|operatorname|tag|label|begin|end)\w*\s*\{[^{}]*\}|\\[a-zA-Z]+"
)
_WORDS = re.compile(r"(?<![\w(])[^\W\d]{2,}(?:[ ,:]+[^\W\d]+\b(?![(\d]))+")
_OF_FORMULAS = frozenset(
    """and or not for if when whenever where provided assuming since because given all any every that real is an
    are integer integers positive negative odd even natural number numbers mod modulo divides to the nearest decimal
    places place rounded cent sin cos tan cot sec csc log ln exp sqrt pi""".split()
)


def is_prose(line: str) -> bool:
    """Returns whether a line has a label or a sentence, which no chain has."""
    text = _COMMANDS.sub(" ", COMMENT.sub("", line))
    if GIVEN.match(text) or text.lstrip().startswith(("{", "[")):
        return False
    runs = (re.findall(r"\w{2,}", found[0]) for found in _WORDS.finditer(text))
    return bool(_OPENING.match(text)) or any(
        len(words) > 1 and not _OF_FORMULAS.issuperset(words) for words in runs
    )


def is_answer(text: str) -> bool:
    """Returns whether pasted text is a whole answer, and not a list of chains."""
    return any(map(is_prose, text.splitlines()))
