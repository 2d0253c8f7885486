"""The values of terms: exactly at a point, and modulo a prime at a random one."""

from flint import fmpq, fmpz, nmod

from resimind_lean.terms.term import Leaves, Term, evaluate

Point = dict[str, fmpq]
_PRIME = 4611686018427387847  # Fits a machine word, and makes a chance zero negligible.


class Probe:
    """Evaluates terms at one arbitrary point modulo a prime, to tell what may be an identity."""

    def __init__(self) -> None:
        self._leaves = Leaves(lambda digits: nmod(fmpz(digits), _PRIME), _arbitrary)

    def value(self, term: Term) -> int | None:
        """Returns the term's residue, or None if a divisor is zero at the point.

        Such a divisor is almost surely zero everywhere.
        """
        try:
            return int(evaluate(term, self._leaves, _apply))
        except ZeroDivisionError:
            return None


def _arbitrary(name: str) -> nmod:
    return nmod(hash(name), _PRIME)


def _apply(function: str, arguments: list[nmod]) -> nmod:
    return _arbitrary(f"{function}{arguments}")


def exact(digits: str) -> fmpq:
    """Returns the value of a numeral, even one beyond the 4,300 digits that `int` accepts."""
    return fmpq(int(digits) if len(digits) < 100 else fmpz(digits))


def value_at(term: Term, point: Point) -> fmpq:
    """Returns the exact value of a term without calls.

    Raises `ZeroDivisionError` if a divisor is zero at the point, and `KeyError` if a variable has
    no value.
    """
    return evaluate(term, Leaves(exact, point.__getitem__))
