"""Putting tactics in the place of sorries."""

from collections.abc import Mapping, Sequence
from textwrap import dedent

from resimind_lean.lean.outline import Outline
from resimind_lean.lean.protocol import Position, Site

# After these, a sequence of tactics may start, and go on at the same column on later lines.
_OPENS_BLOCK = ("by", "·", "=>")


def fill(outline: Outline, scripts: Mapping[Site, Sequence[str]]) -> str:
    """The outlined source, with each site's tactics in the place of its `sorry`."""
    by_place: dict[Position, list[tuple[Site, str]]] = {}
    for site, tactics in scripts.items():
        script = "\n".join(dedent(tactic).strip() for tactic in tactics)
        by_place.setdefault(site.start, []).append((site, script))
    holes = {hole.start: hole for hole in outline.found.holes}
    source = outline.source
    for place in sorted(by_place, key=outline.offset, reverse=True):
        site, hole, at = by_place[place][0][0], holes.get(place), outline.offset(place)
        follows = hole.follows if hole else ""
        ends_line = hole is not None and hole.ends_line
        opens_block = follows in _OPENS_BLOCK or not source[at - place.column : at].strip()
        text = _either(list(dict.fromkeys(script for _, script in by_place[place])))
        if site.kind == "term":
            bare = follows == ":=" and ends_line
            text = _hanging("by ", text) if bare else _hanging("(by ", text, ")")
        elif not (opens_block and ends_line) and not text.isidentifier():
            text = _hanging("(", text, ")")
        indented = text.replace("\n", "\n" + " " * place.column)
        source = source[:at] + indented + source[outline.offset(site.end) :]
    return source


def _hanging(opening: str, text: str, closing: str = "") -> str:
    indent = "\n" + " " * len(opening)
    if "--" in text.rpartition("\n")[2]:  # That may be a comment, which would swallow the rest.
        closing = indent + closing
    return opening + text.replace("\n", indent) + closing


def _either(scripts: list[str]) -> str:
    """One `sorry` stands for several goals after `all_goals` or `<;>`."""
    if len(scripts) == 1:
        return scripts[0]
    return "solve\n" + "\n".join(_hanging("| ", script) for script in scripts)
