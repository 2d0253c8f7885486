"""Rules for the real and the imaginary part of a complex term, and for its modulus."""

from typing import TYPE_CHECKING

from resimind_lean.search.reals.atoms import head
from resimind_lean.search.reals.definitions import COMPLEX, MODULUS, filled
from resimind_lean.search.reals.proofs import CHECKED, Fact, by_definition, law, trans
from resimind_lean.terms.building import Expr, applied, exactly

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope


def _parts(*numbers: Expr) -> list[Expr]:
    return [applied(part, z) for z in numbers for part in ("re", "im")]


def of_modulus(_: "Scope", z: Expr) -> Fact:
    """Unfolds the modulus."""
    return by_definition(applied("Complex.abs", z), filled(MODULUS, *_parts(z)))


def of_part(part: str, scope: "Scope", z: Expr) -> Fact:
    """Writes a part of `z` by the parts of its operands. A power is found by squaring."""
    whole, (name, operands) = applied(part, z), head(z)
    if name == "Complex.of":
        return by_definition(whole, operands[0] if part == "re" else exactly(0))
    if name != "Complex.pow":
        step = by_definition(whole, filled(COMPLEX[name][part == "im"], *_parts(*operands)))
        return trans(step, scope.rewriter.tidy(step.value))
    base, k = operands[0], int(operands[1].term[0])
    if k <= 1:
        result = applied(part, base) if k else exactly(int(part == "re"))
        return law(f"{part}_pow_{'one' if k else 'zero'}", whole.equals(result), base)
    halves = k // 2, k - k // 2
    product = applied("Complex.mul", *(applied("Complex.pow", base, half) for half in halves))
    return law(f"{part}_pow_add", whole.equals(applied(part, product)), base, *halves, k, CHECKED)
