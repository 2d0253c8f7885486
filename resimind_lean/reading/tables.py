"""CSV and TSV, as spreadsheets save them."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import Any

from resimind_lean.reading.limits import MAX_CHARACTERS
from resimind_lean.reading.rows import REPEATED, Row
from resimind_lean.reading.scanning import NOT_UTF8, ReadError

_TITLE_LINES = 30
_CHAIN_COLUMNS = {"lhs", "text", "latex", "steps", "step1"}
_STEP = re.compile(r"step(\d{1,6})")


def _column(cell: str) -> str:
    return re.sub(r"[\s_]", "", cell).lower()


def read_table(lines: Iterable[str], source: str) -> Iterator[Row]:
    """The rows below the header. One that cannot be read comes with its `problem`."""
    lines = iter(lines)
    top = list(islice(lines, _TITLE_LINES))
    found = (
        (-len(cells), number, delimiter)
        for number, line in enumerate(top)
        for delimiter in ",;\t|"
        for cells in csv.reader(
            [line[:10_000].replace("\0", "")], delimiter=delimiter, skipinitialspace=True
        )
        if "\0" not in line and _CHAIN_COLUMNS.intersection(map(_column, cells))
    )
    best = min(found, key=lambda each: (each[1], each[0]), default=None)
    if not best:
        cause = "no header was found; name the columns lhs and rhs, text, latex, or step1, step2, …"
        if "".join(top).strip():
            yield Row({}, source, 1, problem=ReadError(NOT_UTF8 if "\0" in top[0] else cause))
        return
    _, skipped, delimiter = best
    csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_CHARACTERS))
    records = csv.reader(
        chain(top[skipped:], lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    header: list[str] = []
    while True:
        number = skipped + records.line_num + 1
        try:
            cells = next(records)
        except StopIteration:
            return
        except csv.Error as error:
            yield Row({}, source, number, problem=ReadError(f"the quoting is broken: {error}"))
            continue
        if not header:
            header = list(map(_column, cells))
        elif (
            any(map(str.strip, cells)) and cells != ["```"] and list(map(_column, cells)) != header
        ):
            yield _row(header, cells, delimiter, source, number)


def _row(header: list[str], cells: list[str], delimiter: str, source: str, number: int) -> Row:
    # A spreadsheet user types ' first, to keep a cell from being taken for a formula or a date.
    pairs = [
        (name, cell.strip().removeprefix("'")) for name, cell in zip(header, cells, strict=False)
    ]
    fields: dict[str, Any] = {name: cell for name, cell in pairs if cell}
    fields[REPEATED] = {name for name in header if header.count(name) > 1}
    if steps := sorted(
        (int(match[1]), cell) for name, cell in pairs if cell and (match := _STEP.fullmatch(name))
    ):
        fields["steps"] = [cell for _, cell in steps]
    for name in ("steps", "hyps", "variables"):
        if isinstance(cell := fields.get(name), str):
            fields[name] = cell.split(";") if name == "steps" else cell
            with suppress(ValueError, RecursionError):
                fields[name] = (
                    json.loads(cell, parse_float=str)
                    if cell.startswith(('["', "[]"))
                    else fields[name]
                )
    for mark in ("verified", "trusted"):
        fields[mark] = str(fields.get(mark, "")).lower() not in ("", "false", "no", "0")
    problem = None
    formula_cells = [
        cell
        for name, cell in pairs
        if name in _CHAIN_COLUMNS or name.startswith(("rhs", "step", "hyp", "given"))
    ]
    formulas = " ".join(formula_cells)
    if any(map(str.strip, cells[len(header) :])):
        problem = ReadError(
            f"the row has more cells than the header; quote any cell that holds {delimiter!r}"
        )
    elif delimiter == ";" and (comma := re.search(r"\d+,\d+", formulas)):
        problem = ReadError(
            f"the comma in {comma[0]} may be a decimal sign; write a point, or no separator"
        )
    elif delimiter == ";" and (
        point := re.search(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?!\d)", formulas)
    ):
        problem = ReadError(
            f"the point in {point[0]} may separate thousands; drop it, or write the decimal with one more 0"
        )
    elif delimiter == "," and (split := _split_number(pairs)):
        problem = ReadError(f"{split} may be one number; quote it, or drop its comma")
    return Row(fields, source, number, problem=problem)


def _split_number(pairs: list[tuple[str, str]]) -> str | None:
    """An unquoted `1,500`, whose second half has landed in a column for remarks."""
    for (column, cell), (name, rest) in pairwise(pairs):
        is_remark = name.removesuffix("s") in ("note", "comment", "remark", "")
        if (
            column in ("rhs", *_CHAIN_COLUMNS)
            and is_remark
            and re.search(r"\d,\d{3}$", f"{cell[-1:]},{rest}")
        ):
            return f"{cell[-20:]},{rest}"
    return None
