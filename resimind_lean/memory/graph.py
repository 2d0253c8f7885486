"""The dependency graph. Each query loads only the part that it needs.

An edge runs from a lemma to one that rests on it. A lemma is only ever admitted or restored on
lemmas that are proved at that moment, and its own dependents are not, so no cycle can form.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from resimind_lean.memory.records import Lemma
from resimind_lean.memory.view import CURRENT, View

if TYPE_CHECKING:
    import networkx


def _reached(
    view: View, start: Iterable[int], *, upward: bool, needs: bool
) -> "networkx.DiGraph[int]":
    import networkx

    near, far = ("child", "parent") if upward else ("parent", "child")
    # What is to be loaded leaves out indexed records, since an import brings those.
    usable = f"{CURRENT} AND iif(:needs, parent NOT IN (SELECT lemma FROM placed), used)"
    numbers = list(start)
    edges = view.select(
        f"WITH RECURSIVE reached(lemma) AS (SELECT value FROM json_each(:start) UNION "
        f"SELECT {far} FROM reached CROSS JOIN edges ON {near} = lemma WHERE {usable}) "
        f"SELECT parent, child FROM reached CROSS JOIN edges ON {near} = lemma WHERE {usable}",
        start=numbers,
        needs=needs,
    )
    graph: networkx.DiGraph[int] = networkx.DiGraph(edges)
    graph.add_nodes_from(numbers)
    return graph


def _ordered(view: View, graph: "networkx.DiGraph[int]") -> list[Lemma]:
    import networkx

    try:
        return view.records(networkx.lexicographical_topological_sort(graph))
    except networkx.NetworkXUnfeasible:  # Only an edited log has a cycle, and that is quarantined.
        return view.records(sorted(graph))


def support(view: View, lemmas: Iterable[int], *, needs: bool = True) -> list[Lemma]:
    """Returns the lemmas and all that they rest on, in an order in which Lean can take them.

    With `needs` it follows what their source needs in order to load, which leaves out indexed
    records. Without, it follows what their proofs use.
    """
    numbers = list(lemmas)
    return _ordered(view, _reached(view, numbers, upward=True, needs=needs)) if numbers else []


def impact(view: View, lemma: Lemma) -> list[Lemma]:
    """Returns all that rests on the lemma, in dependency order."""
    graph = _reached(view, [lemma.number], upward=False, needs=False)
    graph.remove_node(lemma.number)
    return [found for found in _ordered(view, graph) if found.kind != "alias"]
