"""Steps that several rules take."""

from typing import TYPE_CHECKING

from resimind_lean.search.reals.atoms import Expansion, head
from resimind_lean.search.reals.proofs import Argument, Fact, congruent, law, trans
from resimind_lean.terms.building import Expr

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope


def recast(scope: "Scope", whole: Expr, *operands: Expr) -> Fact:
    """Returns that the call equals itself with equal operands that are written otherwise."""
    pairs = zip(head(whole)[1], operands, strict=False)
    return congruent(whole, [scope.need(old.equals(new)) for old, new in pairs])


def by_law(
    scope: "Scope", whole: Expr, shape: Expr, name: str, result: Expr, *arguments: Argument
) -> Fact:
    """Returns `whole = result`, by a law that says `shape = result`. The operands only look different."""
    return trans(recast(scope, whole, *head(shape)[1]), law(name, shape.equals(result), *arguments))


def leading_minus(a: Expr) -> bool:
    """Returns whether a tidy term opens with a minus sign. Of `a` and `-a`, just one does."""
    return Expansion(a).ratio.above.leading_coefficient() < 0
