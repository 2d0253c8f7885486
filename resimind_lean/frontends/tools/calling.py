"""Calling a tool by its name."""

from pydantic import ValidationError

from resimind_lean.errors import InputError
from resimind_lean.frontends.tools import TOOLS
from resimind_lean.frontends.tools.base import Reply, Workbench, failure
from resimind_lean.reading.rows import Row


def call(bench: Workbench, name: object, arguments: object) -> Reply:
    """Returns the named tool's reply. An unknown name or wrong arguments give `invalid`."""
    if not isinstance(name, str) or name not in TOOLS:
        return failure(InputError(f"`tool` must be one of {', '.join(TOOLS)}"))
    try:
        tool = TOOLS[name].model_validate({} if arguments is None else arguments)
    except ValidationError as error:
        return failure(InputError.of(error, name))
    return tool.answer(bench)


def answer_line(bench: Workbench, row: Row) -> Reply:
    """Returns the reply to one line of `api`, with the line's `id` if it has one."""
    if row.problem:
        return failure(InputError(row.describe(row.problem, "")))
    reply = call(bench, row.fields.get("tool"), row.fields.get("arguments"))
    return reply | {"id": row.fields["id"]} if "id" in row.fields else reply
