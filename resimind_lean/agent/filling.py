"""Putting tactics in the place of sorries."""

import re
from collections.abc import Mapping, Sequence
from textwrap import dedent

from resimind_lean.lean.protocol import Site

# After these, a sequence of tactics may start, and go on at the same column on later lines.
_OPENS_BLOCK = re.compile(r"(?:^|\bby|·|=>)\s*$")


def fill(source: str, scripts: Mapping[Site, Sequence[str]]) -> str:
    by_place: dict[tuple[int, int], list[tuple[Site, str]]] = {}
    for site, tactics in scripts.items():
        script = "\n".join(dedent(tactic).strip() for tactic in tactics)
        by_place.setdefault((site.start.line, site.start.column), []).append((site, script))
    lines = source.split("\n")
    for (number, column), found in sorted(by_place.items(), reverse=True):
        site, line = found[0][0], lines[number - 1]
        before, after = line[:column], line[site.end.column :]
        text = _either(list(dict.fromkeys(script for _, script in found)))
        if site.kind == "term":
            bare = before.rstrip().endswith(":=") and not after.strip()
            text = _hanging("by ", text) if bare else _hanging("(by ", text, ")")
        elif not _OPENS_BLOCK.search(before) or after.strip():
            text = text if re.fullmatch(r"\w+", text) else _hanging("(", text, ")")
        lines[number - 1] = before + text.replace("\n", "\n" + " " * column) + after
    return "\n".join(lines)


def _hanging(opening: str, text: str, closing: str = "") -> str:
    indent = "\n" + " " * len(opening)
    ends_in_comment = "--" in text.rpartition("\n")[2]
    return opening + text.replace("\n", indent) + indent * ends_in_comment + closing


def _either(scripts: list[str]) -> str:
    """One `sorry` stands for several goals after `all_goals` or `<;>`."""
    if len(scripts) == 1:
        return scripts[0]
    return "solve\n" + "\n".join(_hanging("| ", script) for script in scripts)
