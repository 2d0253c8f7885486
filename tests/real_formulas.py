"""Random true formulas of each kind, with right sides from SymPy, and mutations of them."""

import math
import re
from typing import NamedTuple

import sympy
from real_oracle import evaluate, inexact, mp

SPELLINGS = {
    "log": "ln",
    "Abs": "abs",
    "I": "i",
    "E": "exp(1)",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "binomial": "binom",
}
NAMES = {
    **{name: sympy.Symbol(name, real=True) for name in "xyab"},
    **{name: sympy.Symbol(name, integer=True) for name in "kmn"},
    **{ours: sympy.sympify(theirs) for theirs, ours in SPELLINGS.items()},
    "ceil": sympy.ceiling,
    "sgn": sympy.sign,
    "mod": sympy.Mod,
    "min": sympy.Min,
    "max": sympy.Max,
    "cbrt": lambda a: sympy.real_root(a, 3),
    "Re": sympy.re,
    "Im": sympy.im,
    "conj": sympy.conjugate,
}
X, K, N = (NAMES[name] for name in "xkn")


class Case(NamedTuple):
    text: str
    hyps: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    """Values of the unknowns that matter, such as the solutions of the hypotheses."""


def read(text):
    return sympy.sympify(re.sub(r"(\d+)°", r"(\1*pi/180)", text), NAMES)


def show(expression):
    text = str(expression).replace("**", "^")
    return re.sub(r"[A-Za-z]+", lambda word: SPELLINGS.get(word[0], word[0]), text)


def worked_out(left, by=lambda value: value, **fields):
    return Case(f"{left} = {show(by(read(left)))}", **fields)


def numbers(chance, count, low=2, high=9):
    return [chance.randint(low, high) for _ in range(count)]


def polynomial(chance, degree, x=X):
    lower = sum(chance.randint(-5, 5) * x**power for power in range(degree))
    return chance.randint(1, 3) * x**degree + lower


def connectives(chance):
    a, b = sorted(chance.sample(range(-6, 7), 2))
    c, d = chance.randint(1, 5), chance.choice([2, 3, 5, 6, 7])
    quadratic, surds = (show(sympy.expand(p)) for p in ((X - a) * (X - b), (X - a) ** 2 - d))
    low, high = f"{a} - sqrt({d})", f"{a} + sqrt({d})"
    text, *hyps = chance.choice(
        [
            (f"x = {a} or x = {b}", f"{quadratic} = 0"),
            (f"x < {a} or x > {b}", f"{quadratic} > 0"),
            (f"x >= {a} and x <= {b}", f"{quadratic} <= 0"),
            (f"not (x = {a} or x = {b})", f"{quadratic} != 0"),
            (f"{quadratic} = 0", f"x = {a} or x = {b}"),
            (f"x = {low} or x = {high}", f"{surds} = 0"),
            (f"x > {low} and x < {high}", f"{surds} < 0"),
            (f"x = {a + c} or x = {a - c}", f"abs({show(X - a)}) = {c}"),
            (f"x > {a - c} and x < {a + c}", f"abs({show(X - a)}) < {c}"),
            (f"x = {c * c - a}", f"sqrt({show(X + a)}) = {c}"),
            (f"x = {c}", f"{d}^x = {d**c}"),
            (f"x = {d**c}", f"log_{d}(x) = {c}"),
            (f"x < {b} or x > {a}",),
            (f"x > {a} or y > {b}", f"x + y > {a + b}"),
        ]
    )
    return Case(
        text, tuple(hyps), (), (low, high, *map(str, (a, b, a + c, a - c, c, c * c - a, d**c)))
    )


def roots(chance):
    p, q = chance.sample([2, 3, 5, 6, 7], 2)
    a, b, c = numbers(chance, 3, 1, 5)
    surd = a + chance.choice([-b, b]) * sympy.sqrt(p)
    match chance.randrange(10):
        case 0:
            return worked_out(f"sqrt({a * a * p}) + {c}*sqrt({b * b * p}) - sqrt({4 * q})")
        case 1:
            return worked_out(f"{c}/({show(surd)})", sympy.radsimp)
        case 2:
            return worked_out(f"{c}/(sqrt({p}) + sqrt({q}))", sympy.radsimp)
        case 3:
            return worked_out(f"({a}*sqrt({p}) - sqrt({q}))^{b}", sympy.expand)
        case 4:
            return Case(f"sqrt({show(sympy.expand(surd**2))}) = {show(abs(surd))}")
        case 5:
            return Case(f"cbrt({show(sympy.expand(surd**3))}) = {show(surd)}")
        case 6:
            return worked_out(f"{p ** (b + 1)}^({chance.choice([-a, a])}/{b + 1})")
        case 7:
            return worked_out(f"{p}^({a}/2)*{p}^({b}/3)")
        case 8:
            return worked_out(f"x^({a}/2)*x^({b}/3)", hyps=chance.choice([(), ("x > 0",)]))
    return Case(f"sqrt({show(sympy.expand((a * X - b) ** 2))}) = abs({show(a * X - b)})")


