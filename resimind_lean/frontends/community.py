"""The JSON protocol of leanprover-community/repl, so that its clients work with our worker."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from cachetools import LRUCache
from pydantic import Field, ValidationError

from resimind_lean.errors import InputError, ResiMindError
from resimind_lean.kernel.states import Hole, ProofState
from resimind_lean.lean.handles import Handle
from resimind_lean.lean.protocol import Message, Position, Record
from resimind_lean.reading.files import read_source
from resimind_lean.session import Session

# The protocol never says that a state is done with. Older ones are freed, and replayed if wanted.
_KEPT_IN_LEAN = 512
_NOWHERE = Position(line=0, column=0)
_STATUSES = {
    "accepted": "Completed",
    "open": "Incomplete: open goals remain",
    "sorry": "Incomplete: contains sorry",
    "metavariables": "Incomplete: contains metavariable(s)",
    "several_roots": "Not verified: more than one initial goal",
    "refused": "Error: kernel type check failed: {}",
    "axioms": "Error: the proof rests on axioms outside the allowed three: {}",
}


class _Query(Record):
    cmd: str | None = None
    path: Path | None = None
    env: int | None = None
    tactic: str | None = None
    state: int | None = Field(None, alias="proofState")
    all_tactics: bool | None = Field(None, alias="allTactics")
    root_goals: bool | None = Field(None, alias="rootGoals")


def queries(lines: Iterable[str]) -> Iterator[str]:
    """Yields the queries, each ended by a blank line.

    Line breaks inside one are dropped, even within a string, as the community REPL drops them.
    """
    parts: list[str] = []
    for line in lines:
        if line.strip():
            parts.append(line.rstrip())
        elif parts:
            yield "".join(parts)
            parts = []
    if parts:
        yield "".join(parts)


class CommunityRepl:
    """One client's conversation, with its numbered environments and proof states."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._environments: list[Handle] = []
        self._states: list[ProofState] = []
        self._recent: LRUCache[Handle, None] = LRUCache(_KEPT_IN_LEAN)

    def answer(self, text: str) -> dict[str, Any]:
        """Returns the reply to one query. An error becomes a reply with only a `message`."""
        try:
            fields = json.loads(text, strict=False)
            query = _Query.model_validate(fields)
            if fields.get("infotree") or any("pickle" in name for name in fields):
                return {"message": "Pickling and info trees are not supported."}
            if query.tactic is not None and query.state is not None:
                return self._tactic(query.tactic, query.state)
            return self._command(query)
        except ValidationError as error:
            problem = error.errors()[0]
            return {
                "message": f"Could not parse as a valid JSON command:\n{problem['loc']}: {problem['msg']}"
            }
        except (ValueError, RecursionError) as error:
            return {"message": f"Could not parse JSON:\n{error}"}
        except ResiMindError as error:
            return {"message": str(error)}

    def _command(self, query: _Query) -> dict[str, Any]:
        if query.env is not None and not 0 <= query.env < len(self._environments):
            raise InputError("Unknown environment.")
        source = query.cmd
        if source is None and query.path:
            source = read_source(query.path)
        if source is None:
            raise InputError(
                "Could not parse as a valid JSON command:\nit has no cmd, path or tactic"
            )
        parent = None if query.env is None else self._used(self._environments[query.env])
        result = self._session.repl.run(
            source,
            parent,
            trees=True,
            root_goals=bool(query.root_goals),
            steps=bool(query.all_tactics),
        )
        self._environments.append(self._used(result.handle))
        sorries = [
            self._sorry(hole) | span_json(hole) for hole in result.holes if hole.site.kind != "step"
        ]
        tactics = [self._step(hole) for hole in result.holes if hole.site.kind == "step"]
        return {"env": len(self._environments) - 1} | filled(
            result.messages, sorries=sorries, tactics=tactics
        )

    def _tactic(self, tactic: str, number: int) -> dict[str, Any]:
        if not 0 <= number < len(self._states):
            raise InputError("Unknown proof state.")
        self._used(self._states[number].handle)
        (step,) = self._states[number].try_each([tactic], allow_code=True, recover=True)
        if not step.state:
            start = step.messages[0].start if step.reply.status == "syntax" else None
            place = f"<input>:{start.line}:{start.column}: " if start else ""
            return {"message": f"Lean error:\n{place}{step.reason}"}
        # That REPL gives no positions in tactic mode.
        messages = [
            m.model_copy(update={"start": _NOWHERE, "end": _NOWHERE}) for m in step.messages
        ]
        sorries = [self._sorry(hole) for hole in step.holes]
        return {
            "proofState": self._number(step.state),
            "goals": step.state.texts,
            "proofStatus": _STATUSES[step.reply.status].format(step.reply.detail),
        } | filled(messages, sorries=sorries, traces=step.reply.traces)

    def _sorry(self, hole: Hole) -> dict[str, Any]:
        return {"proofState": self._number(hole.state), "goal": "\n".join(hole.state.texts)}

    def _step(self, hole: Hole) -> dict[str, Any]:
        return span_json(hole) | {
            "proofState": self._number(hole.state),
            "goals": "\n".join(hole.state.texts) or "no goals",
            "tactic": hole.site.tactic,
            "usedConstants": hole.site.constants,
        }

    def _number(self, state: ProofState) -> int:
        self._used(state.handle)
        self._states.append(state)
        return len(self._states) - 1

    def _used(self, handle: Handle) -> Handle:
        if handle not in self._recent and len(self._recent) == _KEPT_IN_LEAN:
            self._recent.popitem()[0].release()
        self._recent[handle] = None
        return handle


def span_json(hole: Hole) -> dict[str, Any]:
    """Returns where the hole starts and ends, under the protocol's names."""
    return {"pos": dict(hole.site.start), "endPos": dict(hole.site.end)}


def filled(messages: Sequence[Message], **lists: Sequence[object]) -> dict[str, Any]:
    """Returns the messages and the other lists as the protocol has them: only if not empty."""
    spelt = [
        {
            "severity": m.severity,
            "pos": dict(m.start),
            "endPos": m.end and dict(m.end),
            "data": m.text,
        }
        for m in messages
    ]
    return {name: items for name, items in {"messages": spelt, **lists}.items() if items}
