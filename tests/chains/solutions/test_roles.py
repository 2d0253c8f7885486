"""Each kind of false alarm and of slip, as a small whole answer."""

import random

import pytest

ANSWERS = {
    "to-solve": (["We must solve $5w + 2 = 3w + 14$.", "This gives $w = 6$."], None),
    "values-put-in": (["Since $k = 9$, we get $4k = 4(9) = 36$."], None),
    "formula": (
        [
            "With $b = 6$ and $h = 11$, the area is $S = \\frac{bh}{2} = \\frac{6 \\cdot 11}{2} = 33$."
        ],
        None,
    ),
    "range": (["Let $p$ be a digit, so $0 \\le p \\le 9$."], None),
    "named-quantity": (
        ["$$\\text{Speed} = \\frac{\\text{distance}}{\\text{time}} = \\frac{84}{7} = 12$$"],
        None,
    ),
    "segments": (["The triangle is isosceles, so $KL = KM$."], None),
    "system": (
        [
            "We have two facts:\n\\begin{align*}\nm + n &= 13 \\\\\nm - n &= 3\n\\end{align*}",
            "Adding, $2m = 16$, so $m = 8$ and $n = 5$.",
        ],
        None,
    ),
    "contradiction": (
        ["Suppose $7y = 7(y + 2)$.", "Then $0 = 14$, which is absurd, so there is no such $y$."],
        None,
    ),
    "cases": (
        [
            "We have $(z-2)(z-5) = 0$.",
            "Case 1: $z = 2$, so $z^2 = 4$.",
            "Case 2: $z = 5$, so $z^2 = 25$.",
        ],
        None,
    ),
    "percent": (["The pass rate is $\\frac{9}{12} \\times 100 = 75\\%$."], None),
    "rounded": (["Each pays $\\frac{50}{7} = 7.14$ dollars, to the nearest cent."], None),
    "remainder": (["Dividing, $47 \\div 5 = 9$ with remainder 2."], None),
    "units": (["Run = 17 * 3 = 51 km"], None),
    "checking": (["2(x+3) = 14\n2x+6 = 14\n2x = 8\nx = 4\n2(4+3) = 14"], None),
    "prose": (["She packs 14 * 6 = 74 eggs in all."], 1),
    "money": (["The shirt costs $18 and the hat $27.", "Total cost = $18 + $27 = $55"], 2),
    "calculator": (["He walks 13*4 = <<13*4=42>>42 miles."], 1),
    "continued": (["$$23 \\times 14$$\n$$= 312$$"], 1),
    "displays": (["We solve\n$$6z - 4 = 20$$", "Adding 4 to both sides,\n$$6z = 16$$"], 2),
    "units-inside": (["$$8 \\text{ crates} \\times 12 \\text{ jars} = 86 \\text{ jars}$$"], 1),
    "part-of-chain": (["$$V = 13 \\cdot 17 = 231 \\approx 230$$"], 1),
    "expansion": (["Expanding, $(t+3)^2 = t^2 + 9$."], 1),
    "substitution": (["Let $f(x) = x^2 - 3x$.", "Then $f(5) = 5^2 - 3 = 22$."], 2),
    "definition": (["Let $r = 4$.", "Let $h = 2r + 1$.", "Then $h = 7$."], 3),
    "quadratic": (["We solve $x^2 - 7x + 10 = 0$.", "Factoring gives $(x - 2)(x + 5) = 0$."], 2),
    "system-slip": (
        ["We have $p + q = 20$ and $p - q = 6$.", "Adding the equations, $2p = 14$."],
        2,
    ),
    "so": (["We must solve $6z - 4 = 20$.", "So $6z = 16$."], 2),
    "brackets": (["2(x+3) = 14\n2x + 3 = 14\n2x = 11"], 1),
    "not-turned": ([r"We have $-2x < 6$.", r"Dividing both sides by $-2$, $x < -3$."], 2),
    "turned": ([r"We have $-2x < 6$.", r"Dividing both sides by $-2$, $x > -3$."], None),
    "positive-root": (
        ["We have $x^2 = 225$.", "Taking the root of both sides gives $x = 15$."],
        None,
    ),
    "wrong-root": (["We solve $x^2 - 5x + 6 = 0$.", "So $x = 2$ or $x = 4$."], 2),
    "two-roots": (["We solve $x^2 - 5x + 6 = 0$.", "So $x = 2$ or $x = 3$."], None),
    "parallel": ([r"Compare \[x^2 + 5x + 6 = 0\] \[x^2 + 5x - 6 = 0\]"], None),
    "lines": (
        [
            "The line $y = 2x + 2$ meets the axis: set $y = 0$, so $x = -1$.",
            "Then $y = 3x - 1$ is next.",
        ],
        None,
    ),
    "trial": (["We need $x^2 + x = 12$.", "Try $x = 2$: $2^2 + 2 = 12$ is false."], None),
    "slip-in-trial": (
        ["We need $x^2 + x = 12$.", "Try $x = 2$: $2^2 + 2 = 7$, which is not 12."],
        2,
    ),
    "rebound": (["Let $n = 3$.", "For the second box, let $n = 5$, so $2n = 10$."], None),
    "unfinished": (["Total cost = 3 + 3 + 1.5 + 1.5.", "Total cost = $8."], 2),
    "next-month": (["New price = 20 + 4 = 24.", "New price = 24 + 4.80 = 28.80."], None),
    "remainder-slip": (["1529 ÷ 6 = 255 with a remainder of 4."], 1),
    "whole-part": (["100 stickers / 3 friends = 33 stickers each, with 1 remaining."], None),
    "converted": (["It takes 2 hours + 30 minutes = 150 minutes."], None),
    "running": (["We get 3 + 4 = 7 * 2 = 14."], None),
    "share": (["He saves 20% of $50 = $15."], 1),
    "in-words": (["Now 48 divided by 6 is 7."], 1),
    "label": (["The total on day 3 is 12, and Day 1 = 5."], None),
    "gcd": (["The GCD of 116 and 174 is 2."], 1),
    "residues": (["Modulo 7 we have $3 \\cdot 5 = 1$."], None),
    "rounded-input": ([r"$\frac{1}{3} \approx 0.33$, so $0.33 \times 300 = 100$."], None),
    "badly-rounded": ([r"So $\frac{22}{9} \approx 4.2$."], 1),
    "unreadable-member": ([r"$\int_0^1 f = 2 \cdot 3 = 7$"], 1),
    "factored": (["Let $f(x) = x^2 - 1$.", "Factoring, $f(x) = (x - 1)(x + 2)$."], 2),
    "redefined": (["Let $f(x) = x^2 - 1$.", "Now let $f(x) = x + 2$, so $f(1) = 3$."], None),
    "step-labels": (["Step 1: 2x + 1 = 7", "**Step 2:** 2x = 8", "Step 3: x = 4"], 2),
    "typed-roots": (["Solve: x^2 - 5x + 6 = 0", "(x-2)(x-3) = 0", "x = 2 or x = -3"], 3),
    "complex-slip": ([r"So $(1+i)^2 = i \cdot 3 + 1$."], 1),
    "two-clauses": (["It works because 91 = 7 * 13 and 77 = 7 * 12."], 1),
    "mixed-number": (["We get 3 + 1 = 4 and 1/2 = 4.5 cups."], None),
    "after-a-verb": (["The cost of 2 coins is 12 * 2 = 26."], 1),
    "length": ([r"So $PQ = \frac{90}{4}$.", "Simplifying, $PQ = 16$."], 2),
    "moved-term": (["We need $n^2 - 5n + 2 = 52$:\n$$n^2 - 5n - 48 = 0$$"], 1),
    "formula-worked-out": (
        [
            r"By the formula, \[t = \frac{3 \pm \sqrt{9 + 4 \cdot 10}}{2}\] \[t = \frac{3 \pm \sqrt{39}}{2}\]"
        ],
        1,
    ),
    "side-repeated": (
        [r"$$(y+2)^2 - y = y^2 + 4y + 4 - y$$", r"Simplify: $$(y+2)^2 - y = 5y^2 + 1$$"],
        2,
    ),
    "recalled-law": (["Since $(p+q)^3 = p^3 + 3p^2q + 2pq^2 + q^3$, we go on."], 1),
    "one-root-aside": (
        ["Clearly $x = 0$ is a root. For the others, the equation becomes $-2x - 3 = 0$."],
        None,
    ),
    "crossed-signs": ([r"So $\frac{2 \pm 4}{-2} = -1 \pm 2$."], None),
    "functional": (["Setting $x = 0$, we get $f(-y) = f(f(y))$ for all $y$."], None),
    "set-up": (
        ["A square has $n = 4$.", "Now set up an equation. $(n-2) \\times 180 = 900$."],
        None,
    ),
    "side-by-side": (
        [
            "We have $2a = 6$ and $3a + b = 1$.",
            "These can be rewritten as $a = 3$ and $b = 1 - 3a$.",
        ],
        None,
    ),
    "discarded": (["We get $z = 2$ and $z = -3$.", "We discard $z = -3$. Thus, $z = 2$."], None),
    "no-root": (["We must solve $x^3 - 4x^2 + 3 = 0$.", "By inspection, $x = 3$ is a root."], 2),
    "root-law": ([r"Then $s \ge 2\sqrt{x^3y^3} = 2xy\sqrt{x^3y^3}$."], 1),
    "root-on-a-range": ([r"Then $s = \sqrt{(1 - x)^2} = 1 - x$."], None),
    "ratio": (["The shares are 12 : 2*4 = 3 : 2."], None),
    "fraction-as-divisor": (["He sees 2 1/2 / 1/2 = 5 films, and 3 ÷ 1/4 = 12 clips."], None),
    "code": (["```python\nassert 1 + 1 == 3\n```"], None),
    "simplifies": (
        [r"This is $\frac{3 \cdot 11}{13 \cdot 51}$, which simplifies to $\frac{1}{21}$."],
        1,
    ),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_the_first_wrong_step(lean, name):
    steps, first = ANSWERS[name]
    result = lean.check_solution(steps)
    assert (result.status, result.first_error_step) == ("refuted" if first else "unrefuted", first)


def test_one_line_with_two_signs_follows_from_the_last(lean):
    lines = r"\[t = \frac{3 \pm \sqrt{9 + 24}}{2}\] \[t = \frac{3 \pm \sqrt{33}}{2}\]"
    assert [each.status for each in lean.check_solution(lines).formulas] == ["assumed", "proved"]


def test_a_real_claim_is_refuted_under_complex_givens(lean):
    result = lean.check("x = 2", hyps=["x + y*i = 1 + 3*i"])
    assert (result.status, result.counterexample["x"]) == ("refuted", "1")


def test_a_formula_with_an_excused_link_is_not_proved(lean):
    (formula,) = lean.check_solution("Then 3 + 4 = 7 * 2 = 14.").formulas
    assert (formula.status, formula.role) == ("skipped", "skipped")
    assert "running total" in formula.note


def test_a_formula_names_its_role_its_place_and_what_it_was_judged_from(lean):
    result = lean.check_solution(
        "Let $r = 4$.\n\nWe need\nthat $h - 2r = 1$.\n\nThen $h = 7$.", "Find $h > 0$."
    )
    summary = [
        (f.number, f.step, f.line, f.column, f.text, f.role, f.status, f.uses)
        for f in result.formulas
    ]
    assert summary == [
        (1, 0, 1, 7, "h > 0", "given", "assumed", ()),
        (2, 1, 1, 6, "r = 4", "definition", "assumed", ()),
        (3, 2, 4, 7, "h - 2r = 1", "given", "assumed", ()),
        (4, 3, 6, 7, "h = 7", "claim", "refuted", (2, 3)),
    ]
    assert result.counts == {"assumed": 2, "refuted": 1}
    assert result.formulas[-1].repaired == "h = 9"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"solution": [1, 2]}, "must be text"),
        ({"solution": "1 = 1", "text": "1 = 1"}, "both"),
        ({"solution": "x = 1", "hyps": ["x > 0"]}, "goes with a chain"),
        ({"solution": "1 = 1", "verified": True}, "vouch"),
        ({"solution": "1\0 = 1"}, "UTF-8"),
    ],
)
def test_a_bad_row_is_invalid(lean, row, cause):
    result = lean.check(row)
    assert result.status == "invalid"
    assert cause in result.error


def test_a_slip_planted_in_linear_working_is_found_at_its_step(lean):
    """The oracle is the arithmetic that makes the working."""
    chance, rows, planted = random.Random(17), [], []
    for _ in range(60):
        a, b, x = chance.randint(2, 9), chance.randint(1, 20), chance.randint(2, 30)
        slip = chance.choice([None, 2, 3, 4])
        product = a * b + (slip == 2)
        rest = a * (x + b) - product + a * (slip == 3)
        value = f"{rest + a * (slip == 4)}/{a}"
        lines = [
            f"{a}(x + {b}) = {a * (x + b)}",
            f"{a}x + {product} = {a * (x + b)}",
            f"{a}x = {rest}",
            f"x = {value}",
        ]
        words = ["We solve", *chance.choices(["So", "Then", "This gives", "Simplifying,", ""], k=3)]
        rows.append(
            {"solution": [f"{lead} $${line}$$" for lead, line in zip(words, lines, strict=True)]}
        )
        planted.append(slip)
    assert [result.first_error_step for result in lean.check_many(rows)] == planted
