"""Goals as data, and what is left of a proof."""

from pydantic import Field

from resimind_lean.lean.messages import Message, Record, Reply
from resimind_lean.terms.term import Claim, Term


class Hypothesis(Record):
    name: str
    type: str
    value: str | None = None
    is_proof: bool


class Algebra(Record):
    """A goal that is a relation over `Rat`, with those of its hypotheses that are too."""

    goal: Claim
    hyps: tuple[Claim, ...]
    whole: bool
    """Whether that is all there is to the goal, so that a counterexample refutes it."""


class Features(Record):
    """Hashes, from `Features.lean`. For a definition, `left` is itself and `right` is its body."""

    left: tuple[int, ...] = ()
    right: tuple[int, ...] = ()
    given: tuple[int, ...] = ()
    words: tuple[int, ...] = ()
    """The words in the names of its constants."""
    name: tuple[int, ...] = ()
    """The words in its own name."""


class Goal(Record):
    case: str | None
    hypotheses: tuple[Hypothesis, ...]
    target: str
    is_proposition: bool
    constants: tuple[str, ...]
    own_definitions: tuple[str, ...]
    """Those of the constants that the source defines and does not import."""
    text: str
    algebra: Algebra | None = Field(exclude=True, repr=False)
    pattern: Term = Field(exclude=True, repr=False)
    canonical: str = Field(exclude=True, repr=False)
    """Equal for goals that differ only in their variables' names."""


class Described(Reply):
    goals: tuple[Goal, ...] = ()


class Featured(Reply):
    features: Features = Features()


class Scope(Reply):
    """What a goal can use."""

    modules: tuple[str, ...] = ()
    own: tuple[str, ...] = ()
    """The names that its own source has declared so far."""


class Residual(Record):
    """What is left unproved, and why."""

    goals: tuple[str, ...]
    reason: str
    messages: tuple[Message, ...] = ()
    difference: str | None = None
    """For an equation of numbers: the left side less the right."""
    counterexample: dict[str, str] | None = None

    def __str__(self) -> str:
        lines = [self.reason, *(str(m) for m in self.messages if m.text != self.reason)]
        lines += (goal for goal in self.goals if goal not in self.reason)
        if self.difference:
            lines.append(f"left side - right side = {self.difference}")
        if self.counterexample:
            lines.append(
                "false at " + ", ".join(f"{x} = {v}" for x, v in self.counterexample.items())
            )
        return "\n".join(lines)
