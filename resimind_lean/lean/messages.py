"""What goes to the worker and back, one JSON object a line. No I/O here.

`ResiMind/Tactic/Decode.lean` is the other end of the certificates.
"""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, SkipValidation

from resimind_lean.terms.term import Claim, Term


class Record(BaseModel):
    # Schemas are built on first use, since a command needs few of them and start-up counts.
    model_config = ConfigDict(frozen=True, defer_build=True)


class Request(Record):
    def encode(self) -> bytes:
        return self.__pydantic_serializer__.to_json(self, exclude_none=True)


class Certify(Request):
    """`hyps → goal` with its proof, or with the `point` that refutes it."""

    op: Literal["certify"] = "certify"
    goal: SkipValidation[Claim]
    hyps: SkipValidation[tuple[Claim, ...]] = ()
    proof: Any = None
    congruences: Any = None
    point: SkipValidation[dict[str, Term] | None] = None


class Certified(Record):
    accepted: bool = False
    error: str | None = None
    kernel_nanos: int = 0
