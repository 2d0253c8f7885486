"""How large a value may be before we decline to work it out. Each refusal names its limit."""

from flint import fmpq, fmpz

from resimind_lean.errors import TooHardError
from resimind_lean.reading.limits import MAX_MAGNITUDE
from resimind_lean.search.clock import GaveUp, is_hurried

MOST_TERMS = 10_000  # Of a sum or product that has no closed form. The kernel checks each.
LARGEST_FACTORIAL = 20_000  # Also of the smaller side of a binomial.
LARGEST_EXPONENT = 100_000  # Of `exp`, whose value then has 144,000 bits.
MOST_BITS = 4096  # Of precision. Sides that agree so far are taken to be equal.
HIGHEST_MULTIPLE = 64  # `sin(65x)` and `exp(65x)` are not multiplied out.
MOST_CASES = 2_000
_HURRIED_BITS = 100_000


def at_most(size: int | fmpz | fmpq, limit: int, what: str) -> None:
    """Raises `GaveUp` if the size is above the limit."""
    if size > limit:
        raise GaveUp(f"{what} is above the limit of {limit:,}")


def check_power(base: fmpq, exponent: fmpz) -> None:
    """Raises `GaveUp` if the power would be too long to write down."""
    bits = (base.height_bits() - 1) * abs(exponent)
    at_most(bits, MAX_MAGNITUDE, "the number of bits in a power")
    if bits > _HURRIED_BITS and is_hurried():
        raise TooHardError
