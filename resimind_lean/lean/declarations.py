"""What the worker reports about elaborated commands."""

from resimind_lean.lean.goals import Features, Goal
from resimind_lean.lean.messages import Message, Position, Record, Reply, Site


class Declared(Record):
    name: str
    start: Position
    name_at: Position
    is_proof: bool
    statement: str
    goal: Goal
    features: Features
    idle: tuple[str, ...]
    """The hypotheses that the proof never mentions."""
    axioms: tuple[str, ...]
    forbidden: tuple[str, ...]
    """The axioms outside the allow-list that it rests on."""


class Command(Record):
    kind: str
    is_example: bool
    start: Position
    end: Position
    constants: tuple[str, ...]
    uses: tuple[str, ...]
    """The constants in its terms that are neither its own nor imported."""
    cites: tuple[str, ...]
    """The imported ones."""
    forbidden: tuple[str, ...]

    def covers(self, position: Position) -> bool:
        return self.start.line <= position.line <= self.end.line


class Elaborated(Reply):
    import_error: str | None = None
    refused: bool = False
    messages: tuple[Message, ...] = ()
    sites: tuple[Site, ...] = ()
    declared: tuple[Declared, ...] = ()
    commands: tuple[Command, ...] = ()
