"""A line's terms, compared with those that the line before gives when it is multiplied out.

Like terms are not collected, so the `- 10` of `5(x-2) - 3(x-4) = 5x - 10 - 3x - 12` is seen to be
right and the `- 12` is not. The work is linear in the number of terms, however many are wrong.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from resimind_lean.search.algebra import Ring
from resimind_lean.search.repairs.edits import (
    MOST_PLACES,
    Cost,
    Part,
    Repair,
    flipped,
    has_decimals,
    in_words,
    number,
    parts_of,
    sum_of,
)
from resimind_lean.terms.term import ONE, ZERO, Claim, Term, operands, product, sides

Monomial = tuple[int, ...]
Piece = tuple[Monomial, fmpq]
_MOST_PIECES = 1000  # Of one product. Nobody writes more without collecting them.
_DEEPEST = 6  # Brackets and factors. Anything deeper is collected.


class _Written(NamedTuple):
    side: int
    place: int
    piece: Piece
    """As it would be on the right side."""


class Expansion:
    """The terms that a claim should have: its left side's, or those of the step `before`.

    Making one raises `ZeroDivisionError` unless both are polynomials in their unknowns and calls.
    """

    def __init__(self, claim: Claim, before: Claim | None) -> None:
        self._claim, self._sides = claim, (0, 1) if before else (1,)
        self._ring = Ring(sides([claim, before or claim]))
        source = sum_of([(False, before.rhs), (True, before.lhs)]) if before else claim.lhs
        self._expected = self._pieces(source, _DEEPEST)
        self._scales = [fmpq(1)]
        self._own = self._written(claim)
        self.is_flat = len(self._own) == sum(len(parts_of(claim[1:][s])) for s in self._sides)
        """Whether it has only single terms, and so no bracket in which a slip could hide."""
        written = [each.piece for each in self._own]
        totals = _collected(self._expected)
        self.is_related = not before or all(m in totals or not any(m) for m, _ in written)
        """Whether the claim looks like a rewriting of the step before, with no new kind of term."""
        if before:  # A step may swap the sides, or multiply both by a number.
            ratios = [c / totals[m] for m, c in _collected(written).items() if c and totals.get(m)]
            self._scales = list(dict.fromkeys([fmpq(1), fmpq(-1), *ratios[:MOST_PLACES]]))

    def _collected_pieces(self, term: Term) -> list[Piece]:
        ratio = self._ring.ratio(term)
        if ratio.below is not None:
            raise ZeroDivisionError
        return list(ratio.above.terms())

    def _pieces(self, term: Term, depth: int) -> list[Piece]:
        found: list[Piece] = []
        for minus, part in parts_of(term):
            has_sum = depth and ("+" in part or "-" in part)
            if has_sum and part[-1] == "~":
                pieces = [(m, -c) for m, c in self._pieces(part[:-1], depth - 1)]
            elif has_sum and part[-1] in ("+", "-"):
                pieces = self._pieces(part, depth - 1)
            elif has_sum and part[-1] == "*":
                pieces = self._products(part, depth - 1)
            else:
                pieces = self._collected_pieces(part)
            found += [(m, -c) for m, c in pieces] if minus else pieces
        return found

    def _products(self, term: Term, depth: int) -> list[Piece]:
        left, right = (self._pieces(each, depth) for each in operands(term))
        if len(left) * len(right) > _MOST_PIECES:
            return self._collected_pieces(term)
        return [
            (tuple(j + k for j, k in zip(m, n, strict=True)), a * b)
            for m, a in left
            for n, b in right
        ]

    def _written(self, claim: Claim) -> list[_Written]:
        """The summands that are single terms."""
        found = []
        for side in self._sides:
            for place, (minus, part) in enumerate(parts_of(claim[1:][side])):
                ratio = self._ring.ratio(part)
                if ratio.below is None and len(ratio.above) == 1:
                    size = ratio.above.leading_coefficient()
                    piece = ratio.above.monomial(0), size if minus != side else -size
                    found.append(_Written(side, place, piece))
        return found

    def cost(self, claim: Claim) -> int:
        """Returns the cost of the claim's terms that are neither expected nor a sum of like ones."""
        try:
            written = Counter(each.piece for each in self._written(claim))
        except (KeyError, ZeroDivisionError):  # The edit has made a new call, or a zero divisor.
            written = Counter(each.piece for each in self._own)
        kinds = Counter(m for m, _ in written.elements())
        totals = [(m, c) for m, c in _collected(self._expected).items() if kinds[m] == 1]
        expected = [*self._expected, *totals]
        return min(
            Cost.STRAY * (written - Counter((m, c * scale) for m, c in expected)).total()
            + Cost.SCALED * (abs(scale) != 1)
            for scale in self._scales
        )

    def repairs(self) -> Iterator[Repair]:
        """Yields the claim with its wrong terms put right, if they are few."""
        claim, written = self._claim, self._own
        if not written:
            return
        present = [
            (m, c if minus == side else -c)
            for side in self._sides
            for minus, part in parts_of(claim[1:][side])
            for m, c in self._collected_pieces(part)
        ]
        for scale in self._scales:
            expected = [(m, c * scale) for m, c in self._expected]
            gaps = {m: c for m, c in _collected([*expected, *present]).items() if c}
            if len(gaps) > MOST_PLACES:
                continue
            changes = [
                change
                for monomial, gap in gaps.items()
                for change in _changes(
                    [each for each in written if each.piece[0] == monomial],
                    [c for m, c in expected if m == monomial],
                    (monomial, gap),
                )
            ]
            if 0 < len(changes) <= MOST_PLACES:
                yield self._changed(changes)

    def _changed(self, changes: list[tuple[_Written | None, Piece]]) -> Repair:
        parts: list[list[Part | None]] = [
            [] if side == ZERO else [*parts_of(side)] for side in self._claim[1:]
        ]
        words, cost = [], 0
        for old, (monomial, size) in changes:
            like = [each.side for each in self._own if each.piece[0] == monomial]
            side = old.side if old else [*like, int(len(self._sides) == 1 or bool(parts[1]))][0]
            new = self._part(monomial, size if side else -size)
            if not old:
                parts[side].append(new)
                words.append(in_words(None, new))
                # In a step, `6z = 20` from `6z - 4 = 20` is better put right as `6z = 24`.
                is_lost = like and (any(monomial) or len(self._sides) == 1)
                cost += Cost.LOST_TERM if is_lost else Cost.TERM
                continue
            part = parts[side][old.place]
            if part and size == -old.piece[1]:
                new, cost = flipped(part), cost + Cost.SIGN
            elif size * old.piece[1] > 0:
                cost += Cost.NUMERAL + 2 * Cost.UNUSUAL * (size.q > old.piece[1].q == 1)
            else:
                cost += Cost.TERM
            parts[side][old.place] = new
            words.append(in_words(part, new, leads=not old.place))
        left, right = (sum_of(filter(None, side)) for side in parts)
        # An edit inside a term keeps more of its author's writing, and so wins a tie.
        return Repair(Claim(self._claim.relation, left, right), tuple(words), cost + 3 * Cost.TIE)

    def _part(self, monomial: Monomial, size: fmpq) -> Part | None:
        if not size:
            return None
        if size.q == 1 or not has_decimals(self._claim.as_term()):
            return self._ring.monomial(monomial, size)
        coefficient, unit = number(abs(size), decimal=True), self._ring.monomial(monomial, fmpq(1))
        return size < 0, coefficient if unit[1] == ONE else product(
            [coefficient, *_factors(unit[1])]
        )


