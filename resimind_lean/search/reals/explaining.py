"""What the sides of a wrong claim come to, and what its right side should have been."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import arb, fmpq

from resimind_lean.search.clock import GaveUp, Limit
from resimind_lean.search.mismatch import Mismatch, rounding
from resimind_lean.search.reals.atoms import atoms_of, head, is_closed
from resimind_lean.search.reals.deciding import with_square_roots
from resimind_lean.search.reals.numeric import Number, as_fraction, sign, value
from resimind_lean.search.reals.proofs import assume
from resimind_lean.search.reals.rules.shared import leading_minus
from resimind_lean.search.reals.scope import Scope
from resimind_lean.terms.building import Expr, applied, exactly
from resimind_lean.terms.domain import requirements
from resimind_lean.terms.functions import IMAGINARY, is_integer
from resimind_lean.terms.meaning import with_sorts
from resimind_lean.terms.printing import PLAIN, decimal, relation_of
from resimind_lean.terms.term import (
    CONNECTIVES,
    ONE,
    ZERO,
    Claim,
    Spelled,
    Term,
    replaced,
    signed_sum,
    spelled,
)

_SECONDS = 5  # An explanation must not cost much more than its verdict.
_LARGEST_DENOMINATOR = 10**12  # Of a value that is worth testing for being exact.
_PLAIN_CONSTANTS = ("@0:pi", "@0:degree", "@0:e")
_EXPECTED = ("@1:sqrt", "@1:abs", "@1:sin", "@1:cos", *IMAGINARY)


def _parts(term: Term) -> tuple[Expr, Expr]:
    """The real and the imaginary part, as real terms."""
    sorted_ = with_sorts(Claim("=", applied("re", Expr(term)).term, applied("im", Expr(term)).term))
    return Expr(sorted_.lhs), Expr(sorted_.rhs)


def _at(term: Term, point: Mapping[str, Term]) -> Term:
    return replaced(term, {f"${name}": tuple(each) for name, each in point.items()})


def _shown(number: Number) -> str:
    if isinstance(number, fmpq):
        return str(number)
    return decimal(as_fraction(number)).removesuffix("…") + "…" if sign(number) else "0"


def _number(a: Expr) -> Number:
    """The value, as a fraction if rewriting shows that it is one."""
    found = value(a.term)
    if isinstance(found, arb) and found.is_finite():
        middle = as_fraction(found)
        near = Fraction(int(middle.p), int(middle.q)).limit_denominator(_LARGEST_DENOMINATOR)
        if not sign(found - fmpq(*near.as_integer_ratio())):
            with suppress(GaveUp), Limit(_SECONDS / 5):
                return value(Scope().rewriter.tidy(a).claim.rhs)
    return found


def _value_of(written: Term, point: Mapping[str, Term]) -> str:
    term = _at(written, point)
    if "@0:degree" in term and len(atoms_of([term])) == 1 == len({t for t in term if t[0] == "@"}):
        with suppress(ZeroDivisionError):
            if not value(replaced(term, {"@0:degree": ZERO})):
                return f"{value(replaced(term, {'@0:degree': ('1',)}))}°"
    if isinstance(term[-1], Spelled) and is_closed(written):
        return PLAIN.term(term)
    real, imaginary = map(_number, _parts(term))
    if not sign(imaginary):
        return _shown(real)
    unit = f"{_shown(imaginary).lstrip('-')}*i".removeprefix("1*")
    if not sign(real):
        return f"-{unit}" if imaginary < 0 else unit
    return f"{_shown(real)} {'-' if imaginary < 0 else '+'} {unit}"


def sides_at(claim: Claim, point: Mapping[str, Term]) -> tuple[str, str] | None:
    """Returns the two sides at the point. Those of a congruence are its residues."""
    left, right = claim[1:]
    match head(left):
        case "error", [a, b]:
            left, right = a.term, b.term
        case "congruence", [a, b, m]:
            left, right = (applied("mod", side, m).term for side in (a, b))
        case "divides", _:
            return None
    with suppress(GaveUp, ZeroDivisionError, KeyError), Limit(_SECONDS):
        if claim.relation not in CONNECTIVES:
            return _value_of(left, point), _value_of(right, point)
    return None


def rounding_at(claim: Claim, point: Mapping[str, Term]) -> str | None:
    """Like `mismatch.rounding`, for an equation whose other side need not be rational."""
    for written, other in (claim[1:], claim[:0:-1]):
        if any(token[0] in "$@" for token in written):
            continue
        with suppress(GaveUp, ZeroDivisionError, KeyError), Limit(_SECONDS):
            real, imaginary = map(_number, _parts(_at(other, point)))
            exact = real if isinstance(real, fmpq) else as_fraction(real)
            if not sign(imaginary):
                return rounding(Claim("=", written, ("$exact",)), {"exact": exact})
    return None


def correction(claim: Claim, hyps: Sequence[Claim]) -> tuple[Claim, Term] | None:
    """Returns a claim that should hold in place of a wrong one, and its new right side."""
    with suppress(GaveUp, ZeroDivisionError, KeyError), Limit(_SECONDS):
        match head(claim.lhs):
            case "error", [a, d] if relation_of(claim)[0] == "≈" and is_closed(a.term):
                return _rounded(a, d, Expr(claim.rhs))
            case "congruence", [a, _, m] if claim.relation == "=" and is_closed(a.term + m.term):
                residue = Scope().rewriter.tidy(applied("mod", a, m)).value
                return claim._replace(lhs=applied("congruence", a, residue, m).term), residue.term
            case "congruence" | "divides", _:
                return None
        is_solving = any(hyp.relation in ("=", "or") and hyp != is_integer(hyp.rhs) for hyp in hyps)
        if (
            claim.relation == "="
            and not is_solving
            and _is_simpler(right := _right_side(claim, hyps), claim)
        ):
            return claim._replace(rhs=right), right
    return None


def _is_simpler(right: Term, claim: Claim) -> bool:
    """Whether it works the left side out, in functions that the author would expect."""
    own, left = (
        Counter(t for t in term if t[0] == "@" and t not in _PLAIN_CONSTANTS)
        for term in (right, claim.lhs)
    )
    return right != claim.lhs and (
        not own or (own != left and set(own) <= {*claim.as_term(), *_EXPECTED})
    )


def _rounded(a: Expr, written: Expr, tolerance: Expr) -> tuple[Claim, Term] | None:
    unit = value((2 * tolerance).term)
    if not isinstance(unit, fmpq):
        return None
    nearest = as_fraction(arb(value(applied("floor", a / unit + fmpq(1, 2)).term))) * unit
    right = spelled(exactly(nearest).term, decimal(nearest))
    if not nearest or right == written.term:
        return None
    return Claim("<=", applied("error", a, Expr(right)).term, tolerance.term), right


def _right_side(claim: Claim, hyps: Sequence[Claim]) -> Term:
    """The left side worked out, in the shape of the right side where that is a polynomial too."""
    left = claim.lhs
    if any(token[0] == "@" and token not in _PLAIN_CONSTANTS for token in left) or hyps:
        defined = (each.claim for each in requirements([left]) if not each.ranges)
        rewriter = Scope(assume(with_sorts(each)) for each in (*defined, *hyps)).rewriter
        real, imaginary = (
            with_square_roots(rewriter.tidy(part).claim.rhs) for part in _parts(left)
        )
        if imaginary == ZERO:
            return real
        minus = leading_minus(Expr(imaginary))
        size = rewriter.tidy(-Expr(imaginary) if minus else Expr(imaginary)).claim.rhs
        unit = IMAGINARY if size == ONE else (*with_square_roots(size), *IMAGINARY, "*")
        return signed_sum([(minus, unit)] if real == ZERO else [(False, real), (minus, unit)])
    if any(token[0] == "@" and token not in _PLAIN_CONSTANTS for token in claim.rhs):
        claim = claim._replace(rhs=ZERO)
    return Mismatch(claim, ()).repair()
