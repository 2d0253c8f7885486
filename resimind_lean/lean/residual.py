"""What is left of a proof, as data for whoever proposes the next step."""

from resimind_lean.lean.protocol import Message, Record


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
