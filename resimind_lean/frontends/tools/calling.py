"""Calling a tool by its name."""

from threading import Event

from pydantic import ValidationError

from resimind_lean.chains.rows import Row
from resimind_lean.errors import InputError
from resimind_lean.frontends.tools import TOOLS
from resimind_lean.frontends.tools.base import Reply, Workbench, failure
from resimind_lean.lean.cancelling import NEVER


def call(bench: Workbench, name: object, arguments: object, cancel: Event = NEVER) -> Reply:
    if not isinstance(name, str) or name not in TOOLS:
        return failure(InputError(f"`tool` must be one of {', '.join(TOOLS)}"))
    try:
        tool = TOOLS[name].model_validate({} if arguments is None else arguments)
    except ValidationError as error:
        return failure(InputError.of(error, name))
    return tool.answer(bench, cancel)


def answer_line(bench: Workbench, row: Row) -> Reply:
    """One line of `api`. Its `id`, if it has one, comes back."""
    if row.problem:
        return failure(InputError(row.describe(row.problem, "")))
    reply = call(bench, row.fields.get("tool"), row.fields.get("arguments"))
    return reply | {"id": row.fields["id"]} if "id" in row.fields else reply
