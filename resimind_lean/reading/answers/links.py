"""A formula's links as claims. A member that cannot be read costs only the links beside it."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from resimind_lean.reading.answers.pieces import Member, Piece
from resimind_lean.reading.chain import Chain
from resimind_lean.reading.draft import Draft
from resimind_lean.reading.scanning import ReadError
from resimind_lean.reading.vocabulary import Doubt
from resimind_lean.terms.term import Claim, Term, claim_with, operands

_STAND_IN = "Q_{}"  # No author's name, as long as the index is large.
_FIRST_STAND_IN = 9000
_ARITHMETIC = re.compile(
    r"[-+*/×÷]|\\(?:[dt]?frac|cdot|times|div|sum|int|prod|lim|[lc]?dots)|\.\.\."
)
_BRACKETED = re.compile(r"\([^()]*\)|\{[^{}]*\}")


class ReadLink(NamedTuple):
    """The claims of one relation sign, and the members beside it."""

    place: int
    """Its number in the formula, from 0."""
    claim: Claim
    left: Member
    right: Member
    implied: tuple[Claim, ...]
    doubts: frozenset[Doubt]


class Reading(NamedTuple):
    """The links that could be read, and why any others could not."""

    links: list[ReadLink]
    problem: str | None = None


def read_links(piece: Piece, flipped: Collection[Doubt] = ()) -> Reading:
    """Reads a formula, taking the second reading for each doubt in `flipped`."""
    members, problem = list(piece.members), None
    if all(member.text for member in members):
        try:
            return Reading(list(_links(piece, members, 0, flipped)))
        except ReadError as error:
            problem = error.cause
    if re.search(r"equiv|≡|mod\b", " ".join([*piece.relations, *(m.text or "" for m in members)])):
        return Reading([], problem or "it is not read")
    links: list[ReadLink] = []
    for place, (left, right) in enumerate(pairwise(members)):
        options = [left, *([left._replace(is_name=True)] if not place and _may_name(left) else [])]
        for first in options if left.text and right.text else ():
            with suppress(ReadError):
                links += _links(piece, [first, right], place, flipped)
                break
    return Reading(links, problem or "a part of it is in words")


def _may_name(member: Member) -> bool:
    """Whether an unreadable member may be one quantity, as `P(\\text{red})` is."""
    text = member.text or ""
    return (
        not member.is_name
        and not _ARITHMETIC.search(_BRACKETED.sub("", _BRACKETED.sub("", text)))
        and bool(re.search("[a-zA-Z]", text))
    )


def _links(
    piece: Piece, members: Sequence[Member], first: int, flipped: Collection[Doubt]
) -> Iterator[ReadLink]:
    names: dict[str, Term] = {}
    texts = []
    for place, member in enumerate(members):
        text = member.text or ""
        if member.is_name:
            stand_in = _STAND_IN.format(_FIRST_STAND_IN + place)
            names[f"${stand_in}"] = (f"${_name(text)}",)
            text = stand_in.replace("_", "_{") + "}" if piece.is_latex else stand_in
        texts += [text, *piece.relations[first + place : first + min(place + 1, len(members) - 1)]]
    chain = _chain(" ".join(texts), piece.is_latex, flipped)
    assertions = [each for step in chain.steps for each in step.assertions]
    if len(chain.steps) > 1 or chain.steps[0].conditions or chain.labels:
        raise ReadError("it is not one chain")
    for place, assertion in enumerate(assertions):
        own = min(place, len(members) - 2)
        for claim in assertion.claims:
            claim = _with_remainder(claim, members[own + 1].remainder)
            yield ReadLink(
                first + own,
                claim_with(claim, names),
                members[own],
                members[own + 1],
                chain.implied,
                chain.doubts,
            )


def _with_remainder(claim: Claim, remainder: str | None) -> Claim:
    """`47 ÷ 5 = 9 remainder 2` says that 47 is 5 * 9 + 2."""
    if remainder is None:
        return claim
    if claim.relation != "=" or claim.lhs[-1] != "/":
        raise ReadError("a remainder is read only after a division")
    dividend, divisor = operands(claim.lhs)
    return Claim("=", dividend, (*divisor, *claim.rhs, "*", remainder, "+"))


def _chain(text: str, is_latex: bool, flipped: Collection[Doubt]) -> Chain:
    draft = Draft()
    draft.load({"latex" if is_latex else "text": text})
    return draft.read(flipped)


def _name(words: str) -> str:
    """One name for a quantity, however its words are capitalised or introduced."""
    parts = re.findall(r"\w+", re.sub(r"\\text\w*", "", words).replace("\\", ""))
    parts = [part.lower() if len(part) > 1 else part for part in parts]
    return "_".join(parts[1:] if parts[:1] == ["the"] and parts[1:] else parts) or "quantity"
