import random
from difflib import SequenceMatcher

import pytest
from oracle import claim, claims

from resimind_lean.frontends.terminal import details
from resimind_lean.search.repairs.choosing import repairs
from resimind_lean.search.repairs.places import Places
from resimind_lean.terms.printing import PLAIN


@pytest.mark.parametrize(
    ("text", "right", "edit"),
    [
        ("5(x-2) - 3(x-4) = 5x - 10 - 3x - 12", "5*x - 10 - 3*x + 12", "- 12 should be + 12"),
        ("5(x-2) - 3(x-4) = 5x - 2 - 3x + 12", "5*x - 10 - 3*x + 12", "- 2 should be - 10"),
        ("x^2 - 7x + 10 = (x - 2)(x + 5)", "(x - 2)*(x - 5)", "+ 5 should be - 5"),
        ("x^2 + x - 6 = (x + 2)(x - 3)", "(x - 2)*(x + 3)", "+ 2 should be - 2; - 3 should be + 3"),
        ("-(a - b + c) = -a - b + c", "-a + b - c", "- b should be + b; + c should be - c"),
        ("1/(x-1) - 1/(x+1) = 2/(x^2+1)", "2/(x^2 - 1)", "+ 1 should be - 1"),
        ("x^2*x^3 = x^6", "x^5", "x^6 should be x^5"),
        ("(x+y)^2 = x^2 + y^2", "x^2 + y^2 + 2*x*y", "+ 2*x*y is missing"),
        ("6x^2 + 3x = 3x(2x)", "3*x*(2*x + 1)", "3*x*(2*x) should be 3*x*(2*x + 1)"),
        ("(x+1)^2 = x^2 + 2x + 1 + x", "x^2 + 2*x + 1", "+ x should not be there"),
        ("(x+2)(x+3) = x^2 + 3x + 6", "x^2 + 3*x + 6 + 2*x", "+ 2*x is missing"),
        (
            "sin(x+y) = sin(x)cos(y) - cos(x)sin(y)",
            "sin(x)*cos(y) + cos(x)*sin(y)",
            "- cos(x)*sin(y) should be + cos(x)*sin(y)",
        ),
        ("14*6 = 74", "84", "74 should be 84"),
        ("0.2*0.3 = 0.6", "0.06", "0.6 should be 0.06"),
        ("0.5*(x - 3) = 0.5x - 3", "0.5*x - 1.5", "- 3 should be - 1.5"),
        ("1 - 1.5 = 0.5", "-0.5", "0.5 should be -0.5"),
        ("50% * 30% = 25%", "15%", "25% should be 15%"),
        ("1/2 + 1/3 = 3/6 + 1/6", "3/6 + 2/6", "+ 1/6 should be + 2/6"),
        ("sqrt(50) = 2sqrt(2)", "5*sqrt(2)", "2*sqrt(2) should be 5*sqrt(2)"),
        ("cos(2x) = 1 + 2sin(x)^2", "1 - 2*sin(x)^2", "+ 2*sin(x)^2 should be - 2*sin(x)^2"),
        ("x^2 + 5x + 6 = (x + 1)(x + 6)", "(x + 2)*(x + 3)", None),
    ],
)
def test_an_identity_gets_its_smallest_edit(lean, text, right, edit):
    result = lean.check(text)
    assert (result.repair, result.edit) == (right, edit)
    assert result.repaired == f"{PLAIN.term(claim(text).lhs)} = {right}"
    assert lean.check(result.repaired)


@pytest.mark.parametrize(
    ("text", "repaired"),
    [
        ("6z - 4 = 20 => 6z = 16", "6*z = 24"),
        ("2(x+3) = 14 => 2x + 3 = 14", "2*x + 6 = 14"),
        ("4x + 6 = 14 => 2x + 6 = 7", "2*x + 3 = 7"),
        ("3x + 5 = 2x - 7 => 3x + 2x = -7 - 5", "3*x - 2*x = -7 - 5"),
        ("2x + y = 10 => y = 10 + 2x", "y = 10 - 2*x"),
        ("x + y = 10 and x - y = 2 => 2x = 8", "2*x = 12"),
        ("2x = 8 => x = 8", "x = 4"),
        ("3x = 2 => x = 3/2", "x = 2/3"),
        ("x^2 - 7x + 10 = 0 => (x-2)(x+5) = 0", "(x - 2)*(x - 5) = 0"),
        ("x^2 + 5x + 6 = 0 => (x+1)(x+6) = 0", "(x + 2)*(x + 3) = 0"),
        ("x^2 - 5x + 6 = 0 => x = 2 or x = -3", "x = 2 or x = 3"),
        ("x^2 = 3x => x = 3", "x = 3 or x = 0"),
        ("x^2 = 2 => x = sqrt(2)", "x = sqrt(2) or x = -sqrt(2)"),
        ("abs(x - 1) = 3 => x = 4 or x = 2", "x = 4 or x = -2"),
        ("-2x < 6 => x < -3", "x > -3"),
        ("-2x <= 6 => x > -3", "x >= -3"),
        ("-2x < 6 => x < 3", "x > -3"),
        ("3x + 2 > 11 => 3x > 13", "3*x > 9"),
        ("x^2 + y^2 <= 2xy", "x^2 + y^2 >= 2*x*y"),
        ("x + 1 = x + 2", None),
        ("2/3 = 0.67", None),
    ],
)
def test_a_step_is_repaired_where_it_slipped(lean, text, repaired):
    result = lean.check(text)
    assert (result.status, result.repaired) == ("refuted", repaired)


