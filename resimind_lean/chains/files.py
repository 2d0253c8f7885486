"""Rows from files, one at a time, so that a file of any length takes constant memory."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from resimind_lean.chains.rows import Row
from resimind_lean.errors import InputError
from resimind_lean.terms.limits import MAX_CHARACTERS
from resimind_lean.terms.scanning import ReadError

_RELATION = r"[=<>≠≤≥⩽⩾＝⇒⟹→⇔⟺↔]|!=|->"
_OPENS_WITH_RELATION = re.compile(rf"\s*(?:{_RELATION})")
_HAS_RELATION = re.compile(_RELATION)
_OPENS_WITH_OPERATOR = re.compile(r"\s*[-+−*×·/^)\]]")
_ENDS_UNFINISHED = re.compile(r"[-+−*×·/^=<>≠≤≥⇒⇔(\[]\s*$")
_JSON_OBJECT = re.compile(r'\s*\{\s*["}]')
_COMMENT = re.compile(r"^\s*(?://|%|-- ).*|#.*")
_LONGEST_LINE = 4 * MAX_CHARACTERS


def open_text(path: Path | int) -> TextIO:
    try:
        return open(path, encoding="utf-8-sig", errors="replace", closefd=isinstance(path, Path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_file(path: Path) -> Iterator[Row]:
    with open_text(path) as stream:
        yield from read_stream(stream, str(path))


def read_stream(stream: TextIO, source: str) -> Iterator[Row]:
    suffix = Path(source).suffix.lower()
    if suffix == ".json":
        return _json_document(stream.read(), source)
    return read_lines(_bounded_lines(stream), source, json_only=suffix in (".jsonl", ".ndjson"))


def _bounded_lines(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(_LONGEST_LINE):
        yield line
        while len(line) == _LONGEST_LINE and not line.endswith("\n"):
            line = stream.readline(_LONGEST_LINE)


def read_lines(lines: Iterable[str], source: str, *, json_only: bool = False) -> Iterator[Row]:
    """Typed chains and JSON objects, in any mixture."""
    chain = _TypedChain(source)
    for number, line in enumerate(lines, 1):
        line = line.removeprefix("\ufeff")  # Joining files leaves their marks inside.
        text = _COMMENT.sub("", line.rstrip("\r\n"))
        if text.strip() and (json_only or _JSON_OBJECT.match(line)):
            yield from chain.finish()
            yield _json_line(line, source, number)
            continue
        if text.strip() and not chain.goes_on_with(text):
            yield from chain.finish()
        chain.add(number, text)
    yield from chain.finish()


class _TypedChain:
    def __init__(self, source: str) -> None:
        self.source = source
        self.lines: list[str] = []
        self.first = self.last = 0

    def goes_on_with(self, text: str) -> bool:
        if not self.lines:
            return False
        if _OPENS_WITH_RELATION.match(text) or _ENDS_UNFINISHED.search(self.lines[-1][-200:]):
            return True
        if not _OPENS_WITH_OPERATOR.match(text):
            return False
        # `-x = -x` starts a chain of its own, unless the one before has no relation yet.
        signed = text.lstrip()[0] in "-−" and _HAS_RELATION.search(text)
        return not (signed and any(map(_HAS_RELATION.search, self.lines)))

    def add(self, number: int, text: str) -> None:
        if not text.strip():
            return
        if self.lines:
            text = "\n" * (number - self.last - 1) + text
        else:
            self.first = number
        self.lines.append(text)
        self.last = number

    def finish(self) -> Iterator[Row]:
        if self.lines:
            yield Row({"text": "\n".join(self.lines)}, self.source, self.first, typed=True)
            self.lines = []


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = {key.strip().lower(): value for key, value in pairs}
    if len(fields) < len(pairs):
        keys = [key.strip().lower() for key, _ in pairs]
        fields["\0repeated"] = {key for key in fields if keys.count(key) > 1}
    return fields


# Decimals stay as they were written, since a float would round them.
_DECODER = json.JSONDecoder(object_pairs_hook=_fields, parse_float=str)


def _json_line(line: str, source: str, number: int) -> Row:
    try:
        return _json_row(_DECODER.decode(line.rstrip().removesuffix(",")), source, number)
    except (ValueError, RecursionError) as error:
        return Row({}, source, number, problem=_json_problem(error, line))


def _json_problem(error: ValueError | RecursionError, line: str) -> ReadError:
    if "\0" in line:
        return ReadError("the text is not UTF-8 (it may be UTF-16); save the file as UTF-8")
    if isinstance(error, json.JSONDecodeError):
        return ReadError(f"not valid JSON: {error.msg.lower()}", error.colno - 1)
    return ReadError("the JSON is nested too deeply, or has a number that belongs in quotes")


def _json_row(value: object, source: str, number: int) -> Row:
    if isinstance(value, dict):
        return Row(value, source, number)
    return Row({}, source, number, problem=ReadError("a row must be a JSON object"))


def _json_document(text: str, source: str) -> Iterator[Row]:
    try:
        value = _DECODER.decode(text.strip())
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith("{") and "Extra data" in str(error):
            yield from read_lines(text.split("\n"), source, json_only=True)
        else:
            yield Row({}, source, getattr(error, "lineno", 1), problem=_json_problem(error, text))
        return
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield _json_row(item, source, number)


def read_source(path: Path) -> str:
    """A whole file of Lean."""
    with open_text(path) as file:
        source = file.read()
    if "\ufffd" in source or "\0" in source:
        raise InputError(f"{path} is not UTF-8; save it as UTF-8")
    return source
