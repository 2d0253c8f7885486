"""The mechanics of a continuous beam on pinned supports, in kN and m. Sagging is positive.

The formulas take exact numbers when searching, and terms when stating what the kernel is to check.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple


class Loaded(NamedTuple):
    """One span under a uniform load, between two end moments."""

    length: Any
    stiffness: Any
    load: Any
    left: Any
    right: Any

    def moment(self, x: Any) -> Any:
        return (
            self.left
            + (self.right - self.left) * x / self.length
            + self.load * x * (self.length - x) / 2
        )

    def rotation(self, *, at_left: bool) -> Any:
        near, far = (self.left, self.right) if at_left else (self.right, self.left)
        turn = (
            self.load * self.length**3 / 24 + near * self.length / 3 + far * self.length / 6
        ) / self.stiffness
        return turn if at_left else -turn

    def reaction(self, *, at_left: bool) -> Any:
        near, far = (self.left, self.right) if at_left else (self.right, self.left)
        return self.load * self.length / 2 + (far - near) / self.length

    def deflection(self) -> Any:
        """At midspan, downward, in mm."""
        return (
            (self.load * self.length**4 * 5 / 384 + (self.left + self.right) * self.length**2 / 16)
            / self.stiffness
            * 1000
        )

    def turning_points(self) -> list[Fraction]:
        """Where the moment can be extreme."""
        peak = self.reaction(at_left=True) / self.load if self.load else Fraction(0)
        return [Fraction(0), self.length, min(max(peak, Fraction(0)), self.length)]


def pier_moments(spans: Sequence[Loaded]) -> list[Fraction]:
    """Solves the three-moment equations by elimination. The spans' own end moments are zero."""
    sweep = [(Fraction(0), Fraction(0))]  # Each moment as `base - factor * the next`.
    for before, after in pairwise(spans):
        back, ahead = (span.length / span.stiffness / 6 for span in (before, after))
        kink = after.rotation(at_left=True) - before.rotation(at_left=False)
        pivot = 2 * (back + ahead) - back * sweep[-1][1]
        sweep.append(((-kink - back * sweep[-1][0]) / pivot, ahead / pivot))
    moments = [Fraction(0)]
    for base, factor in reversed(sweep[1:]):
        moments.append(base - factor * moments[-1])
    return moments[:0:-1]