def test_the_kernel_accepted_the_line_that_is_shown(lean):
    result = lean.check("-2x < 6 => x < -3")
    assert result.theorems[0][1].request.goal == claim("x > -3")
    assert result.repair is None
    assert list(details(result.links[0]))[-2:] == [
        "the inequality should be turned round",
        "checked repair: x > -3",
    ]


def test_repair_stays_a_right_side_when_the_edit_is_on_the_left(lean):
    assert lean.check("2(x+3) = 14 => 2x + 3 = 14").repair == "11"


def test_no_repair_is_made_unasked(lean):
    result = lean.check("14*6 = 74", repair=False)
    assert (result.repair, result.repaired, result.edit) == (None, None, None)


@pytest.mark.parametrize("wrapped", ["{}", "({})/y"])
def test_the_work_on_a_long_sum_is_linear(monkeypatch, wrapped):
    calls, gap = [], Places._gap
    monkeypatch.setattr(Places, "_gap", lambda *given: calls.append(1) or gap(*given))
    counts = []
    for size in (50, 200):
        left = " + ".join(f"{k}x^{k}" for k in range(2, size))
        right = " + ".join(f"{3 * k}x^{k}" for k in range(2, size)).replace("+ 60x", "- 60x")
        wrong = claim(f"{wrapped.format(f'3({left})')} = {wrapped.format(right)}")
        assert repairs(wrong, [])[0].edits == ("- 60*x^20 should be + 60*x^20",)
        counts.append(len(calls))
        calls.clear()
    assert counts[1] <= 5 * counts[0]


def true_line(chance):
    """Hypotheses and a claim that follows, as text with a space round each binary sign."""
    a, b, c, d = (chance.choice([-1, 1]) * n for n in chance.sample(range(2, 13), 4))
    k, turned = abs(a), "<" if a > 0 else ">"
    *hyps, line = chance.choice(
        [
            [f"{a}(x + {b}) + {c}(x + {d}) = {a}x + {a * b} + {c}x + {c * d}"],
            [f"({a}x + {b})({c}x + {d}) = {a * c}x^2 + {a * d}x + {b * c}x + {b * d}"],
            [f"({a}x + {b}y)^2 = {a * a}x^2 + {2 * a * b}x*y + {b * b}y^2"],
            [f"x^2 + {a + b}x + {a * b} = (x + {a})(x + {b})"],
            [f"{k}/(x + {b}) + {c} = ({c}x + {k + b * c})/(x + {b})"],
            [f"{a}(x + {b}) = {c}", f"{a}x + {a * b} = {c}"],
            [f"{a}x + {b} = {c}x + {d}", f"{a}x + {-c}x = {d} + {-b}"],
            [f"{a}x + {b} = {c}", f"{a}x = {c - b}"],
            [f"x^2 + {a + b}x + {a * b} = 0", f"(x + {a})(x + {b}) = 0"],
            [f"x^2 + {a + b}x + {a * b} = 0", f"x = {-a} or x = {-b}"],
            [f"{a}x < {a * b}", f"x {turned} {b}"],
            [f"{a}x + {b} >= {c}", f"{a}x >= {c - b}"],
        ]
    )
    return [hyp.replace("+ -", "- ") for hyp in hyps], line.replace("+ -", "- ")


def slipped(chance, line, start):
    """The line with one sign, relation or digit changed, or one term dropped, from `start` on."""
    swaps = {"+": "-", "-": "+", "<": ">", ">": "<"}
    options = []
    for at in range(start, len(line)):
        head, sign, tail = line[:at], line[at], line[at + 1 :]
        if sign == "-" and tail[0] != " ":
            options.append(head + tail)
        elif sign in swaps:
            options.append(head + swaps[sign] + tail)
            if sign in "+-" and "(" not in line[start:]:
                options.append(head + tail[1:].partition(" ")[2])
        elif sign.isdigit():
            options.append(head + chance.choice("23456789".replace(sign, "")) + tail)
    return chance.choice(options)


def size_of_edit(a, b):
    """How many stretches of tokens differ."""
    matcher = SequenceMatcher(None, a.as_term(), b.as_term(), autojunk=False)
    return sum(tag != "equal" for tag, *_ in matcher.get_opcodes())


def test_a_planted_slip_is_undone_or_met_by_an_edit_no_larger(lean):
    chance, undone, refuted = random.Random(17), 0, 0
    for _ in range(400):
        hyps, line = true_line(chance)
        text = slipped(chance, line, 0 if hyps else line.index("="))
        result = lean.check(text, hyps=hyps)
        if result.status != "refuted":
            continue
        refuted += 1
        assert result.repaired, (hyps, text)
        right, wrong, repaired = claims(line, text, result.repaired)
        if sorted(repaired.as_term()) == sorted(right.as_term()):
            undone += 1
        else:
            print(hyps, line, "|", text, "|", result.repaired)
            assert result.edit, (hyps, text)
            assert result.edit.count(";") < size_of_edit(right, wrong), (hyps, text)
    print(f"{undone} of {refuted} slips undone")
    assert undone >= 0.9 * refuted > 300
