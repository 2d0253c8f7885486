"""What the tools share: the session, the open goals, and the form of a reply."""

import secrets
import threading
from functools import cached_property
from tempfile import TemporaryDirectory
from typing import Annotated, Any, ClassVar

from cachetools import LRUCache
from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_json

from resimind_lean.errors import InputError, ResiMindError
from resimind_lean.kernel.states import ProofState
from resimind_lean.memory.library import Library
from resimind_lean.session import Session

Reply = dict[str, Any]
Limit = Annotated[int, Field(ge=1, le=1000, description="Most records to give.")]
Offset = Annotated[int, Field(ge=0, le=10**9, description="Records to skip.")]
LONGEST_REPLY = 12_000  # Bytes of JSON, so that one reply cannot fill a model's context.
_STATES_KEPT = 2_000  # Each holds memory in Lean, and clients never say that they are done.


class Workbench:
    """What the tools of one server share: its session and its open goals."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._states: LRUCache[str, ProofState] = LRUCache(_STATES_KEPT)
        self._lock = threading.Lock()

    @property
    def library(self) -> Library:
        """The session's library. Raises `InputError` if it has none."""
        if not self.session.library:
            raise InputError("no library is open; start with --library DIR")
        return self.session.library

    @cached_property
    def learner(self) -> Session:
        """The session in which rules are learned. With no library, they end with the process."""
        if self.session.library:
            return self.session
        self._scratch = TemporaryDirectory()
        return self.session.with_library(Library(self._scratch.name))

    def keep(self, state: ProofState) -> str:
        """Keeps the state, and returns the name by which a client can ask for it."""
        name = secrets.token_urlsafe(9)  # One client cannot guess another's.
        with self._lock:
            self._states[name] = state
        return name

    def state(self, name: str) -> ProofState:
        """Returns the state with that name. Raises `InputError` if it is not kept."""
        with self._lock:
            if name not in self._states:
                raise InputError(
                    f"no such state; the last {_STATES_KEPT:,} are kept, so open the goal again"
                )
            return self._states[name]


class Tool(BaseModel):
    """The base of the tools.

    A subclass's fields are its arguments, and clients read its docstring.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")
    withdraws: ClassVar[bool] = False

    full: bool = Field(False, description="Do not shorten the reply.")

    def run(self, bench: Workbench) -> Reply:
        """Does the work and returns the whole reply. It may raise any `ResiMindError`."""
        raise NotImplementedError

    def answer(self, bench: Workbench) -> Reply:
        """Returns the reply to send: an error as a status, and cut to fit unless `full` is set."""
        try:
            reply = self.run(bench)
        except ResiMindError as error:
            reply = failure(error)
        return reply if self.full else shortened(reply)


def failure(error: ResiMindError) -> Reply:
    """Returns the reply for an error: `invalid` if the input is at fault, and else `unknown`."""
    status = "invalid" if isinstance(error, InputError) else "unknown"
    return {"status": status, "error": str(error)}


def fields_of(record: BaseModel, *omitted: str) -> Reply:
    """Returns the record as JSON data, without the omitted fields and those at their defaults."""
    return record.model_dump(mode="json", exclude=set(omitted), exclude_defaults=True)


def shortened(reply: Reply) -> Reply:
    """Returns the reply with long texts and lists cut until it fits, marked as `truncated`."""
    room, short = LONGEST_REPLY, reply
    while len(to_json(short)) > LONGEST_REPLY and room > 20:
        room //= 2
        short = _cut(reply, room) | {"truncated": "it was cut to fit; `full: true` gives all of it"}
    return short


def _cut(value: Any, room: int) -> Any:
    items = max(room // 100, 8)
    if isinstance(value, str) and len(value) > max(room, 80):
        return f"{value[: max(room, 80)]}… [{len(value):,} characters in all]"
    if isinstance(value, list | tuple):
        return [_cut(item, room) for item in value[: max(room // 100, 1)]]
    if isinstance(value, dict):
        return {key: _cut(item, room) for key, item in list(value.items())[: 2 * items]}
    return value