def _factors(term: Term) -> list[Term]:
    found = []
    while term[-1] == "*":
        term, last = operands(term)
        found.append(last)
    return [term, *reversed(found)]


def _collected(pieces: list[Piece]) -> dict[Monomial, fmpq]:
    totals: dict[Monomial, fmpq] = defaultdict(fmpq)
    for monomial, size in pieces:
        totals[monomial] += size
    return dict(totals)


def _changes(
    written: list[_Written], expected: list[fmpq], gap: Piece
) -> list[tuple[_Written | None, Piece]]:
    """How to make up a gap among like terms: which to replace, or None to add one, and by what."""
    monomial, missing = gap
    unmet, strays = Counter(expected), []
    for each in written:
        if unmet[each.piece[1]]:
            unmet[each.piece[1]] -= 1
        else:
            strays.append(each)
    wanted = list(unmet.elements())
    if len(wanted) == len(strays) and sum(wanted) - sum(s.piece[1] for s in strays) == missing:
        return [(old, (monomial, new)) for old, new in zip(strays, wanted, strict=True)]
    if not written or (not strays and wanted == [missing]):
        return [(None, gap)]
    old = min(
        reversed(strays or written),
        key=lambda each: (2 * each.piece[1] != -missing, each.piece[1] != -missing),
    )
    return [(old, (monomial, old.piece[1] + missing))]
