"""For each domain, a scripted flawed proposal and then the adapter's own search."""

from collections.abc import Iterator
from typing import Any

from resimind_lean.domains.problems import EXAMPLES
from resimind_lean.errors import NoAnswerError
from resimind_lean.frontends.solutions import describe_solution
from resimind_lean.session import Session

_ON_FOOT = [
    ("gallery", "10:00", "11:00"),
    ("noodles", "11:30", "12:15"),
    ("library", "12:30", "13:30"),
]
_STOPS = [{"venue": v, "by": "foot", "start": a, "end": b} for v, a, b in _ON_FOOT]
FLAWED: dict[str, tuple[str, dict[str, Any]]] = {
    "optimization": (
        "A lower value that breaks a constraint.",
        {"optimum": {"point": {"x1": "26/15", "x2": "1/5", "x3": "16/15"}}},
    ),
    "bridge": (
        "Two spans treated as separate balance the forces, but kink at the pier.",
        {"combination 1, live on no span": {"pier_moments": [0], "reactions": [420, 945, 525]}},
    ),
    "bar": ("Square centimetres taken for square millimetres.", {"stress": {"stress": 15000}}),
    "linear": ("Hours taken for minutes.", {"solutions": {"value": "3/8"}}),
    "refund": ("Shipping that the policy excludes.", {"amount": {"amount": "259.00"}}),
    "planning": ("Too much walking.", {"itinerary": {"stops": _STOPS, "back_by": "foot"}}),
    "choice": ("An option that does not follow from the records.", {"option": {"option": "no"}}),
}  # fmt: skip


def demonstrate(domain: str, session: Session) -> Iterator[str]:
    """Yields the lines of one domain's demo. Raises `NoAnswerError` if it ends unsolved."""
    flawed = FLAWED[domain][1]
    solution = session.solve(domain, EXAMPLES / f"{domain}.toml", route=flawed)
    for attempt in (each for each in solution.attempts if each.proposal.obligation in flawed):
        who = "the search" if attempt.proposal.proposer == "search" else "a script"
        yield f"{who} proposes: {attempt.proposal.action}"
        yield f"    {attempt.verdict}: {attempt.residual or 'checked by the kernel'}"
    yield "\n".join(describe_solution(solution))
    if not solution:
        raise NoAnswerError("the demonstration did not reach its answer")
