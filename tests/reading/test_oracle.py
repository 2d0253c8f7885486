"""What SymPy prints, as LaTeX or as text, is read with the value that SymPy gives it."""

import random

import pytest
import sympy
from flint import fmpq

from resimind_lean.reading.draft import Draft
from resimind_lean.terms.values import value_at

NAMES = ["x", "y", "a_1", "b_12", "theta", "R"]
PRINTERS = {
    "latex": sympy.latex,
    "dots": lambda value: sympy.latex(value, mul_symbol="dot"),
    "times": lambda value: sympy.latex(value, mul_symbol="times", long_frac_ratio=1),
    "text": str,
}


def expression(chance, depth):
    if not depth:
        number = sympy.Rational(chance.randint(-9, 1200), chance.choice([1, 1, 2, 7]))
        return chance.choice([number, *map(sympy.Symbol, NAMES)])
    a, b = expression(chance, depth - 1), expression(chance, chance.randrange(depth))
    return chance.choice(
        [a + b, a - b, a * b, a / (b + sympy.Symbol("x") ** 3), a ** chance.choice([2, 12])]
    )


@pytest.mark.parametrize("printer", PRINTERS)
def test_a_printed_expression_keeps_its_value(printer):
    chance = random.Random(14)
    for _ in range(150):
        value, draft = expression(chance, 3), Draft()
        text = PRINTERS[printer](value)
        draft.load({"text" if printer == "text" else "latex": f"{text} = 0", "variables": NAMES})
        point = {name: fmpq(chance.randint(1, 10**6), 1009) for name in NAMES}
        expected = value.subs({name: sympy.Rational(str(v)) for name, v in point.items()})
        assert value_at(draft.read().claims[0].lhs, point) == fmpq(expected.p, expected.q), text
