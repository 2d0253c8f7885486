"""A place in a text's tokens, and the errors that point to it."""

from collections.abc import Callable, Iterator
from typing import NoReturn, TypeVar

from resimind_lean.reading.lines import ARROWS, BREAK, GAP
from resimind_lean.reading.scanning import NOT_UTF8, ReadError, Scanned
from resimind_lean.reading.vocabulary import Vocabulary

Built = TypeVar("Built")
CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|", "⟦": "⟧", "⌊": "⌋", "⌈": "⌉"}
"""`⟦` and `⟧` are bars of which LaTeX says whether they open or close."""
GROUPS = ("(", "[", "{")
_DEPTHS = dict.fromkeys("([{⟦⌊⌈", 1) | dict.fromkeys(")]}⟧⌋⌉", -1)
_SEPARATORS = ARROWS | {",", ";", GAP, BREAK}
_HINTS = {
    "\ufffd": "the text is not valid UTF-8; save the file as UTF-8",
    "\0": NOT_UTF8,
    ",": "unexpected ','; write decimals with a point, and `and` between claims",
    BREAK: "the line ends too early",
    GAP: "a wide space stands inside the formula; write * if its two sides multiply",
    "±": "± is read only in a relation",
    "...": "unexpected '...'; dots are read only after a decimal that is a whole side",
    "∞": "infinite sums and limits are not read",
}


class Cursor:
    """Steps through the tokens of one text."""

    def __init__(self, text: Scanned, vocabulary: Vocabulary) -> None:
        self.text = vocabulary.respell(text)
        self.tokens = self.text.tokens.copy()
        self.vocabulary = vocabulary
        self.index = 0

    def fail(self, cause: str, index: int | None = None) -> NoReturn:
        """Raises `ReadError` at the token with this index, by default the current one."""
        raise ReadError(cause, self.text.offset(self.index if index is None else index))

    def placed(self, index: int, build: Callable[[], Built]) -> Built:
        """Returns what `build` does, and points any `ReadError` of it at the token with this index."""
        try:
            return build()
        except ReadError as error:
            self.fail(error.cause, index)

    def unexpected(self, token: str, wanted: str) -> NoReturn:
        """Fails because the token is not what is `wanted` here."""
        if not token:
            self.fail(f"the formula ends where {wanted} should follow")
        shown = token.removeprefix("⊕")[:20]
        self.fail(_HINTS.get(token, f"unexpected {shown!r} where {wanted} should be"))

    def leftover(self) -> NoReturn:
        """Fails because the current token cannot follow a whole formula."""
        if self.peek() in CLOSERS.values():
            self.fail(f"{self.peek()!r} closes nothing")
        self.unexpected(self.peek(), "an operator")

    def expect(self, token: str, wanted: str) -> None:
        """Steps over the token, which must come next."""
        if self.peek() != token:
            self.unexpected(self.peek(), wanted)
        self.index += 1

    def peek(self, ahead: int = 0) -> str:
        """The token so far ahead, or an empty string after the last."""
        index = self.index + ahead
        return self.tokens[index] if index < len(self.tokens) else ""

    def outside_brackets(self, start: int) -> Iterator[tuple[int, str]]:
        """The tokens from `start` to the end of their own bracket, without those in inner ones."""
        depth = 0
        for index in range(start, len(self.tokens)):
            token = self.tokens[index]
            depth += _DEPTHS.get(token, 0)
            if depth < 0:
                return
            if not depth:
                yield index, token

    def rest_of_formula(self) -> Iterator[tuple[int, str]]:
        """The tokens outside brackets, from here to the next comma, connective or arrow."""
        for index, token in self.outside_brackets(self.index):
            if token in _SEPARATORS or (token in self.vocabulary.keywords and token != "mod"):
                return
            yield index, token
