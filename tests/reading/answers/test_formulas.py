"""Finding formulas in prose and in LaTeX."""

import random

import pytest

from resimind_lean.reading.answers.answer import steps_of
from resimind_lean.reading.answers.links import read_links
from resimind_lean.reading.answers.places import places_in
from resimind_lean.reading.files import read_lines
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.values import value_at


def claims_in(text):
    places = places_in(steps_of({"solution": text}))
    return [link.claim for place in places for link in read_links(place.formula.piece).links]


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("6 rows × 6 columns = 36 book slots.", ["6*6 = 36"]),
        ("Total cost = $3.5 * 4,000 = $14,000", ["total_cost = 3.5*4,000", "3.5*4,000 = 14,000"]),
        ("It is $2.50/person * 10 people = $<<2.5*10=25>>25.", ["2.50*10 = 25", "2.5*10 = 25"]),
        ("- **12 x 3 = 36**", ["12*3 = 36"]),
        ("Cost + 5 = 12", []),
        ("So 2 1/2 + 1 = 3.5 cups", ["2 + 1/2 + 1 = 3.5"]),
        ("4 W^2 = 100", ["4*W^2 = 100"]),
        ("$BD$ + 20 = 30", []),
        ("47 ÷ 5 = 9 R 2", ["47 = 5*9 + 2"]),
        (r"\(3 \times 4\) = 12", ["3*4 = 12"]),
        (r"3 + 4 = \(\boxed{7}\)", ["3 + 4 = 7"]),
        (
            r"$8 \text{ pounds} \text{ (math)} + 4 \text{ pounds} = 12 \text{ pounds}$",
            ["8 + 4 = 12"],
        ),
        (r"$10\mathrm{A} + 1 = 21$", ["10*A + 1 = 21"]),
        (r"$x = 1, \quad y = 2 \implies x + y = 3$", ["x = 1", "y = 2", "x + y = 3"]),
        (
            "\\begin{align*} a &= 1 + 1 \\\\ &= 2 \\\\ b &= 3 \\end{align*}",
            ["a = 1 + 1", "1 + 1 = 2", "b = 3"],
        ),
        (r"$f(x) = \begin{cases} 1 & x = 0 \\ 2 & x = 1 \end{cases}$", []),
        ("A pen costs $5 and a book costs 12$ = a lot.", []),
        ("| x = 1 | y = 2 |", ["x = 1", "y = 2"]),
    ],
)
def test_what_is_read(text, claims):
    assert list(map(PLAIN.claim, claims_in(text))) == claims


def test_arithmetic_keeps_its_value_however_it_is_dressed():
    """The oracle is Python's own arithmetic."""
    chance = random.Random(5)
    for _ in range(300):
        numbers, signs = chance.choices(range(1, 5000), k=4), chance.choices("+-*", k=3)
        value = eval("".join(f"{n}{sign}" for n, sign in zip(numbers, [*signs, ""], strict=True)))
        is_latex = chance.random() < 0.5
        dress = (
            [r"{:,} \text{{ eggs}}", r"\${}", "{}"]
            if is_latex
            else ["{:,} fresh eggs", "${}", "{} km/h"]
        )
        times = chance.choice([r"\times", r"\cdot"] if is_latex else ["*", "×", "x"])
        parts = (
            f"{chance.choice(dress).format(n)} {sign.replace('*', times)} "
            for n, sign in zip(numbers, [*signs, "="], strict=True)
        )
        formula = "".join(parts) + str(value)
        lead = chance.choice(["So she has ", "- ", "**Total:** ", "1. Then "])
        (claim,) = claims_in(lead + (rf"\( {formula} \)" if is_latex else formula) + " in all.")
        assert value_at(claim.lhs, {}) == value_at(claim.rhs, {}) == value, formula


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_paragraphs_are_steps_with_any_line_ends(ending):
    text = "\ufeffOne.\n\n\n```python\na\n\nb\n```\n \nThree.".replace("\n", ending)
    assert [step.line for step in steps_of({"solution": text})[1:]] == [1, 4, 10]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Solve: 2x = 4\n\nx = 2\n\nx + x = 2x\n", [("text", 1), ("", 5)]),
        ("1. 2x = 4\n2. x = 2\nSolve 3y = 3\ny = 1\n", [("text", 1), ("text", 3)]),
        ("4y + 2 = 10\n\n4y = 8\n\ny = 2\n4(2) + 2 = 10\n", [("", 1), ("", 6)]),
        ("# A reply\n\nFirst we add the two prices.\n\n1 + 1 = 2\n", [("markdown", 1)]),
        ("Homework\nx + x = 2x\n", [("", 1), ("", 2)]),
    ],
)
def test_where_typed_working_starts_and_ends(text, rows):
    found = read_lines(text.splitlines(keepends=True), "a.txt")
    assert [(row.document, row.line) for row in found] == rows