def pieces(chance):
    a, b, c = numbers(chance, 3)
    rounded = chance.choice(["floor", "ceil"])
    if chance.random() < 0.5:
        closed = [
            f"{rounded}({a * b + 1}/{c}) + abs({a} - {b})",
            f"{rounded}(-{a}*sqrt({b}))",
            f"max({a}/{b}, {b}/{c}) - min({a}, {b}, {c})",
            f"abs({a} - sqrt({b * c}))",
            f"sgn({a} - sqrt({b * c}))*{rounded}({a}*pi)",
        ]
        return worked_out(chance.choice(closed))
    laws = [
        f"abs({a}*x - {b}*y) <= {a}*abs(x) + {b}*abs(y)",
        f"abs(x - {a}) + abs(x + {b}) >= {a + b}",
        f"max(x, {a}) + min(x, {a}) = x + {a}",
        "max(x, y) = (x + y + abs(x - y))/2",
        f"{rounded}(x + {a}) = {rounded}(x) + {a}",
        f"floor({a}*x) >= {a}*floor(x)",
        f"ceil(x/{a}) = -floor(-x/{a})",
        f"abs({a}*x*y) = {a}*abs(x)*abs(y)",
    ]
    return Case(chance.choice(laws))


def integers(chance):
    a, b, c = numbers(chance, 3, 2, 12)
    big, m = chance.randint(20, 999), chance.randint(3, 40)
    match chance.randrange(8):
        case 0:
            return worked_out(f"mod({chance.choice([-big, big])}, {m})")
        case 1:
            return Case(f"{a}^{big} ≡ {pow(a, big, m)} (mod {m})")
        case 2:
            return Case(f"{m} divides {m * big}")
        case 3:
            return worked_out(f"{chance.choice(['gcd', 'lcm'])}({a * b}, {a * m})")
        case 4:
            return worked_out(f"binom({a + b}, {b}) + factorial({c})")
        case 5:
            return worked_out(f"factorial({a + b})/(factorial({a})*factorial({c}))")
        case 6:
            return Case(f"gcd({a}*n + 1, {a * b}*n + {b + a}) = gcd({a}*n + 1, {a})", (), ("n",))
    left = chance.choice([f"binom(n, {a % 3 + 2})", f"factorial(n + {a % 3 + 1})/factorial(n)"])
    return worked_out(
        left, lambda v: sympy.expand_func(sympy.combsimp(v)), hyps=("n >= 0",), integers=("n",)
    )


def congruences(chance):
    m, p, a = chance.randint(2, 12), chance.choice([2, 3, 5, 7]), chance.randint(1, 6)
    f = polynomial(chance, 3, N)
    run = math.prod(N + a + j for j in range(p % 3 + 2))
    text, *hyps = chance.choice(
        [
            (f"{show(f + N**p)} ≡ {show(f + N)} (mod {p})",),
            (f"{show(f)} ≡ {show(sympy.trunc(f, m, N))} (mod {m})",),
            (f"{show(f)} ≡ {f.subs(N, a) % m} (mod {m})", f"n ≡ {a} (mod {m})"),
            (f"{math.factorial(p % 3 + 2)} divides {show(sympy.expand(run))}",),
            (f"(m + n)^{p} ≡ m^{p} + n^{p} (mod {p})",),
            (f"n ≡ {pow(a, -1, 7) * m % 7} (mod 7)", f"{a}*n ≡ {m} (mod 7)"),
            (f"{a * m + 1}^n ≡ 1 (mod {m})", "n >= 0"),
        ]
    )
    return Case(text, tuple(hyps), ("m", "n"))


def sums(chance):
    a, low, high = (
        chance.randint(2, 4),
        chance.randint(1, 3),
        chance.choice(["n", chance.randint(4, 12)]),
    )
    bounds = (K, low, read(str(high)))
    if chance.random() < 0.3:
        name, body = "product", chance.choice([(K + 1) / K, K / (K + 2), a * K, sympy.S(a)])
        right = sympy.combsimp(sympy.product(body, bounds))
        right = right.replace(sympy.gamma, lambda value: sympy.factorial(value - 1))
    else:
        bodies = [polynomial(chance, a - 1, K), a**K, a / (K * (K + 1)), X * K + a]
        name, body = "sum", chance.choice(bodies)
        right = sympy.summation(body, bounds)
    return Case(f"{name}({show(body)}, k, {low}, {high}) = {show(right)}", (), ("n",))


