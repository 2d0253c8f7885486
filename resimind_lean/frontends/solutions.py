"""The result of `solve`, in words."""

import re
from collections.abc import Iterator

from resimind_lean.domains.solving import Solution
from resimind_lean.frontends.terminal import coloured, counted, shown
from resimind_lean.terms.printing import decimal

_LONGEST_FRACTION = 40  # Characters. A longer one tells a person less than its decimal does.


def _lines(name: str, value: object, indent: str) -> Iterator[str]:
    if isinstance(value, dict | list):
        yield f"{indent}{shown(name)}"
        items = value.items() if isinstance(value, dict) else (("", item) for item in value)
        for key, item in items:
            yield from _lines(key, item, indent + "  ")
        return
    text = str(value)
    if re.fullmatch(r"-?\d+/0*[1-9]\d*", text):
        text = f"{decimal(value)} = {text}" if len(text) < _LONGEST_FRACTION else decimal(value)
    yield f"{indent}{shown(name)}: {shown(text)}" if name else f"{indent}{shown(text)}"


def describe_solution(solution: Solution) -> Iterator[str]:
    """Yields the lines that show the status, the result, and what is left open."""
    reused = f", and {solution.reused:,} stood from before" if solution.reused else ""
    accepted = counted(solution.checked, "theorem")
    yield f"{coloured(solution.status, 12)}{solution.domain}: the kernel accepted {accepted}{reused}"
    for name, value in solution.result.items():
        yield from _lines(name, value, "  ") if value is not None else ()
    for name, reason in solution.open.items():
        yield f"  open: {shown(name)}: {shown(reason, 600)}"
    if solution.caveat:
        yield f"  {solution.caveat}"
