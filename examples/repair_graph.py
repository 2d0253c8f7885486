"""A LangGraph loop that proposes until the kernel accepts. The proposals are scripted."""

from langgraph.graph import END, START, StateGraph

from resimind_lean.frontends.langgraph import CheckNode, ProofState

SCRIPT = ["rfl", "omega"]


def propose(state: ProofState) -> ProofState:
    """A real node would give a model the statement and the residual."""
    print(state.get("residual", "no feedback yet"))
    return {"proposal": SCRIPT[state.get("attempts", 0)]}


check = CheckNode()
graph = StateGraph(ProofState).add_node("propose", propose).add_node("check", check)
graph.add_edge(START, "propose").add_edge("propose", "check")
graph.add_conditional_edges(
    "check", check.route, {"proved": END, "residual": "propose", "exhausted": END}
)

final = graph.compile().invoke({"statement": "theorem t (a b : Nat) : a + b = b + a := by sorry"})
print(f"{final['status']} after {final['attempts']} attempts")