def exponentials(chance):
    a, b, c = numbers(chance, 3, 2, 5)
    positive = chance.choice([(), ("x > 0", "y > 0")])
    match chance.randrange(8):
        case 0:
            left = f"ln({a}*x^{b}/y^{c})"
            return worked_out(left, lambda v: sympy.expand_log(v, force=True), hyps=positive)
        case 1:
            return Case(f"log_{a**c}({a**b}) = {sympy.Rational(b, c)}")
        case 2:
            return Case(f"log_{c}({a * b}) = log_{c}({a}) + log_{c}({b})")
        case 3:
            return worked_out(f"exp({a}*x - {b}*y + {c})", sympy.expand)
        case 4:
            return worked_out(f"{a}^({b}*x + {c})", sympy.expand)
        case 5:
            return worked_out(f"exp({a}*ln(x) - ln(y))", sympy.expand, hyps=positive)
        case 6:
            return Case(f"x^(a + {a})*x^({b}*a) = x^({b + 1}*a + {a})", positive[:1])
    return Case(f"{a}^x*{b}^x = {a * b}^x")


def identities(chance):
    a, b = numbers(chance, 2, 1, 4)
    f = chance.choice(["sin", "cos"])
    match chance.randrange(7):
        case 0:
            return worked_out(f"{f}({a + 1}*x)", sympy.expand_trig)
        case 1:
            return worked_out(f"{f}({a}*x {chance.choice('+-')} y)", sympy.expand_trig)
        case 2:
            return worked_out(f"{f}(x + {a}*pi/{chance.choice([2, 3, 4, 6])})", sympy.expand_trig)
        case 3:
            return worked_out(f"{f}({a}*x)*cos({b}*x)", sympy.FU["TR8"])
        case 4:
            return worked_out(
                chance.choice(["tan(2*x)", "tan(x + y)", "sinh(2*x)", "cosh(x + y)"]),
                sympy.expand_trig,
            )
        case 5:
            return Case(f"{a}*sin(x) + {b}*cos(x) <= sqrt({a * a + b * b})")
    return Case(f"{a} + {a}*tan({b}*x)^2 = {a}*sec({b}*x)^2")


def angles(chance):
    f, degrees = chance.choice(["sin", "cos", "tan"]), 15 * chance.randint(1, 30)
    degrees += 15 * (f == "tan" and degrees % 90 == 0)
    a, b = numbers(chance, 2, 10, 80)
    match chance.randrange(5):
        case 0 | 1:
            return worked_out(f"{f}({degrees}°)")
        case 2:
            return worked_out(f"{f}({show(sympy.pi * degrees / 180)})")
        case 3:
            ratio = chance.choice(["1/2", "-1/2", "sqrt(2)/2", "-sqrt(3)/2", "1", "0"])
            return worked_out(f"{chance.choice(['arcsin', 'arccos'])}({ratio})")
    return Case(
        chance.choice([f"180° - {a}° - {b}° = {180 - a - b}°", f"sin({a}°) = cos({90 - a}°)"])
    )


def _irrational(chance):
    a, b = numbers(chance, 2)
    plain = [f"{a}*pi/{b}", f"pi^2 - {a}", f"exp({a}/{b})", f"{a}*exp(1) - pi", f"ln({a}*pi)"]
    return chance.choice([*plain, f"sqrt({a} + pi)", f"sin({7 * a + 10 * b}°)", f"arctan({a}/{b})"])


def _decimal(number, places):
    digits = f"{abs(number):0{places + 1}}"
    return f"{'-' * (number < 0)}{digits[:-places]}.{digits[-places:]}"


def constants(chance):
    left, places = _irrational(chance), chance.randint(1, 10)
    scaled = inexact(evaluate(left, {})) * 10**places
    sign, bound = chance.choice([(">", mp.ceil(scaled) - 1), ("<", mp.floor(scaled) + 1)])
    return Case(f"{left} {sign} {_decimal(int(bound), places)}")


