"""Rows from files, one at a time, so that a file of any length takes constant memory."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from resimind_lean.errors import InputError
from resimind_lean.reading.answers.detect import is_answer, is_sentence, opens_exercise
from resimind_lean.reading.limits import MAX_CHARACTERS
from resimind_lean.reading.rows import REPEATED, Row
from resimind_lean.reading.scanning import NOT_UTF8, ReadError
from resimind_lean.reading.tables import read_table
from resimind_lean.reading.typed import COMMENT, TypedReader

FORMATS = {
    ".txt": "text",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "csv",
    ".md": "markdown",
    ".markdown": "markdown",
    ".tex": "tex",
}
_JSON_OBJECT = re.compile(r'\s*\{\s*["}]')
_LONGEST_LINE = 4 * MAX_CHARACTERS


def open_text(path: Path | int) -> TextIO:
    """Opens a path or a descriptor as UTF-8, or raises `InputError`."""
    try:
        return open(path, encoding="utf-8-sig", errors="replace", closefd=isinstance(path, Path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_file(path: Path, form: str | None = None) -> Iterator[Row]:
    """The rows of a file, in the format `form` or else that of its suffix. May raise `InputError`."""
    with open_text(path) as stream:
        yield from read_stream(stream, str(path), form)


def read_stream(stream: TextIO, source: str, form: str | None = None) -> Iterator[Row]:
    """As `read_file`, for an open stream that is called `source`."""
    match form or FORMATS.get(Path(source).suffix.lower(), "text"):
        case "json":
            return _json_document(stream.read(), source)
        case "csv" | "tsv":
            return read_table(_bounded_lines(stream), source)
        case "markdown" | "tex" as kind:
            return iter([Row({"id": source, "solution": stream.read()}, source, document=kind)])
        case "text" | "jsonl" as kind:
            return read_lines(_bounded_lines(stream), source, json_only=kind == "jsonl")
    raise InputError(f"the format {form!r} is none of {', '.join(dict.fromkeys(FORMATS.values()))}")


def _bounded_lines(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(_LONGEST_LINE):
        yield line
        while len(line) == _LONGEST_LINE and not line.endswith("\n"):
            line = stream.readline(_LONGEST_LINE)


def read_lines(lines: Iterable[str], source: str, *, json_only: bool = False) -> Iterator[Row]:
    """Typed chains and JSON objects, in any mixture. Text that opens with a sentence is one answer."""
    typed = TypedReader(source)
    lines = iter(lines)
    skipped: list[str] | None = []  # The lines before the first that says anything.
    for number, line in enumerate(lines, 1):
        line = line.removeprefix("\ufeff")  # Joining files leaves their marks inside.
        if skipped is not None and not COMMENT.sub("", line).strip():
            skipped.append(line)
            continue
        before, skipped = skipped, None
        if before is not None and not json_only and is_sentence(line) and not opens_exercise(line):
            rest = list(lines)
            if not is_answer("".join([line, *rest])):  # The line was only a title.
                yield from read_lines([*before, "\n", *rest], source)
            else:
                fields = {"id": source, "solution": "".join([*before, line, *rest])}
                yield Row(fields, source, document="markdown")
        elif number == 1 and (line.strip() in ("[", "{") or re.match(r'\s*\[\s*\{\s*"', line)):
            yield from _json_document("".join([line, *lines]), source)
        elif _JSON_OBJECT.match(line) or (json_only and COMMENT.sub("", line).strip()):
            yield from typed.finish()
            yield _json_line(line, source, number)
        else:
            yield from typed.add(number, line)
    yield from typed.finish()


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = {key.strip().lower(): value for key, value in pairs}
    if len(fields) < len(pairs):
        keys = [key.strip().lower() for key, _ in pairs]
        fields[REPEATED] = {key for key in fields if keys.count(key) > 1}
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
        return ReadError(NOT_UTF8)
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
        if (
            _JSON_OBJECT.match(text.partition("\n")[0])
            and "Extra data" in str(error)
            and text[0] != "["
        ):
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
