"""Telling identities from the rest by one evaluation at a random point, modulo a prime."""

from flint import fmpz, nmod

from resimind_lean.terms.term import Leaves, Term, evaluate

_PRIME = 4611686018427387847


class Probe:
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
