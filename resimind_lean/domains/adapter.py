"""What a domain adapter is made of. See docs/domains.md for a whole example."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from pydantic import AfterValidator, ConfigDict, PlainSerializer, PlainValidator, WithJsonSchema

from resimind_lean.errors import InputError
from resimind_lean.kernel.theorem import Theorem
from resimind_lean.lean.protocol import Certify, Record
from resimind_lean.lean.scheduler import Pool
from resimind_lean.reading.draft import read_claims
from resimind_lean.reading.vocabulary import FUNCTIONS
from resimind_lean.terms.term import Claim

if TYPE_CHECKING:
    from resimind_lean.kernel.environments import Repl
    from resimind_lean.memory.library import Library

_NUMBER = re.compile(r"[+-]?(?:\d+/0*[1-9]\d*|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?)")
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*|(?<=\d)(?![eE][+-]?\d)[^\W\d]\w*")
_LONGEST_NUMBER = 4000  # Digits. Python's `int` refuses more than 4,300.


def exact(value: object) -> Fraction:
    """Returns the number that a value prints as. Raises `ValueError` if it is none, or too long."""
    too_long = (
        isinstance(value, Fraction)
        and max(map(abs, value.as_integer_ratio())) >> 3 * _LONGEST_NUMBER
    )
    if too_long or len(text := str(value).strip().replace("−", "-")) > _LONGEST_NUMBER:
        raise ValueError(f"a number may have {_LONGEST_NUMBER:,} digits")
    if not _NUMBER.fullmatch(text):
        raise ValueError(
            'it must be a number such as 3, 0.25 or "3/4", with a point and no other separator'
        )
    return Fraction(text)


def _above_zero(value: Fraction) -> Fraction:
    if value <= 0:
        raise ValueError("it must be above zero")
    return value


Number = Annotated[
    Fraction,
    PlainValidator(exact),
    PlainSerializer(str, when_used="json"),
    WithJsonSchema({"type": "string", "description": "A whole number, a decimal or a fraction."}),
]
Positive = Annotated[Number, AfterValidator(_above_zero)]


class Data(Record):
    """The base of problems and answers.

    It refuses unknown fields, since leaving out a misspelt one could change the answer.
    """

    model_config = ConfigDict(extra="forbid")


class Within(Data):
    """The answer about a limit."""

    within: bool


def relations(text: str, place: str = "") -> Sequence[Claim]:
    """Returns the claims in a text, taking every word for one name.

    Raises `ValueError`, with `place` before the cause, so that pydantic can add the field.
    """
    try:
        names = sorted(set(_NAME.findall(text)) - {*FUNCTIONS, "or", "and"})
        claims, given = read_claims({"text": text, "variables": names})
    except InputError as error:
        raise ValueError(f"{place}{str(error).removeprefix('text, ')}") from None
    if given:
        raise ValueError(f"{place}it cannot have hypotheses of its own")
    return claims


class Must(NamedTuple):
    """A claim that the kernel has to settle before an answer is accepted."""

    name: str
    """What the claim is about, in words that a rejection can quote."""
    goal: Claim
    hyps: Sequence[Claim] = ()
    verdict: Literal["proved", "refuted", "vacuous"] = "proved"


class Missing(NamedTuple):
    """Evidence that is not there. It leaves the question open."""

    what: str


Answer = TypeVar("Answer", bound=Data)
Answers = Mapping[str, Any]
"""The accepted answers, by the ids of their questions."""


@dataclass(frozen=True)
class Question(Generic[Answer]):
    """One thing to find out. An answer has the type `form`, and stands if its `musts` do."""

    id: str
    text: str
    form: type[Answer]
    musts: Callable[[Answer], Iterable[Must | Missing]]
    """Gives the claims behind an answer. Raising `ValueError` rejects the answer."""
    search: Callable[[], Iterable[Answer]]
    """Proposes answers. They are checked like those of any other proposer."""


@dataclass(frozen=True)
class Context:
    """What an adapter may use besides its problem: files, tools, a library and a time limit."""

    folder: Path = Path()
    """Where the problem's file is."""
    tools: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    library: "Library | None" = None
    seconds: float = 60


class Adapter(Data):
    """The base of a kind of problem. A subclass declares the problem's data as its fields."""

    caveat: ClassVar[str | None] = None

    def questions(self, answers: Answers, context: Context) -> Iterator[Question[Any] | Missing]:
        """Yields the questions in turn, and a `Missing` for any evidence that is lacking.

        Each is settled before the next is asked for, so by then `answers` has those that were
        accepted.
        """
        raise NotImplementedError

    def report(self, answers: Answers) -> dict[str, Any]:
        """Returns the result to show, made from the answers accepted so far."""
        return {name: answer.model_dump(exclude_none=True) for name, answer in answers.items()}

    def drawing(self, answers: Answers) -> str | None:
        """Returns a picture of the answers as SVG, or None if there is nothing to draw."""
        return None

    def remember(
        self, theorems: Mapping[str, Theorem[Certify]], context: Context, pool: Pool, repl: "Repl"
    ) -> list[str]:
        """Stores the theorems in the context's library, and gives their records' ids."""
        from resimind_lean.memory.admission import certified

        assert context.library
        origin = type(self).__name__.lower()
        lemmas = [
            certified(each, pool, {"domain": origin, "about": name})
            for name, each in theorems.items()
        ]
        return [lemma.id for lemma in context.library.admit(lemmas)]
