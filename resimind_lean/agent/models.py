"""A language model as a proposer. Whatever it writes is only ever a proposal."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from textwrap import dedent

from resimind_lean.agent.protocols import ProposerError, Task

Complete = Callable[[str], str]
TACTICS = "Give Lean 4 tactics that prove the goal or bring it closer. Reply with one code block."

_LONGEST_REPLY = 100_000  # Characters. More is a model that ran away.
_ACTIONS_IN_A_REPLY = 6  # Each costs an attempt, and later readings are seldom meant.
# These keep a prompt short however long the search goes on.
_LONGEST_FEEDBACK = 1_500
_FEEDBACK_SHOWN = 4
_THINKING = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)
_FENCED = re.compile(r"```(?:[\w+-]*[ \t]*\n)?(.*?)(?:```|$)", re.DOTALL)
_BEFORE_TACTICS = re.compile(
    r"(?:.*?\b(?:theorem|lemma|example)\b.*?:=)?\s*by\b[ \t]*\n?", re.DOTALL
)


@dataclass
class ModelProposer:
    """Asks `complete` for actions, at the cost of one model call a round."""

    complete: Complete
    instruction: str = TACTICS
    context: str = ""
    """Text that every prompt starts with, such as the source of the statement."""
    read: Callable[[str], list[str]] | None = None
    """Finds the actions in a reply, if they are not tactics."""
    name: str = "model"
    model: str | None = None

    def __post_init__(self) -> None:
        self.model = self.model or str(getattr(self.complete, "model", "callback"))

    def propose(self, task: Task) -> Sequence[str]:
        """The actions in the model's reply. Raises `ProposerError` if it fails or has none."""
        within = getattr(self.complete, "within", None)
        try:
            reply = (within(task.seconds) if within else self.complete)(self.prompt(task))
        except ProposerError:
            raise
        except Exception as error:  # The callback is the user's, and may raise anything.
            raise ProposerError(f"{type(error).__name__}: {error}") from error
        if actions := (self.read or actions_in)(reply if isinstance(reply, str) else ""):
            return actions
        raise ProposerError("its reply was empty")

    def prompt(self, task: Task) -> str:
        """What the model is shown: the context, the accepted steps, the goal and the feedback."""
        parts = [self.instruction, self.context]
        if task.state.facts:
            parts.append("Accepted so far:\n" + "\n".join(fact.action for fact in task.state.facts))
        parts.append(f"Goal:\n{task.obligation.goal}")
        for verdict in task.feedback[-_FEEDBACK_SHOWN:]:
            if verdict.residual:
                new = verdict.residual.model_copy(update={"goals": ()})
                parts.append(
                    f"Already tried:\n{verdict.candidate.action}\n{new}"[:_LONGEST_FEEDBACK]
                )
        return "\n\n".join(filter(None, parts))


def actions_in(reply: str) -> list[str]:
    """What a fenced, chatty or malformed reply may have meant, likeliest first."""
    text = _THINKING.sub("", reply[:_LONGEST_REPLY].replace("\r\n", "\n"))
    if blocks := _FENCED.findall(text):
        found = [_bare(block) for block in reversed(blocks)]
        found += [block.partition("\n")[0] for block in found]
    else:
        found = [_bare(text), *re.findall(r"`([^`\n]+)`", text), *map(_bare, text.split("\n"))]
    return [action for action in dict.fromkeys(found) if action][:_ACTIONS_IN_A_REPLY]


def _bare(block: str) -> str:
    with suppress(ValueError, RecursionError, KeyError, TypeError):
        block = str(json.loads(block)["tactic"])
    opening = _BEFORE_TACTICS.match(block)
    return dedent(block[opening.end() :] if opening else block).strip()
