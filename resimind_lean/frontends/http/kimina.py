"""Kimina Lean Server's protocol, so that its client works unchanged."""

from collections.abc import Sequence
from functools import partial
from time import monotonic
from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from resimind_lean.errors import ResiMindError
from resimind_lean.frontends.community import filled, span_json
from resimind_lean.frontends.http.queue import Queue
from resimind_lean.kernel.environments import Environment
from resimind_lean.lean.protocol import Message
from resimind_lean.lean.scheduler import Role
from resimind_lean.lean.window import in_order
from resimind_lean.session import Session

_MOST_SNIPPETS = 10_000
_WARNING, _OLD_WARNING = "declaration uses `sorry`", "declaration uses 'sorry'"


class Snippet(BaseModel):
    """One piece of Lean source for `/api/check`."""

    id: str
    code: str


class Snippets(BaseModel):
    """The body of `/api/check`."""

    snippets: list[Snippet] = Field(max_length=_MOST_SNIPPETS)
    timeout: float = Field(30, ge=0, description="Seconds for each, up to the server's --timeout.")
    infotree: None = Field(None, description="Info trees are not supported.")


class Code(BaseModel):
    """One piece of Lean source for `/verify`, in either `proof` or `code`."""

    custom_id: str | int
    proof: str | None = None
    code: str | None = None


class Codes(BaseModel):
    """The body of `/verify`."""

    codes: list[Code] = Field(max_length=_MOST_SNIPPETS)
    timeout: float = Field(300, ge=0)
    infotree_type: None = None


def _messages(result: Environment) -> list[Message]:
    """Lean's own, and whatever more the clients need in order to see a gap.

    They call a reply valid if it has no error and, for one, no `sorries`; for the other, no warning
    in the words of an older Lean.
    """
    messages = [
        each.model_copy(update={"text": _OLD_WARNING}) if each.text == _WARNING else each
        for each in result.messages
    ]
    if result.sorries and not any(
        m.severity == "warning" and m.text == _OLD_WARNING for m in messages
    ):
        start = result.sorries[0].site.start
        messages.append(Message(severity="warning", start=start, text=_OLD_WARNING))
    excused = {"sorryAx"} if result.sorries or result.errors else set()
    for command in result.commands:
        if command.hides_errors:
            text = "`#guard_msgs` may hide an error in this declaration"
            messages.append(Message(severity="error", start=command.start, text=text))
        if gaps := sorted(set(command.forbidden) - excused):
            text = f"{command.constants[0]} rests on {', '.join(gaps)}"
            messages.append(Message(severity="error", start=command.start, text=text))
    return messages


def _response(result: Environment) -> dict[str, Any]:
    sorries = [span_json(hole) | {"goal": "\n".join(hole.state.texts)} for hole in result.sorries]
    return {"env": 0} | filled(_messages(result), sorries=sorries)


def router(session: Session, queue: Queue) -> APIRouter:
    """Returns the routes `/api/check` and `/verify`, which run their source as untrusted."""
    routes, settings = APIRouter(tags=["Kimina"]), session.pool.settings

    async def run_all(
        request: Request, sources: Sequence[str | None], timeout: float
    ) -> list[dict[str, Any]]:
        def run(source: str | None) -> dict[str, Any]:
            if source is None:
                return {"time": 0, "error": "it has neither `proof` nor `code`"}
            start = monotonic()
            try:
                seconds = min(timeout or settings.timeout, settings.timeout)
                response = _response(session.run_untrusted(source, timeout=seconds))
            except ResiMindError as error:
                return {"time": monotonic() - start, "error": str(error)}
            return {"time": monotonic() - start, "response": response}

        started = (session.scheduler[Role.SNIPPETS].run(partial(run, each)) for each in sources)
        return await queue.run(request, lambda: list(in_order(started, 2 * settings.jobs)))

    @routes.post("/api/check")
    async def check(body: Snippets, request: Request) -> dict[str, Any]:
        results = await run_all(request, [each.code for each in body.snippets], body.timeout)
        pairs = zip(body.snippets, results, strict=True)
        return {"results": [{"id": each.id} | result for each, result in pairs]}

    @routes.post("/verify")
    async def verify(body: Codes, request: Request) -> dict[str, Any]:
        sources = [each.code if each.proof is None else each.proof for each in body.codes]
        results = await run_all(request, sources, body.timeout)
        for code, result in zip(body.codes, results, strict=True):
            result.get("response", {})["time"] = result.pop("time")
            result |= {"custom_id": str(code.custom_id), "error": result.get("error")}
        return {"results": results}

    return routes
