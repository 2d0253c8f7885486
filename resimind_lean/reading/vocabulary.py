"""What the words of one chain mean: a name, a product of letters, or a function.

`xy` is a product if the chain also uses `x` and `y` alone, and `x(x + 1)` because `x` is also used
as a number. Where the chain gives no such evidence, the doubt is recorded, so that the caller can
read the chain the other way too.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from enum import Enum
from functools import lru_cache
from itertools import pairwise

from resimind_lean.reading.scanning import ReadError, Scanned
from resimind_lean.reading.words import CONDITIONS, NO_VALUE, PROSE, QUANTIFIERS, UNITS


class Doubt(Enum):
    """A choice between two ordinary readings. The value tells the author how to settle it."""

    DIVISION = "add brackets to show what the divisor is"
    LETTERS = "write * between letters that multiply, or list the names in `variables`"
    WORD = "write * between letters that multiply, or list whole words in `variables`"
    CALL = "write * before the bracket, or call the function f, g or h"
    EXPONENT = "write * before the letter e, or write the number out"
    FACTORIAL = "write `n! = m` for a factorial, or `n != m` for unequal sides"
    UNEQUAL = "write `n != m` for unequal sides, or `n! = m` for a factorial"
    BRACKET = "write round brackets to group, or floor(x) for the whole part"
    SIGNS = "write the two cases out, joined by `and` or by `or`"
    CONDITION = "write `for` before a condition, or `and` before a second claim"
    EULER = "write exp(1) for the constant, or list e in `variables`"


FUNCTIONS = frozenset(
    """sin cos tan cot sec csc arcsin arccos arctan asin acos atan sinh cosh tanh coth
    exp log ln lg log2 log10 sqrt cbrt abs floor ceil sgn""".split()
)
CONSTANTS = frozenset({"pi", "π"})
GREEK = frozenset(
    spelling
    for letter in """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho
    sigma tau upsilon phi chi psi omega""".split()
    for spelling in (letter, letter.title())
)
_FUNCTION_LETTERS = frozenset("fgh")
_PERHAPS_FUNCTION_LETTERS = frozenset("pqFGHPQ")
_LETTER = re.compile(r"[^\W\d_](?:_?[0-9]+|_[^\W\d_]$)?'*")
_GLUED_CALL = re.compile(rf"({'|'.join(sorted(FUNCTIONS, reverse=True))})([0-9]*)([xyzα-ω]?)")
_SCIENTIFIC = re.compile(r"([0-9.,]+)([eE])([-+]?)([0-9]+)")
_DERIVATIVE = re.compile(
    r"(?<![^\W\d] )\bd[^\W\d]? (?:[^/=]{0,200}? )?/ (?:[({] )*d ?[^\W\d]+\b(?! [-+*])"
)
_POWER_OF_CALL = re.compile(r"\^(?:[({]?-1[)}]?\(|[({]*\d[)}]*\(\w+\))")
_NOTATION = re.compile(r"[xXCPrR]_?\d+")


@lru_cache(maxsize=4096)
def _letters(word: str) -> tuple[str, ...]:
    """The factors that `word` could be a product of, or just itself."""
    letters = _LETTER.findall(word)
    if "".join(letters) != word or word.partition("_")[0].rstrip("0123456789'") in GREEK:
        return (word,)
    return tuple(letters)


def inverse_marks(tokens: list[str], index: int) -> int:
    """How many tokens after a name make it an inverse, as in `f^-1(x)`."""
    if tokens[index + 1 : index + 2] != ["^"]:
        return 0
    following = "".join(tokens[index + 1 : index + 7])
    return 3 if following.startswith("^-1(") else 5 if following in ("^(-1)(", "^{-1}(") else 0


class Vocabulary:
    """The meanings of a chain's words, given its texts by name and the names that it declares.

    For each doubt in `flipped`, the second reading is taken. Raises `ReadError` for a word or a
    derivative that would be misread as a variable.
    """

    def __init__(
        self, texts: Mapping[str, Scanned], declared: Collection[str], flipped: Collection[Doubt]
    ) -> None:
        self.flipped = flipped
        self.may_be_large = False
        """Whether a parser has met a power that could make large numbers."""
        self.doubts: set[Doubt] = set()
        self.functions = set(FUNCTIONS).difference(declared)
        self.constants = CONSTANTS.difference(declared)
        self.keywords = CONDITIONS.union(("or", "and")).difference(declared)
        self._declared = declared
        self._spellings: dict[str, tuple[str, ...]] = {}
        streams = [text.tokens for text in texts.values()]
        tokens = set().union(*streams)
        self.has_factorials = "!" in tokens
        words = {token for token in tokens if token[0].isalpha()} - self.functions - self.constants
        self.functions.update(
            word for word in words if word.startswith(("log_", "root_")) or word == "binom"
        )
        if not self.keywords.isdisjoint(words):
            self.keywords |= QUANTIFIERS.difference(declared)
        words -= self.keywords | self.functions
        undeclared = words.difference(declared)
        for part, text in texts.items():
            _refuse_other_notation(text, undeclared, part)
        if "d" not in declared and any(word[0] == "d" for word in undeclared):
            _refuse_differentials(texts)
        self.labels = _labels(undeclared, streams)
        """Names that may be units or operators, as in `12 cm` and `3x4`."""
        self._merge_greek(words)
        self._split_words(words, streams)
        self._split_numbers(tokens, words)
        if "(" in tokens or "[" in tokens:
            self._find_functions(words, streams)

    def respell(self, text: Scanned) -> Scanned:
        """The same text with each product of letters taken apart."""
        if not self._spellings:
            return text
        tokens, origins = [], []
        for index, token in enumerate(text.tokens):
            for part in self._spellings.get(token, (token,)):
                tokens.append(part)
                origins.append(index)
        origins.append(len(text.tokens))
        return Scanned(tokens, lambda index: text.offset(origins[index]))

    def settle(self, doubt: Doubt) -> bool:
        """Records the doubt, and says whether to take the second reading."""
        self.doubts.add(doubt)
        return doubt in self.flipped

    def _merge_greek(self, words: set[str]) -> None:
        """`θ` is `theta` in a chain that has both."""
        for word in [word for word in words if not word.isascii()]:
            name = unicodedata.name(word[0], "").rpartition(" ")[2].replace("LAMDA", "LAMBDA")
            if (
                spelled := (name.title() if word[0].isupper() else name.lower()) + word[1:]
            ) in words:
                self._spellings[word] = (spelled,)

    def _split_words(self, words: set[str], streams: list[list[str]]) -> None:
        long = {word for word in words if len(word) > 1 and word not in self._declared}
        for word in list(long):
            if glued := _GLUED_CALL.fullmatch(word):
                self._spellings[word] = tuple(filter(None, glued.groups()))
                long.remove(word)
        long = {word for word in long if len(_letters(word)) > 1}
        if not long:
            return
        known = (words - long).union(self._declared)
        for stream in streams:
            for before, word in pairwise(stream):
                # Whoever writes `2xy` without a sign also multiplies letters without one.
                if (
                    word in long
                    and before[0].isdigit()
                    and len(_letters(word)) <= 3
                    and not word.isupper()
                ):
                    known.update(_letters(word))
        for word in long:
            letters = _letters(word)
            doubt = Doubt.LETTERS if len(letters) == 2 and not word.isupper() else Doubt.WORD
            if known.issuperset(letters) or self.settle(doubt):
                self._spellings[word] = letters

    def _split_numbers(self, tokens: set[str], words: set[str]) -> None:
        letters = words.union(self._declared, *self._spellings.values())
        if "e" not in letters and "E" not in letters:
            return
        for token in tokens:
            parts = _SCIENTIFIC.fullmatch(token)
            if parts and parts[2] in letters and parts[3] and not self.settle(Doubt.EXPONENT):
                self._spellings[token] = parts.groups()

    def _find_functions(self, words: set[str], streams: list[list[str]]) -> None:
        numbers = set(self._declared)
        applied: dict[str, bool] = {}
        for stream in streams:
            padded = [*stream, "", "", ""]
            for index, word in enumerate(stream):
                if word not in words:
                    continue
                *factors, last = self._spellings.get(word, (word,))
                numbers.update(factors)
                if last in _FUNCTION_LETTERS and _POWER_OF_CALL.match(
                    "".join(padded[index + 1 : index + 12])
                ):
                    applied[last] = True
                elif padded[index + 1] in ("(", "["):
                    # Few people would bracket a lone number or letter in order to multiply by it.
                    looks_applied = padded[index + 3] in (")", ",") or padded[index + 1] == "["
                    applied[last] = applied.get(last, False) or looks_applied
                else:
                    numbers.add(last)
        for name, looks_applied in applied.items():
            if name in numbers:
                continue
            certain = name[0] in _FUNCTION_LETTERS or len(_letters(name)) > 1
            possible = looks_applied or name[0] in _PERHAPS_FUNCTION_LETTERS or len(name) > 1
            if certain or (possible and not self.settle(Doubt.CALL)):
                self.functions.add(name)


def _refuse_other_notation(text: Scanned, words: set[str], part: str) -> None:
    tokens = text.tokens
    for word in words.intersection(tokens) if any(len(word) > 1 for word in words) else ():
        if word.lower() in NO_VALUE or (word.lower() in PROSE and not word.isupper()):
            what = "is not a number" if word.lower() in NO_VALUE else "is not read in a formula"
            cause = f"`{word}` {what}; if it is a name, list it in `variables`"
            raise ReadError(cause, text.offset(tokens.index(word)), part)
    for word in words.intersection(tokens):
        if word.startswith("D_") and word[2:] in words:
            raise ReadError(
                f"derivatives are not read; if {word} is a number, list it in `variables`",
                text.offset(tokens.index(word)),
                part,
            )
    if any(word[0] == "d" for word in words) and "/" in tokens:
        spaced = " ".join(tokens)
        for found in _DERIVATIVE.finditer(spaced):
            if not words.isdisjoint(found[0].split()[:1]):
                cause = "derivatives are not read; if d is a number, list it in `variables`"
                raise ReadError(cause, text.offset(spaced.count(" ", 0, found.start())), part)


def _refuse_differentials(texts: Mapping[str, Scanned]) -> None:
    """A `d` that comes twice, and each time directly before a letter or a bracket, is no number."""
    found = []
    for part, text in texts.items():
        for index, (word, following) in enumerate(pairwise([*text.tokens, " "])):
            if re.fullmatch("d[a-z]", word) or (word == "d" and re.fullmatch("[a-z(]", following)):
                found.append((text, index, part))
            elif "d" in _letters(word):
                return
    if len(found) > 1:
        text, index, part = found[0]
        cause = "differentials are not read; if d is a number, list it in `variables`"
        raise ReadError(cause, text.offset(index), part)


def _labels(words: set[str], streams: list[list[str]]) -> list[str]:
    """Words that may be prose, units or operators: they only ever stand directly beside an operand."""
    labels = {w for w in words if len(w) > 1 and w.isalpha() and len(_letters(w)) > 1}
    labels |= {w for w in words if len(words) == 1 and _NOTATION.fullmatch(w)}
    labels = {
        word for word in labels if len(_letters(word)) == 1 or not words.issuperset(_letters(word))
    }
    if not labels:
        return []
    uses = Counter(token for stream in streams for token in stream)
    labels = {word for word in labels if uses[word] == 1 or word in UNITS or len(word) > 3}
    for stream in streams:
        for before, word, after in zip(["=", *stream], stream, [*stream[1:], "="], strict=False):
            beside = (
                before[-1].isalnum()
                or before == ")"
                or after[0].isalpha()
                or before + after == "()"
            )
            if not beside and word not in ("LHS", "RHS"):
                labels.discard(word)
    return sorted(labels)
