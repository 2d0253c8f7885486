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
        """Returns the bending moment at the distance `x` from the left end."""
        from_ends = self.left + (self.right - self.left) * x / self.length
        return from_ends + self.load * x * (self.length - x) / 2

    def rotation(self, *, at_left: bool) -> Any:
        """Returns the slope of the deflection at one end, in radians."""
        near, far = (self.left, self.right) if at_left else (self.right, self.left)
        turn = self.load * self.length**3 / 24 + near * self.length / 3 + far * self.length / 6
        return turn / self.stiffness if at_left else -(turn / self.stiffness)

    def reaction(self, *, at_left: bool) -> Any:
        """Returns this span's share of the upward force at one end."""
        near, far = (self.left, self.right) if at_left else (self.right, self.left)
        return self.load * self.length / 2 + (far - near) / self.length

    def deflection(self) -> Any:
        """Returns the downward deflection at midspan, in mm."""
        from_load = self.load * self.length**4 * 5 / 384
        return (from_load + (self.left + self.right) * self.length**2 / 16) / self.stiffness * 1000

    def turning_points(self) -> list[Fraction]:
        """Returns the places at which the moment can be extreme."""
        peak = self.reaction(at_left=True) / self.load if self.load else Fraction(0)
        return [Fraction(0), self.length, min(max(peak, Fraction(0)), self.length)]


def pier_moments(spans: Sequence[Loaded]) -> list[Fraction]:
    """Returns the moment over each pier, from the three-moment equations.

    The spans are given with end moments of zero.
    """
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
