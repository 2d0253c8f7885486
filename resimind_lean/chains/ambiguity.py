"""Text whose verdict depends on how it is read gets no verdict."""

from collections.abc import Sequence

from resimind_lean.certify.finding import Finding, investigate
from resimind_lean.chains.reading import Chain, Draft
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.scanning import ReadError
from resimind_lean.terms.term import Claim
from resimind_lean.terms.vocabulary import Doubt

# Nobody who writes a correct chain about `price` or `p(x)` means a product of letters.
_ONLY_IF_IT_FAILS = {Doubt.WORD, Doubt.CALL}
_OUTCOMES = {"proved": "holds", "conditional": "holds", "unknown": "is undecided"}


def _outcome(finding: Finding) -> str:
    return _OUTCOMES.get(finding.verdict, f"is {finding.verdict}")


def refuse_ambiguity(draft: Draft, chain: Chain, findings: Sequence[Finding]) -> None:
    passes = all(_outcome(finding) == "holds" for finding in findings)
    doubts = [doubt for doubt in Doubt if doubt in chain.doubts]
    doubts = [doubt for doubt in doubts if not (passes and doubt in _ONLY_IF_IT_FAILS)]
    for flipped in [[doubt] for doubt in doubts] + [doubts] * (len(doubts) > 1):
        try:
            other = draft.read(flipped)
        except ReadError:
            continue
        for link, finding, other_link in zip(chain.links, findings, other.links, strict=True):
            if (link, chain.hyps) == (other_link, other.hyps):
                continue
            outcome = _outcome(investigate(other_link, other.hyps))
            if outcome != _outcome(finding):
                first, second = _shown(chain, link), _shown(other, other_link)
                raise ReadError(
                    f"ambiguous: read as {first} it {_outcome(finding)}, but read as {second} it "
                    f"{outcome}; {flipped[0].value}"
                )


def _shown(chain: Chain, link: Claim) -> str:
    given = f" given {', '.join(map(PLAIN.claim, chain.hyps))}" if chain.hyps else ""
    return f"`{PLAIN.claim(link)}`{given}"
