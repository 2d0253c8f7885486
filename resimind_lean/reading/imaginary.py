"""Whether `i` is the imaginary unit, and which unknowns are then complex.

Terms have no types. A subterm is complex if it holds the unit outside `re`, `im` and `abs`, so a
complex unknown is written out as its two real parts.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from flint import fmpz, nmod

from resimind_lean.reading.constants import EULER, ORDERS, comparisons, rewritten, set_equal_to
from resimind_lean.reading.numerals import constant, is_closed
from resimind_lean.reading.scanning import ReadError
from resimind_lean.reading.vocabulary import Doubt, Vocabulary
from resimind_lean.terms.functions import IMAGINARY, is_opaque, name_of
from resimind_lean.terms.term import (
    ONE,
    ZERO,
    Claim,
    Leaves,
    Term,
    apply,
    arity,
    bound_by,
    call,
    calls,
    claim_with,
    evaluate,
    is_name,
    operands,
    power,
    rational,
    replaced,
    sides,
    spelled,
    start_of,
    variables,
)

_I, _SQRT, _OVERLINE, _MACRON = IMAGINARY[0], call("sqrt", 1), call("overline", 1), "\u0304"
_REAL_VALUED = frozenset(call(name, 1) for name in ("re", "im", "abs"))
_PARTS = frozenset({call("re", 1), call("im", 1), call("conj", 1), _OVERLINE})
_TAKE_COMPLEX = _REAL_VALUED | _PARTS | {call("exp", 1)}
_OF_INTEGERS = frozenset(
    "floor ceil sgn factorial min max gcd lcm binom mod divides congruence error".split()
)
"""Functions that nobody applies to a complex number by accident."""
_USUALLY_COMPLEX = re.compile(r"(?:z|w|omega|ω|zeta|ζ)(?:_.*|\d+)?'*")
_HARDLY_REAL = ("omega", "ω", "zeta", "ζ")
_ROOTS = frozenset({_SQRT, call("radical", 3)})
_INDEXED = re.compile(r"_(?:[ijk]*i[ijk]*$|.*(?<![a-z])i(?![a-z]))")
_CUES = _PARTS | _ROOTS | {"$i", _I}
_PRIME = 2305843009213693921  # It is 1 modulo 4, so -1 has a square root.
_ROOT = nmod(-1, _PRIME).sqrt()


def is_complex(term: Term) -> bool:
    """Whether the term holds the imaginary unit outside `re`, `im` and `abs`."""
    stack: list[bool] = []
    for token in term if _I in term else ():
        first = len(stack) - arity(token)
        stack[first:] = [token == _I or (any(stack[first:]) and token not in _REAL_VALUED)]
    return any(stack)


def complex_unknown(name: str) -> Term:
    """The unknown as its real part plus `i` times its imaginary part. It prints as its name."""
    return spelled((f"$Re({name})", _I, f"$Im({name})", "*", "+"), name)


def is_unknown(term: Term) -> bool:
    """Whether the term is one unknown, real or complex."""
    return is_name(term) or (len(term) == 5 and term == complex_unknown(term[0][4:-1]))


def barred(name: str) -> str | None:
    """The name under the bar, if it has one."""
    letters = unicodedata.normalize("NFD", name)
    return letters.replace(_MACRON, "") if _MACRON in letters else None


@dataclass(frozen=True)
class Reading:
    """How a row with complex numbers is read, in two stages."""

    unit: Callable[[Claim], Claim]
    """Puts in the imaginary unit, and leaves each unknown a name."""
    unknowns: Callable[[Claim], Claim]


def has_cue(tokens: Collection[str]) -> bool:
    """Whether a row with these tokens may have complex numbers."""
    names = (token[1:] for token in tokens if token[0] == "$")
    return not _CUES.isdisjoint(tokens) or any(
        _USUALLY_COMPLEX.fullmatch(name) or barred(name) for name in names
    )


def signs_in(hyps: Sequence[Claim]) -> dict[str, Term]:
    """1 or -1 for each name that a hypothesis puts on one side of zero."""
    bounds = [hyp.oriented() for hyp in hyps if hyp.relation in ORDERS]
    above = {high[0]: ONE for _, low, high in bounds if low == ZERO and is_name(high)}
    return above | {low[0]: (*ONE, "~") for _, low, high in bounds if high == ZERO and is_name(low)}


def _takes_complex_unknowns(
    claims: Sequence[Claim], usual: Collection[str], vocabulary: Vocabulary
) -> bool:
    """Whether a row without `i` is read with complex unknowns, as it may be if it has no others."""
    if not usual or len(usual) < len(variables(sides(claims))):
        return False
    is_doubtful = any(name.startswith(_HARDLY_REAL) for name in usual) or any(
        each[-1] == "@1:abs" and not is_closed(each) for each in calls(sides(claims))
    )
    return vocabulary.settle(Doubt.COMPLEX) if is_doubtful else Doubt.COMPLEX in vocabulary.flipped


def complex_reading(
    claims: Sequence[Claim],
    given: Sequence[Claim],
    signs: Mapping[str, Term],
    vocabulary: Vocabulary,
) -> Reading | None:
    """The reading of a row with complex numbers, or None if all of it is real.

    The comparisons in `given` are among the `claims`. Raises `ReadError` for complex numbers in a
    function that is read only for real ones.
    """
    tokens = {token for side in sides(claims) for token in side}
    real = vocabulary.real.union(vocabulary.declared)
    under_bars = {name: base for name in variables(sides(claims)) if (base := barred(name))}
    usual = {
        name
        for name in (*variables(sides(claims)), *under_bars.values())
        if _USUALLY_COMPLEX.fullmatch(name) and name not in real and name not in under_bars
    }
    said = vocabulary.complex - vocabulary.real
    usual |= said
    is_certain = _I in tokens or bool(said) or not _PARTS.isdisjoint(tokens)
    is_certain |= any(base in usual and name not in real for name, base in under_bars.items())
    has_letter = "$i" in tokens and "i" not in real | vocabulary.indices
    has_letter = has_letter and not _is_bound(claims, given)

    def imaginary_root(term: Term) -> Term:
        return _imaginary_root(term, signs)

    if not (is_certain or has_letter):
        roots = [] if _ROOTS.isdisjoint(tokens) else calls(sides(claims))
        has_root = any(each[-1] in _ROOTS and imaginary_root(each) != each for each in roots)
        is_certain = has_root and vocabulary.settle(Doubt.ROOTS)
        only_w = all(name[0] == "w" for name in usual)
        if not is_certain and (only_w or not _takes_complex_unknowns(claims, usual, vocabulary)):
            return None
    if "$i" in tokens and not has_letter:
        raise ReadError("i is a real variable here, beside complex numbers; give it another name")

    def unit(claim: Claim) -> Claim:
        return rewritten(claim_with(claim, {"$i": IMAGINARY}), _ROOTS, imaginary_root)

    marked = [unit(claim) for claim in claims]
    values = _complex_unknowns(marked, usual, vocabulary.real)
    for name, base in under_bars.items():
        if f"${base}" in values and name not in real:
            values[f"${name}"] = apply("conj", values[f"${base}"])
        elif name not in real:
            raise ReadError(
                f"{name} may be a conjugate, but {base} is read as real; call it z or w"
            )
    full = [claim_with(claim, values) for claim in marked]
    if misuses := list(_misuses(full)):
        if is_certain or any(_is_plainly_complex(*each, full, bool(usual)) for each in misuses):
            place = "an inequality" if misuses[0][0] in ORDERS else f"`{misuses[0][0]}`"
            hint = "; if i is not the imaginary unit, list it in `variables`" if has_letter else ""
            raise ReadError(f"complex numbers are not read in {place}{hint}")
        return None
    if has_letter and not is_certain and vocabulary.settle(Doubt.IMAGINARY):
        return None

    def finished(term: Term) -> Term:
        parts = operands(term)
        if term[-1] not in _PARTS:
            return (*(t for p in parts for t in (apply("re", p) if is_complex(p) else p)), term[-1])
        if not is_complex(parts[0]):
            if term[-1] == _OVERLINE:
                raise ReadError(
                    "a line over a formula is read only as the conjugate of z or a + bi"
                )
            if _I not in term and not real.issuperset(variables(parts)):
                raise ReadError("only z, w, ω and ζ are complex; list real unknowns in `variables`")
        return apply("conj", *parts) if term[-1] == _OVERLINE else term

    ends = _PARTS.union(call(sign, 2) for sign in ORDERS)
    return Reading(unit, lambda claim: rewritten(claim_with(claim, values), ends, finished))


def _is_bound(claims: Sequence[Claim], given: Sequence[Claim]) -> bool:
    """Whether the text uses `i` as a subscript, or gives it a value or a bound."""
    if any(_INDEXED.search(name) for name in variables(sides(claims))):
        return True
    for value in set_equal_to("i", claims):
        is_root = any(_imaginary_root(c, {}) != c for c in calls([value]) if c[-1] in _ROOTS)
        if not is_root and not any(map(_USUALLY_COMPLEX.fullmatch, variables([value]))):
            return True
    if any(claim.relation in ORDERS and ("$i",) in claim[1:] for claim in claims):
        return True
    # An assumption such as `2i + 3 = 7` can hold only of a variable.
    for claim in given:
        gap = claim.difference()
        if claim.relation == "=" and variables([gap]) == ["i"] and not calls([gap]):
            residues = _value(replaced(gap, {"$i": IMAGINARY}))
            if residues and int(residues.at_root):
                return True
    return False


def _imaginary_root(term: Term, signs: Mapping[str, Term]) -> Term:
    """A square root with `i` taken out, if the radicand is a negative number or product."""
    radicand, *exponent = operands(term)
    closed, value = is_closed(radicand), constant(replaced(radicand, signs))
    if value is None or value >= 0 or exponent[1:] not in ([], [("2",)]):
        return term
    if not closed and ("+" in radicand or "-" in radicand):
        return term
    opposite = rational(-value) if closed else (*radicand, "~")
    root = (*(radicand[:-1] if radicand[-1] == "~" else opposite), _SQRT, _I, "*")
    return power(root, int((constant(exponent[0]) or 1) if exponent else 1))


def _complex_unknowns(
    claims: Sequence[Claim], usual: Collection[str], real: Collection[str]
) -> dict[str, Term]:
    values = {f"${name}": complex_unknown(name) for name in usual}
    equations = [
        (name[0], other)
        for claim in comparisons(claims)
        for name, other in (claim[1:], claim[:0:-1])
        if claim.relation == "=" and is_name(name) and name[0][1:] not in real
    ]
    while found := [
        token
        for token, other in equations
        if token not in values and _has_imaginary_part(replaced(other, values))
    ]:
        values |= {token: complex_unknown(token[1:]) for token in found}
    return values


def _misuses(claims: Sequence[Claim]) -> Iterator[tuple[str, Term]]:
    """Each function or order that is given a complex operand and takes none, with that operand."""
    for each in calls(sides(claims)):
        parts = operands(each) if _I in each and each[-1] not in _TAKE_COMPLEX else []
        if each[-1] == "@2:pow" and parts[:1] == [EULER]:
            continue
        for part in parts:
            if is_opaque(part[-1]):  # It is reported for itself.
                continue
            if _I in part if bound_by(each[-1]) else is_complex(part):
                yield name_of(each[-1]), part
    for claim in claims:
        for side in claim[1:] if claim.relation in ORDERS else ():
            if _has_imaginary_part(side):
                yield claim.relation, side


def _is_plainly_complex(name: str, operand: Term, claims: Sequence[Claim], has_z: bool) -> bool:
    """Whether it would be far-fetched to take `i` for a real variable there."""
    if name in ORDERS or name in _OF_INTEGERS:
        return name == "error" and _has_factor_i(operand)
    if has_z or any(_SQRT in term and _has_root_of_negative(term) for term in sides(claims)):
        return True
    if operand == ("1", _I, "+") and name not in (
        "sqrt",
        "root",
        "radical",
    ):  # Compound interest has a principal.
        powers = [each for each in calls(sides(claims)) if each[-1] == "@2:pow"]
        return set(variables(sides(claims))) <= set(variables(powers))
    is_factor = _has_factor_i(operand)
    if name in ("sum", "product"):
        return is_factor and "+" in operand
    if name in ("pow", "sqrt", "root", "radical", "ln", "log", "derivative") or is_factor:
        return is_factor or is_closed(operand) or name == "derivative"
    return is_closed(operand) and (operand != IMAGINARY or any("^2" in t for t in sides(claims)))


def _has_factor_i(term: Term) -> bool:
    return any(
        token == "*" and IMAGINARY in operands(term, end) for end, token in enumerate(term, 1)
    )


def _has_root_of_negative(term: Term) -> bool:
    return any(
        term[n : n + 3] == (_SQRT, _I, "*") and is_closed(term[start_of(term, n) : n])
        for n in range(len(term))
    )


@dataclass(frozen=True)
class _Conjugates:
    """A term's residues at an arbitrary point, with `i` as each square root of -1."""

    at_root: nmod
    at_other: nmod

    def __add__(self, other: "_Conjugates") -> "_Conjugates":
        return _Conjugates(self.at_root + other.at_root, self.at_other + other.at_other)

    def __sub__(self, other: "_Conjugates") -> "_Conjugates":
        return self + -other

    def __mul__(self, other: "_Conjugates") -> "_Conjugates":
        return _Conjugates(self.at_root * other.at_root, self.at_other * other.at_other)

    def __truediv__(self, other: "_Conjugates") -> "_Conjugates":
        return _Conjugates(self.at_root / other.at_root, self.at_other / other.at_other)

    def __pow__(self, exponent: int) -> "_Conjugates":
        return _Conjugates(self.at_root**exponent, self.at_other**exponent)

    def __neg__(self) -> "_Conjugates":
        return _Conjugates(-self.at_root, -self.at_other)


def _real(value: int | fmpz) -> _Conjugates:
    return _Conjugates(nmod(value, _PRIME), nmod(value, _PRIME))


def _function(name: str, arguments: list[_Conjugates]) -> _Conjugates:
    if name == "i" and not arguments:
        return _Conjugates(_ROOT, -_ROOT)
    if name in ("conj", "overline") and len(arguments) == 1:
        return _Conjugates(arguments[0].at_other, arguments[0].at_root)
    if name in ("re", "im", "abs"):
        return _real(hash(f"{name}{arguments}"))
    first, second = [each.at_root for each in arguments], [each.at_other for each in arguments]
    return _Conjugates(nmod(hash(f"{name}{first}"), _PRIME), nmod(hash(f"{name}{second}"), _PRIME))


def _value(term: Term) -> _Conjugates | None:
    leaves = Leaves(lambda digits: _real(fmpz(digits)), lambda name: _real(hash(name)))
    try:
        return evaluate(term, leaves, _function)
    except ZeroDivisionError:
        return None


def _has_imaginary_part(term: Term) -> bool:
    """Whether the imaginary part is not zero everywhere. A term with no value has none."""
    value = _value(term) if is_complex(term) else None
    return value is not None and value.at_root != value.at_other
