"""Which rule rewrites which function."""

from collections.abc import Callable
from functools import partial

from resimind_lean.search.reals.proofs import Fact
from resimind_lean.search.reals.rules import (
    angles,
    complex_parts,
    counting,
    exponentials,
    remainders,
    roots,
    signs,
    slopes,
    sums,
)

Rule = Callable[..., Fact | None]

RULES: dict[str, Rule] = {
    "abs": signs.of_abs,
    "sgn": signs.of_sgn,
    "floor": remainders.of_floor,
    "gcd": remainders.of_gcd,
    "lcm": remainders.of_lcm,
    "factorial": counting.of_factorial,
    "binom": counting.of_binom,
    "root": roots.of_root,
    "pow": exponentials.of_pow,
    "exp": exponentials.of_exp,
    "ln": exponentials.of_ln,
    "sin": partial(angles.of_angle, "sin"),
    "cos": partial(angles.of_angle, "cos"),
    "arctan": angles.of_arctan,
    "sum": sums.of_sum,
    "product": sums.of_sum,
    "derivative": slopes.of_derivative,
}
"""A rule for a call that binds a name gets the whole call."""

AS_WRITTEN: dict[str, Rule] = {
    "re": partial(complex_parts.of_part, "re"),
    "im": partial(complex_parts.of_part, "im"),
    "Complex.abs": complex_parts.of_modulus,
    "mod": remainders.of_mod,
    "radical": exponentials.of_fine_radical,
}
"""Rules that get the operands as they stand, because those are complex or too large to work out."""
