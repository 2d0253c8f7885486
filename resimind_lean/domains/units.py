"""Quantities such as `12 kN`, with exact factors to SI units."""

import re
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, NamedTuple

import pint
from pydantic import PlainSerializer, PlainValidator

from resimind_lean.domains.adapter import exact
from resimind_lean.terms.building import Expr, exactly

_QUANTITY = re.compile(r"\s*([-+−]?[\d.]+(?:[eE][+-]?\d+|/\d+)?)\s*(.*)", re.DOTALL)
# Pint evaluates what it is given, so it gets only names with small powers.
_UNIT = re.compile(r"(?:(?:[^\W\d]+|[%°]\w*)(?:(?:\^|\*\*)-?\d\b)?|[\s*/·()])*+")


_LONGEST_UNIT = 80  # Characters. No real unit is longer, and Pint evaluates the text.


class Unit(NamedTuple):
    """A unit as it was written, and the factor that takes it to SI."""

    name: str
    factor: Fraction
    one: Any
    """One of the SI unit, for Pint to check dimensions with."""


class Measured(NamedTuple):
    """A number with its unit."""

    number: Fraction
    unit: Unit

    def __str__(self) -> str:
        return f"{self.number} {self.unit.name}".strip()

    @property
    def si(self) -> Expr:
        """The term for the quantity in SI units, so that the kernel checks the conversion too."""
        return exactly(self.number) * self.unit.factor


@cache
def _registry() -> Any:
    return pint.UnitRegistry(non_int_type=Fraction)


def unit(name: object) -> Unit:
    """Returns the unit with that name.

    Raises `ValueError` if there is none, or it has an offset.
    """
    try:
        if not (isinstance(name, str) and len(name) < _LONGEST_UNIT and _UNIT.fullmatch(name)):
            raise ValueError
        one, zero = (_registry().Quantity(Fraction(n), name).to_base_units() for n in (1, 0))
    except Exception:  # Pint's parser lets many kinds through.
        raise ValueError(f"{name!r} is not a unit") from None
    if zero.magnitude:
        raise ValueError(f"{name} does not start at zero; use kelvin, or delta_degC")
    return Unit(name, Fraction(one.magnitude), one / one.magnitude)


def _measured(value: object) -> Measured:
    if not (parts := _QUANTITY.fullmatch(str(value))):
        raise ValueError('it must be a number with its unit, such as "12 kN"')
    return Measured(exact(parts[1]), unit(parts[2].strip()))


def require(field: str, given: Unit, like: str) -> None:
    """Raises `ValueError`, naming the field, unless the unit has the dimension of `like`."""
    if given.one.dimensionality != unit(like).one.dimensionality:
        raise ValueError(f"{field}: {given.name or 'a bare number'} cannot be converted to {like}")


Quantity = Annotated[Measured, PlainValidator(_measured), PlainSerializer(str)]
UnitName = Annotated[Unit, PlainValidator(unit), PlainSerializer(lambda each: each.name)]
