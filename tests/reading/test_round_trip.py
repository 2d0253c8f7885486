"""Whatever is printed is read back as the same tokens, and is typeset as well-formed MathML."""

import random
from xml.etree import ElementTree

from resimind_lean.frontends import mathml
from resimind_lean.reading.draft import Draft
from resimind_lean.reading.imaginary import complex_unknown
from resimind_lean.reading.numerals import DEGREE, numeral
from resimind_lean.reading.rounding import going_on
from resimind_lean.terms.functions import IMAGINARY, KNOWN, PI, is_integer
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import ZERO, Claim, apply, arity, binding, call, function_of, joined

OF_COMPLEX = ("re", "im", "conj")
SPECIAL = {*OF_COMPLEX, "pow", "root", "mod", "error", "divides", "radical", "congruence"}
ORDINARY = sorted(token for token in KNOWN if arity(token) and function_of(token) not in SPECIAL)
NUMERALS = ["2", "17", "0.25", "1,000", "1.5E-3", "0.16\u0305"]


def real(chance, depth, names):
    if not depth:
        return chance.choice([numeral(chance.choice(NUMERALS)), (f"${chance.choice(names)}",), PI])
    a, b = (real(chance, each, names) for each in (depth - 1, chance.randrange(depth)))
    token, unknown = chance.choice(ORDINARY), ("$n", *b, chance.choice("+*"))
    return chance.choice(
        [
            (*a, *b, chance.choice("+-*/")),
            (*a, *b, chance.choice("+-*/")),
            (*a, chance.choice(["~", "^2"])),
            (*a, DEGREE, "*"),
            *[(*a, *b * (arity(token) - 1), token)] * 3,
            apply("pow", a, unknown),
            apply("pow", (call("e", 0),), unknown),
            apply("root", (chance.choice("345"),), a),
            apply("radical", a, chance.choice([("2",), ("1", "~")]), ("3",)),
            apply("mod", whole(chance, depth - 1), whole(chance, 1)),
            binding(
                chance.choice(["sum", "product"]), "k", b, ("$n",), real(chance, depth - 1, "kx")
            ),
            binding("derivative", "x", ("$x",), real(chance, depth - 1, "xa")),
        ]
    )


def whole(chance, depth):
    if not depth:
        return (chance.choice(["$n", "$m", "3", "10"]),)
    a, b = whole(chance, depth - 1), whole(chance, chance.randrange(depth))
    return chance.choice([(*a, *b, "+"), (*a, *b, "*"), (*a, "~"), apply("mod", a, b)])


def imaginary(chance, depth):
    if not depth:
        return chance.choice([complex_unknown("z"), ("$x", *IMAGINARY, "*")])
    a, b = imaginary(chance, depth - 1), imaginary(chance, chance.randrange(depth))
    part = apply(chance.choice([*OF_COMPLEX, "abs", "exp"]), a)
    return (*part, *b, chance.choice("+-*/"))


def comparison(chance):
    a, b, sign = real(chance, 3, "xa"), real(chance, 2, "xa"), chance.choice(["=", "!="])
    m, n = whole(chance, 2), whole(chance, 2)
    return chance.choice(
        [
            *[Claim(chance.choice(["=", "!=", "<", ">="]), a, b)] * 4,
            Claim(sign, apply("congruence", m, n, ("$m", "2", "+")), ZERO),
            Claim(sign, apply("divides", m, n), ZERO),
            Claim(
                chance.choice(["<=", ">"]), apply("error", a, numeral("2.44")), ("5", "1000", "/")
            ),
            going_on(("$x", *a, "+"), numeral("2.44")),
            is_integer(a),
        ]
    )


def claim(chance):
    if chance.random() < 0.1:
        return Claim("=", imaginary(chance, 2), (*imaginary(chance, 0), *IMAGINARY, "+"))
    if chance.random() < 0.7:
        return comparison(chance)
    parts = []
    while len(parts) < 4:  # An equation beside a derivative could make its constants depend on x.
        if "@2:derivative#x" not in (part := comparison(chance)).as_term():
            parts.append(part)
    return joined("or", chance.sample([joined("and", parts[:2]), *parts[2:]], 3))


def test_the_reader_takes_back_every_function():
    chance, seen = random.Random(16), set()
    for _ in range(600):
        written, draft = claim(chance), Draft()
        draft.load({"text": PLAIN.claim(written), "variables": ["x", "a", "n", "m", "k"]})
        assert draft.read().claims == [written], PLAIN.claim(written)
        ElementTree.fromstring(mathml.claim(written))
        seen.update(written.as_term())
    assert seen >= KNOWN