def approximations(chance):
    a, b = numbers(chance, 2, 2, 99)
    left = chance.choice(
        [_irrational(chance), f"{a}/{b}", f"sqrt({a})", f"log_{b}({a})", f"1.{a}^{b % 9}"]
    )
    places = chance.randint(1, 6)
    nearest = mp.nint(inexact(evaluate(left, {})) * 10**places)
    return Case(f"{left} ≈ {_decimal(int(nearest), places)}")


def complex_numbers(chance):
    u, v = (
        f"({a} {chance.choice('+-')} {b}*i)" for a, b in (numbers(chance, 2, 1, 6) for _ in "uv")
    )
    n = chance.randint(2, 7)
    lefts = [
        f"{u}*{v}",
        f"{u}/{v}",
        f"{u}^{n}",
        f"i^{chance.randint(2, 999)} + {u}",
        f"abs({u}*{v})",
        f"conj({u})*{v}",
        f"Re({u}^2) + Im({v}^3)",
        f"(x + {n}*i)*{v}",
        f"exp({n}*i*pi/{chance.choice([2, 3, 4, 6])})",
    ]
    return worked_out(chance.choice(lefts), lambda value: sympy.expand(value, complex=True))


def derivatives(chance):
    p, q, r = (show(polynomial(chance, degree)) for degree in (chance.randint(2, 4), 1, 2))
    f = chance.choice(["sin", "cos", "exp", "ln", "sqrt"])
    body = chance.choice(
        [p, f"({p})*({q})", f"({q})^3", f"({r})/({q})", f"({q})/({r})", f"x*{f}({q})"]
    )
    if chance.random() < 0.15:
        return Case(f"diff(diff({body}, x), x) = {show(sympy.diff(read(body), X, 2))}")
    return Case(f"diff({body}, x) = {show(sympy.diff(read(body), X))}")


def domains(chance):
    """Formulas that lack a value somewhere, or everywhere."""
    a, b = numbers(chance, 2)
    calls = [
        f"sqrt({a} - {b})",
        f"sqrt(-{a} - x^2)",
        f"sqrt(x - {a})",
        f"ln({a} - {b})",
        f"ln({a} - abs(x))",
        f"log_x({a})",
        f"log_{b % 3}({a})",
        f"tan({a}*pi/2)",
        f"cot({a * 90}°)",
        f"arcsin({a}/{b})",
        f"arccos(x/{a})",
        f"factorial({a} - {b})",
        f"({a} - {b})^(1/4)",
        f"(x - {a})^(-1/3)",
        f"1/(sqrt({a * a}) - {b})",
        f"1/floor(x/{a})",
        f"mod({a}, {b % 3})",
        f"sum(1/(k - {a}), k, 1, {b})",
    ]
    call = chance.choice(calls)
    return Case(
        chance.choice([f"{call} = {call}", f"0*({call}) = 0", f"abs({call}) >= 0"]),
        values=(str(a), str(-a)),
    )


KINDS = [
    connectives,
    roots,
    pieces,
    integers,
    congruences,
    sums,
    exponentials,
    identities,
    angles,
    constants,
    approximations,
    complex_numbers,
    derivatives,
    domains,
]
FAMILIES = [
    family.split()
    for family in (
        "sin cos tan",
        "arcsin arccos arctan",
        "sinh cosh",
        "sqrt cbrt",
        "floor ceil",
        "min max",
        "gcd lcm",
        "abs sgn",
        "Re Im",
        "and or",
    )
]
RELATIONS = ["=", "!=", "<", "<=", ">", ">="]


def mutated(case, chance):
    """The case with one numeral, sign, function or relation changed. It may still be true."""
    is_complex = re.search(r"\bi\b", case.text)  # Complex numbers have no order and no sign.
    lists_values = case.text.count("x = ") == 2  # `x = 1 and x = 2` is read as a list too.
    changes = []
    for token in re.finditer(r"\d+|[A-Za-z]+|[<>!]?=|[<>]|(?<= )[+-](?= )", case.text):
        word = token[0]
        if word.isdigit():
            others = [str(abs(int(word) + step)).zfill(len(word)) for step in (-1, 1, 2)]
            if case.text[token.start() - 1] != ".":
                others = [str(int(other)) for other in others]
        elif word in RELATIONS:
            others = RELATIONS[:2] if is_complex else RELATIONS
        elif (is_complex and word == "abs") or (lists_values and word == "or"):
            continue
        else:
            others = next((each for each in [*FAMILIES, ["+", "-"]] if word in each), [])
        if others := [other for other in others if other != word]:
            changes.append(
                case.text[: token.start()] + chance.choice(others) + case.text[token.end() :]
            )
    return case._replace(text=chance.choice(changes))
