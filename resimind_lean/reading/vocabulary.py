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
from itertools import chain, pairwise

from resimind_lean.reading.lines import COMPARISONS, DERIVATIVE, MODULO, RELATIONS, ROUNDED
from resimind_lean.reading.scanning import ReadError, Scanned
from resimind_lean.reading.words import (
    APPLIED,
    CIRCULAR,
    CONDITIONS,
    CONSTANTS,
    FUNCTIONS,
    GREEK,
    NO_VALUE,
    PROSE,
    QUANTIFIERS,
    UNITS,
)

__all__ = ["FUNCTIONS", "Doubt", "Vocabulary", "inverse_marks", "raised_o"]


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
    IMAGINARY = "list i in `variables` if it is not the imaginary unit"
    BASE = "write ln(x) or log_10(x)"
    DEGREES = "write ° after every angle in degrees"
    ROUNDING = "round the last digit, or write ... after digits that are cut off"
    NATURAL = "write `n ∈ ℤ` with `n >= 0` or `n >= 1`"
    ARGUMENT = "put brackets round the function with its whole argument"
    BARS = "write abs(x) for the inner absolute value"
    MODULUS = "write `a ≡ b (mod m)` for a congruence, or `(b mod m)` for a remainder"
    REMAINDER = "add brackets to show what the remainder is taken of"
    SUMMANDS = "put brackets round what is differentiated"
    FACTORS = "put brackets round the product or the derivative with its whole body"
    COUNTING = "write binom(n, k) or nPr(n, k), or call the function f, g or h"
    ZEROS = "say what it is rounded to, as in `(to the nearest ten)`"
    SIDE = "put the rounded number last"
    COMPLEX = "say whether the unknown is real or complex, as in z ∈ ℝ or z ∈ ℂ"
    ROOTS = "write the root of a negative number with i"
    CROSSED = "write ∓ where the signs are opposite"
    TURNS = "say what kind of number multiplies π, as in n ∈ ℤ or n ∈ ℝ"
    BODY = "put brackets round the whole body of the sum or the product"
    POWER = "put brackets round the whole exponent"
    SQUARE = "write sin(x)^2 or sin(x^2)"
    CAPITALS = "write the constants as pi, e and i, or list the names in `variables`"
    BINARY = "write log_10(x) or log_2(x)"
    TURNED = "write log_b(x) for the base b"
    TRUNCATED = "write -(a mod m) for a remainder that has the sign of the dividend"


_FUNCTION_LETTERS = frozenset("fgh")
_PERHAPS_FUNCTION_LETTERS = frozenset("pqFGHPQ")
_LETTER = re.compile(r"[^\W\d_](?:_?[0-9]+|_[^\W\d_]$)?'*")
_GLUED_CALL = re.compile(
    rf"({'|'.join(sorted(FUNCTIONS - {'log2', 'log10', 'tg', 'ctg'}, reverse=True))})([0-9]*)"
    r"([xyzα-ω]?)"
)
_GLUED_RATIO = re.compile(rf"(cosec|{'|'.join(CIRCULAR)})([0-9]*)([xyzα-ωA-Z])")
_IMAGINARY_PART = re.compile("[a-dy]i|i[a-dxy]")
_CHOICE = re.compile(r"[CP](\d{1,9})")
_CAPITALS = {"PI": "pi", "Pi": "pi", "E": "e", "I": "i"}
_RAISED_THEN_OPERAND = re.compile(r"\^ (?:\d+|[({] \d+ [)}]) ([(\[{]|[^\W\d]\w*)")
_CONNECTING = CONDITIONS | {"or", "and", "not", "mod"}
_SCRIPTED = frozenset({"log_", "root_", "overline_"})
"""Functions that only a scanner writes, so that no declared name hides them."""
_SCOPED = frozenset({"∑", "∏", DERIVATIVE, MODULO, "mod"})
_OTHER_RELATIONS = (RELATIONS - COMPARISONS) | {MODULO, "mod", "|", "..."}
_COUNTING = {"C": "binom", "P": "nPr"}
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
    following = tokens[index + 1 : index + 7]
    marks = (
        3
        if following[1:3] == ["-", "1"]
        else 5
        if "".join(following[1:5]) in ("(-1)", "{-1}")
        else 0
    )
    return marks if tokens[index] in FUNCTIONS or following[marks : marks + 1] == ["("] else 0


