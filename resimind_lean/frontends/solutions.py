"""A solution in words."""

import re
from collections.abc import Iterator

from resimind_lean.domains.solving import Solution
from resimind_lean.frontends.terminal import coloured, counted, shown
from resimind_lean.terms.printing import decimal


def _lines(name: str, value: object, indent: str) -> Iterator[str]:
    if isinstance(value, dict | list):
        yield f"{indent}{shown(name)}"
        for key, item in (
            value.items() if isinstance(value, dict) else (("", item) for item in value)
        ):
            yield from _lines(key, item, indent + "  ")
        return
    text = str(value)
    if re.fullmatch(r"-?\d+/0*[1-9]\d*", text):
        text = decimal(value) + f" = {text}" * (len(text) < 40)
    yield f"{indent}{shown(name)}{': ' * bool(name)}{shown(text)}"


def describe_solution(solution: Solution) -> Iterator[str]:
    reused = f", and {solution.reused:,} stood from before" * bool(solution.reused)
    accepted = counted(solution.checked, "theorem")
    yield f"{coloured(solution.status, 12)}{solution.domain}: the kernel accepted {accepted}{reused}"
    for name, value in solution.result.items():
        yield from _lines(name, value, "  ") if value is not None else ()
    yield from (
        f"  open: {shown(name)}: {shown(reason, 600)}" for name, reason in solution.open.items()
    )
    yield from [f"  {solution.caveat}"] * bool(solution.caveat)
