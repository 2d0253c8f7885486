"""The values of terms: exactly at a point, and modulo a prime at a random one."""

from flint import fmpq, fmpz, nmod

from resimind_lean.terms.term import Leaves, Term, evaluate

Point = dict[str, fmpq]
_PRIME = 4611686018427387847


class Probe:
    """Tells identities from the rest by one evaluation."""

    def __init__(self) -> None:
        self._leaves = Leaves(lambda digits: nmod(fmpz(digits), _PRIME), _arbitrary)

    def value(self, term: Term) -> int | None:
        """None if a divisor is zero at the point, which all but means that it is zero."""
        try:
            return int(evaluate(term, self._leaves, _apply))
        except ZeroDivisionError:
            return None


def _arbitrary(name: str) -> nmod:
    return nmod(hash(name), _PRIME)


def _apply(function: str, arguments: list[nmod]) -> nmod:
    return _arbitrary(f"{function}{arguments}")


def exact(digits: str) -> fmpq:
    """Python's `int` refuses more than 4,300 digits."""
    return fmpq(int(digits) if len(digits) < 100 else fmpz(digits))


def value_at(term: Term, point: Point) -> fmpq:
    return evaluate(term, Leaves(exact, point.__getitem__))