def raised_o(tokens: list[str], index: int) -> int:
    """How many tokens follow the `^` at this index, if they make the `^o` of `30^o`."""
    if not index or tokens[index] != "^" or not tokens[index - 1][-1].isdigit():
        return 0
    return (
        1
        if tokens[index + 1 : index + 2] == ["o"]
        else 3 * (tokens[index + 1 : index + 4] == [*"{o}"])
    )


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
        self.functions = FUNCTIONS.difference(declared) if declared else FUNCTIONS
        self.constants = CONSTANTS.difference(declared)
        self.keywords = _CONNECTING.difference(declared) if declared else _CONNECTING
        self.declared = declared
        self.indices: set[str] = set()
        """The names that a sum, a product or a derivative has bound."""
        self.real: set[str] = set()
        """The names that the text has said to be real numbers or integers."""
        self.complex: set[str] = set()
        """The names that the row has said to be complex."""
        self.symbols: Collection[str] = ()
        """SymPy's symbols, whose own assumptions say what kind of number they are."""
        self.counting: dict[str, str] = {}
        """The meanings of `C` and `P`, if they count choices."""
        self._spellings: dict[str, tuple[str, ...]] = {}
        streams = [text.tokens for text in texts.values()]
        self.tokens = tokens = set(chain(*streams))
        self.has_factorials = "!" in tokens
        self.has_scopes = not _SCOPED.isdisjoint(tokens)
        words = {token for token in tokens if token[0].isalpha()}
        self.has_other_relations = not _OTHER_RELATIONS.isdisjoint(tokens) or ROUNDED in "".join(
            tokens
        )
        if not (APPLIED.isdisjoint(words) and _SCRIPTED.isdisjoint(words)):
            self._find_applied(words, streams)
        if "tg" in words and "t" in words and "g" in words:
            self.functions -= {"tg"}
        self.has_raised_o = "o" in words and "o" not in declared and _is_only_raised_o(streams)
        """Whether `o` stands for the degree sign."""
        words = words - self.functions - self.constants
        self.has_choices = _only_chooses(words, declared, streams) and not self.settle(
            Doubt.COUNTING
        )
        """Whether `5C2` and `5P2` count choices."""
        if self.has_choices:
            words = set()
        if not words.isdisjoint(_CAPITALS):
            words -= self._find_capitals(words.difference(declared), streams)
        if not self.keywords.isdisjoint(words):
            self.keywords |= QUANTIFIERS.difference(declared)
        words = words - self.keywords
        undeclared = words.difference(declared)
        for part, text in texts.items():
            _refuse_other_notation(text, undeclared, part)
        if "d" not in declared and any(word[0] == "d" for word in undeclared):
            _refuse_differentials(texts)
        has_long_words = len("".join(words)) > len(words)
        self.labels = _labels(undeclared, streams) if has_long_words else []
        """Names that may be units or operators, as in `12 cm` and `3x4`."""
        if not "".join(words).isascii():
            self._merge_greek(words)
        if has_long_words:
            self._split_words(words, streams)
            self._refuse_powers_of_functions(undeclared, texts)
        self._split_numbers(tokens, words)
        if "(" in tokens or "[" in tokens:
            self._find_functions(words, streams)
        self._factors = words.union(*self._spellings.values())
        self.has_calls = self.has_scopes or not (
            self.functions.isdisjoint(tokens)
            and self.functions.isdisjoint(self._factors)
            and tokens.isdisjoint("√∛∜")
        )
        """Whether an operand may be the argument of a function that has no bracket."""

    @property
    def has_natural_logs(self) -> bool:
        """Whether the row has `e`, `exp` or a derivative, beside which a bare `log` is `ln`."""
        cues = {"e", "exp", DERIVATIVE, "diff", "Derivative"}.difference(self.declared)
        return not (cues.isdisjoint(self.tokens) and cues.isdisjoint(self._factors))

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

    def _find_applied(self, words: set[str], streams: list[list[str]]) -> None:
        self.functions |= _SCRIPTED & words
        candidates = APPLIED.difference(self.declared)
        for stream in streams:
            for word, following in pairwise(stream):
                takes_letter = word in ("Re", "Im") and following[0].isalpha()
                if word in candidates and (following in ("(", "[", "{") or takes_letter):
                    self.functions |= {word}

    def _find_capitals(self, words: set[str], streams: list[list[str]]) -> set[str]:
        """Respells constants as programs write them, and returns those words. Angles have a real π."""
        found = words & {"PI", "Pi"}
        is_certain = found and not self.tokens.isdisjoint(CIRCULAR)
        if "E" in words and any(
            after == "^" and word == "E" and not exponent.isdigit()
            for stream in streams
            for word, after, exponent in zip(stream, stream[1:], stream[2:], strict=False)
        ):
            found, is_certain = words.intersection(_CAPITALS), False
        if not found or not (is_certain or self.settle(Doubt.CAPITALS)):
            return set()
        self._spellings |= {word: (_CAPITALS[word],) for word in found}
        return found

    def _refuse_powers_of_functions(self, words: set[str], texts: Mapping[str, Scanned]) -> None:
        """The word in `erf^2 x` is no factor, though it is no function that we know."""
        suspects = {
            word
            for word in words.difference(self._spellings, GREEK)
            if word in ("sh", "ch", "th")
            or (word[2:].isalpha() and word[1:].islower() and sorted(word) != list(word))
            if len(_letters(word)) == len(word)
        }
        for part, text in texts.items() if suspects else ():
            for index, word in enumerate(text.tokens):
                after = " ".join(text.tokens[index + 1 : index + 6]) if word in suspects else ""
                if (found := _RAISED_THEN_OPERAND.match(after)) and found[1] not in self.keywords:
                    cause = (
                        f"{word} is not a known function; write {word}(x)^n, or * after a factor"
                    )
                    raise ReadError(cause, text.offset(index), part)

    def _merge_greek(self, words: set[str]) -> None:
        """`θ` is `theta` in a chain that has both."""
        for word in [word for word in words if not word.isascii()]:
            name = unicodedata.name(word[0], "").rpartition(" ")[2].replace("LAMDA", "LAMBDA")
            if (
                spelled := (name.title() if word[0].isupper() else name.lower()) + word[1:]
            ) in words:
                self._spellings[word] = (spelled,)

    def _split_words(self, words: set[str], streams: list[list[str]]) -> None:
        long = {word for word in words if len(word) > 1 and word not in self.declared}
        for word in list(long):
            if glued := _GLUED_CALL.fullmatch(word):
                if glued[1] == "log" and glued[2] and glued[3]:
                    raise ReadError(
                        f"ambiguous: {word} may have a base; write log_2(x) or log(2*x)"
                    )
                self._spellings[word] = tuple(filter(None, glued.groups()))
                long.remove(word)
            elif not _GLUED_RATIO.sub("", word):
                self._spellings[word] = tuple(filter(None, chain(*_GLUED_RATIO.findall(word))))
                long.remove(word)
        long = {word for word in long if len(_letters(word)) > 1}
        if not long:
            return
        known = (words - long).union(self.declared)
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
            has_unit = "i" in known or (word[0] == "i" and word[1:] in known)
            if has_unit and _IMAGINARY_PART.fullmatch(word):
                known.update(letters)
            doubt = Doubt.LETTERS if len(letters) == 2 and not word.isupper() else Doubt.WORD
            if known.issuperset(letters) or self.settle(doubt):
                self._spellings[word] = letters

    def _split_numbers(self, tokens: set[str], words: set[str]) -> None:
        letters = words.union(self.declared, *self._spellings.values())
        if "e" not in letters and "E" not in letters:
            return
        for token in tokens:
            parts = _SCIENTIFIC.fullmatch(token)
            if parts and parts[2] in letters and parts[3] and not self.settle(Doubt.EXPONENT):
                self._spellings[token] = parts.groups()

    def _find_functions(self, words: set[str], streams: list[list[str]]) -> None:
        numbers = {*self.declared, "i"}
        applied: dict[str, bool] = {}
        for stream in streams:
            padded = [*stream, "", "", ""]
            for index, word in enumerate(stream):
                if word not in words:
                    continue
                *factors, last = self._spellings.get(word, (word,))
                numbers.update(factors)
                is_script = index and stream[index - 1] in ("log_", "root_", DERIVATIVE)
                if is_script or last.isdigit():
                    numbers.add(last)
                elif last in _FUNCTION_LETTERS and _POWER_OF_CALL.match(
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
                self.functions |= {name}
        for name in applied:
            if (
                name in _COUNTING
                and name in self.functions
                and _only_counts(name, streams)
                and not self.settle(Doubt.COUNTING)
            ):
                self.counting[name] = _COUNTING[name]


def _is_only_raised_o(streams: list[list[str]]) -> bool:
    return all(
        stream.count("o") == sum(bool(raised_o(stream, index)) for index in range(len(stream)))
        for stream in streams
    )


def _only_chooses(words: set[str], declared: Collection[str], streams: list[list[str]]) -> bool:
    """Whether every name is like the `C2` of `5C2`, and follows a numeral that is not smaller."""
    if not words or not all(map(_CHOICE.fullmatch, words)) or not words.isdisjoint(declared):
        return False
    return all(
        re.fullmatch("[1-9][0-9]{0,8}", before) and int(before) >= int(word[1:])
        for stream in streams
        for before, word in pairwise(["", *stream])
        if word in words
    )


def _only_counts(name: str, streams: list[list[str]]) -> bool:
    """Whether the function is only ever given two numerals, of which the first is not the smaller."""
    for stream in streams:
        for index in (index for index, token in enumerate(stream) if token == name):
            pair = re.fullmatch(
                r"\( (\d{1,9}) , (\d{1,9}) \)", " ".join(stream[index + 1 : index + 6])
            )
            if not pair or int(pair[1]) < int(pair[2]):
                return False
    return any(name in stream for stream in streams)


def _refuse_other_notation(text: Scanned, words: set[str], part: str) -> None:
    tokens = text.tokens
    for word in words.intersection(tokens) if any(len(word) > 1 for word in words) else ():
        if word.lower() in NO_VALUE or (word.lower() in PROSE and not word.isupper()):
            what = "is not a number" if word.lower() in NO_VALUE else "is not read in a formula"
            cause = f"`{word}` {what}; if it is a name, list it in `variables`"
            raise ReadError(cause, text.offset(tokens.index(word)), part)
    for word in words.intersection(tokens):
        if word in ("ℤ", "ℕ", "ℝ", "ℂ"):
            cause = f"{word} is read only in a claim such as n ∈ {word}"
            raise ReadError(cause, text.offset(tokens.index(word)), part)
        if word[0] == "Σ":
            cause = "a sum is read only with both its bounds; list a number Σ in `variables`"
            raise ReadError(cause, text.offset(tokens.index(word)), part)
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
                cause = "derivatives are read only as d/dx before a formula; if d is a number, list it in `variables`"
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
