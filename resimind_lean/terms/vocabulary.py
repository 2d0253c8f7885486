"""What the words of one chain mean: a name, a product of letters, or a function.

`xy` is a product if the chain also uses `x` and `y` alone, and `x(x + 1)` because `x` is also used
as a number. Where the chain gives no such evidence, the doubt is recorded, so that the caller can
read the chain the other way too.
"""

import re
from collections.abc import Collection, Iterable
from enum import Enum
from functools import lru_cache
from itertools import pairwise

from resimind_lean.terms.scanning import Scanned


class Doubt(Enum):
    """A choice between two ordinary readings. The value tells the author how to settle it."""

    DIVISION = "add brackets to show what the divisor is"
    LETTERS = "write * between letters that multiply, or list the names in `variables`"
    WORD = "write * between letters that multiply, or list whole words in `variables`"
    CALL = "write * before the bracket, or call the function f, g or h"
    EXPONENT = "write * before the letter e, or write the number out"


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


@lru_cache(maxsize=4096)
def _letters(word: str) -> tuple[str, ...]:
    """The factors that `word` could be a product of, or just itself."""
    letters = _LETTER.findall(word)
    if "".join(letters) != word or word.rstrip("0123456789'") in GREEK:
        return (word,)
    return tuple(letters)


def inverse_marks(tokens: list[str], index: int) -> int:
    """How many tokens after a name make it an inverse, as in `f^-1(x)`."""
    if tokens[index + 1 : index + 2] != ["^"]:
        return 0
    following = "".join(tokens[index + 1 : index + 7])
    return 3 if following.startswith("^-1(") else 5 if following in ("^(-1)(", "^{-1}(") else 0


class Vocabulary:
    def __init__(
        self, texts: Iterable[Scanned], declared: Collection[str], flipped: Collection[Doubt]
    ) -> None:
        self.flipped = flipped
        self.doubts: set[Doubt] = set()
        self.functions = set(FUNCTIONS).difference(declared)
        self.constants = CONSTANTS.difference(declared)
        self.keywords = {"or", "and"}.difference(declared)
        self._declared = declared
        self._spellings: dict[str, tuple[str, ...]] = {}
        streams = [text.tokens for text in texts]
        tokens = set().union(*streams)
        words = {token for token in tokens if token[0].isalpha()} - self.functions - self.constants
        self.functions.update(
            word for word in words if word.startswith(("log_", "root_")) or word == "binom"
        )
        words -= self.keywords | self.functions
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
                if word in long and before[0].isdigit() and len(_letters(word)) <= 3:
                    known.update(_letters(word))
        for word in long:
            letters = _letters(word)
            doubt = Doubt.LETTERS if len(letters) == 2 else Doubt.WORD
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
                if last in _FUNCTION_LETTERS and inverse_marks(stream, index):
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
