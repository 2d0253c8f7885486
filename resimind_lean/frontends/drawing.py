"""The dependency graph as SVG, DOT or Mermaid."""

import html
from collections.abc import Callable, Sequence

from resimind_lean.memory.records import Lemma

_FILLS = {"proved": "#d9f2df", "suspect": "#fff1c2", "revoked": "#f9d3d3"}
_ROW, _GAP, _LETTER = 44, 60, 8  # In pixels.


def _fill(lemma: Lemma) -> str:
    return _FILLS.get(lemma.status, "#e4e4e7")


def _edges(lemmas: Sequence[Lemma]) -> list[tuple[str, str]]:
    shown = {lemma.id for lemma in lemmas}
    return [(parent, lemma.id) for lemma in lemmas for parent in lemma.parents if parent in shown]


def _label(lemma: Lemma) -> str:
    return lemma.name if lemma.status == "proved" else f"{lemma.name} ({lemma.status})"


def dot(lemmas: Sequence[Lemma]) -> str:
    """Returns the records and the edges between them in Graphviz's language."""
    lines = ["digraph library {", "  rankdir=LR; node [shape=box, style=filled];"]
    for lemma in lemmas:
        label = _label(lemma).replace("\\", "\\\\").replace('"', '\\"')
        lines.append(f'  {lemma.id} [label="{label}", fillcolor="{_fill(lemma)}"];')
    return "\n".join([*lines, *(f"  {a} -> {b};" for a, b in _edges(lemmas)), "}"])


def mermaid(lemmas: Sequence[Lemma]) -> str:
    """Returns the records and the edges between them as a Mermaid flowchart."""
    lines = ["flowchart LR"]
    for lemma in lemmas:
        label = "".join(c if c.isalnum() or c in " _.()" else f"#{ord(c)};" for c in _label(lemma))
        lines += [f'  {lemma.id}["{label}"]', f"  style {lemma.id} fill:{_fill(lemma)}"]
    return "\n".join([*lines, *(f"  {a} --> {b}" for a, b in _edges(lemmas))])


def svg(lemmas: Sequence[Lemma]) -> str:
    """Returns the records as SVG, each in a column to the right of all that it rests on."""
    import networkx

    by_id = {lemma.id: lemma for lemma in lemmas}
    graph: networkx.DiGraph[str] = networkx.DiGraph(_edges(lemmas))
    graph.add_nodes_from(by_id)
    boxes: dict[str, tuple[int, int, int]] = {}
    left = 10
    for generation in networkx.topological_generations(graph):
        width = 20 + _LETTER * max(len(_label(by_id[node])) for node in generation)
        boxes |= {node: (left, 10 + _ROW * row, width) for row, node in enumerate(generation)}
        left += width + _GAP
    parts = []
    for start, end in graph.edges:
        (x, y, width), (to_x, to_y, _) = boxes[start], boxes[end]
        curve = f"M{x + width},{y + 15} C{x + width + 30},{y + 15} {to_x - 30},{to_y + 15} {to_x},{to_y + 15}"
        parts.append(f'<path d="{curve}" fill="none" stroke="#777" marker-end="url(#arrow)"/>')
    for node, (x, y, width) in boxes.items():
        lemma = by_id[node]
        parts.append(
            f'<g data-id="{html.escape(node)}"><title>{html.escape(lemma.statement)}</title>'
            f'<rect x="{x}" y="{y}" width="{width}" height="30" rx="6" stroke="#777" '
            f'fill="{_fill(lemma)}"/>'
            f'<text x="{x + 10}" y="{y + 20}">{html.escape(_label(lemma))}</text></g>'
        )
    height = 40 + max((y for _, y, _ in boxes.values()), default=0)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left}" height="{height}" font-family="monospace" '
        'font-size="13"><marker id="arrow" refX="7" refY="4" markerWidth="8" markerHeight="8" orient="auto">'
        '<path d="M0,0 L8,4 L0,8 z" fill="#777"/></marker>\n' + "\n".join(parts) + "\n</svg>"
    )


FORMATS: dict[str, Callable[[Sequence[Lemma]], str]] = {"svg": svg, "dot": dot, "mermaid": mermaid}
