"""Text whose verdict depends on how it is read gets no verdict."""

from collections.abc import Sequence

from resimind_lean.chains.reading import Draft
from resimind_lean.chains.steps import Chain, Link
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.scanning import ReadError
from resimind_lean.terms.vocabulary import Doubt

# Someone who writes `price` or `p(x)` hardly means a product, unless only the product is right.
_ONLY_IF_IT_HELPS = {Doubt.WORD, Doubt.CALL}
_OUTCOMES = {"proved": "holds", "conditional": "holds", "unknown": "is undecided"}


def _outcome(link: Link) -> str:
    return _OUTCOMES.get(link.finding.verdict, f"is {link.finding.verdict}")


def refuse_ambiguity(draft: Draft, chain: Chain, links: Sequence[Link], seconds: float) -> None:
    passes = all(_outcome(link) == "holds" for link in links)
    doubts = [d for d in Doubt if d in chain.doubts and not (passes and d in _ONLY_IF_IT_HELPS)]
    for flipped in [[doubt] for doubt in doubts] + [doubts] * (len(doubts) > 1):
        try:
            other = draft.read(flipped)
        except ReadError:
            continue
        for first, second in zip(links, other.links(seconds), strict=False):
            far_fetched = _ONLY_IF_IT_HELPS.intersection(flipped) and _outcome(second) != "holds"
            if _outcome(first) != _outcome(second) and not far_fetched:
                raise ReadError(
                    f"ambiguous: read as {_shown(first)} it {_outcome(first)}, but read as "
                    f"{_shown(second)} it {_outcome(second)}; {flipped[0].value}"
                )


def _shown(link: Link) -> str:
    given = f" given {', '.join(map(PLAIN.claim, link.hyps))}" if link.hyps else ""
    return f"`{PLAIN.claim(link.claim)}`{given}"
