"""Where a piece of LaTeX can be cut, so that each formula in it can be typeset and marked alone."""

import re
from bisect import bisect_left, bisect_right

_LINES = r"(?:align|alignat|aligned|equation|eqnarray|gather|gathered|multline|flalign|split)\*?"
_TOKEN = re.compile(
    rf"(?P<layout>\\(?:begin|end)\{{{_LINES}\}}(?:(?<=at\}})\{{\d\}}|(?<=at\*\}})\{{\d\}})?|&)"
    r"|(?P<newline>\\\\(?:\[[-\d.]+[a-z]{2}\])?)"
    r"|(?P<opening>\{|\\begin\{[^{}]*\}|\\left(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.))"
    r"|(?P<closing>\}|\\end\{[^{}]*\}|\\right(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.))"
    r"|\\[a-zA-Z]+|\\?.",
    re.DOTALL,
)


class Layout:
    """The top level of the LaTeX in `text[start:end]`. Places are offsets in `text`.

    Environments that only arrange lines do not count as a level, and their alignment is dropped,
    since aligned columns cannot wrap.
    """

    def __init__(self, text: str, start: int, end: int) -> None:
        self._cuts: list[int] = []
        self._units: list[str | None] = []
        """The source from each cut to the next, or None where a line ends."""
        depth, before = 0, ""
        for token in _TOKEN.finditer(text, start, end):
            kind, source = token.lastgroup, token[0]
            is_attached = source in "{^_" or before in ("^", "_")
            if depth or (is_attached and self._units and self._units[-1] is not None):
                self._units[-1] = f"{self._units[-1]}{source}"
            else:
                self._cuts.append(token.start())
                self._units.append({"layout": " ", "newline": None}.get(kind or "", source))
            depth = max(depth + (kind == "opening") - (kind == "closing"), 0)
            before = source
        self._cuts.append(end)

    def widened(self, start: int, end: int) -> tuple[int, int]:
        """Returns the least range round this one that splits no group."""
        cuts = self._cuts
        first, last = bisect_right(cuts, start) - 1, bisect_left(cuts, end)
        return cuts[max(first, 0)], cuts[min(last, len(cuts) - 1)]

    def lines(self, start: int, end: int) -> list[str]:
        """Returns the source between two cuts, line by line."""
        lines: list[list[str]] = [[]]
        for unit in self._units[bisect_left(self._cuts, start) : bisect_left(self._cuts, end)]:
            if unit is None:
                lines.append([])
            else:
                lines[-1].append(unit)
        return ["".join(line) for line in lines]
