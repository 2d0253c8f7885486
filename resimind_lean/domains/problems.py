"""The adapters by name, and problems from files."""

import json
import os
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from resimind_lean.domains.adapter import Adapter
from resimind_lean.errors import InputError
from resimind_lean.reading.fields import refuse_vouching
from resimind_lean.reading.files import read_source

DOMAINS = ("optimization", "bridge", "bar", "linear", "refund", "planning", "choice")
EXAMPLES = Path(__file__).with_name("examples")


def adapter_named(name: str) -> type[Adapter]:
    """Returns the built-in adapter with that name. Raises `InputError` if there is none."""
    name = name.lower().replace("optimisation", "optimization")
    if name not in DOMAINS:
        raise InputError(f"there is no domain {name!r}; choose from {', '.join(DOMAINS)}")
    adapter: type[Adapter] = getattr(import_module(f"{__package__}.{name}"), name.title())
    return adapter


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        names = [name for name, _ in pairs]
        raise ValueError(f"`{max(names, key=names.count)}` is given twice")
    return fields


def read_data(path: Path) -> dict[str, Any]:
    """Returns the object in a JSON or TOML file, with exact decimals, or raises `InputError`."""
    text = read_source(path)
    try:
        if path.suffix.lower() == ".json" or text.lstrip().startswith("{"):
            fields = json.loads(text, parse_float=Decimal, object_pairs_hook=_once_each)
        else:
            fields = tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON or TOML: {error}") from None
    if not isinstance(fields, dict):
        raise InputError(f"{path} must hold one object")
    return fields


def read_problem(
    domain: str | type[Adapter], problem: Mapping[str, Any] | str | os.PathLike[str]
) -> tuple[Adapter, dict[str, Any] | None, Path]:
    """Reads a problem from a mapping or a file. Raises `InputError` if it does not fit the domain.

    Returns the problem, the answers that its `proposal` asks to have judged, and its folder.
    """
    adapter = adapter_named(domain) if isinstance(domain, str) else domain
    path = Path("the problem" if isinstance(problem, Mapping) else problem)
    fields = problem if isinstance(problem, Mapping) else read_data(path)
    refuse_vouching(fields)
    proposal = fields.get("proposal")
    if not isinstance(proposal, dict | None):
        raise InputError(f"{path}: proposal: it must give an answer for each question by name")
    data = {name: value for name, value in fields.items() if name != "proposal"}
    try:
        return adapter.model_validate(data), proposal, path.parent
    except ValidationError as error:
        raise InputError.of(error, str(path)) from None
