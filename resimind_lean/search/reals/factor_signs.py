"""The sign of a product or a quotient, from the signs of its factors."""

from typing import TYPE_CHECKING

from resimind_lean.search import certificate
from resimind_lean.search.certificate import Absurd
from resimind_lean.search.reals.atoms import Expansion
from resimind_lean.search.reals.polynomial import Problem
from resimind_lean.search.reals.proofs import Fact
from resimind_lean.terms.building import Expr
from resimind_lean.terms.term import Claim

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope

_HIGHEST_POWER = 16


def by_factors(scope: "Scope", goal: Claim, divided: list[Fact]) -> Fact | None:
    """Returns an inequality, or that two sides differ. `divided` says that its divisors are not zero."""
    content, powers = Expansion(Expr(goal.difference())).factors()
    if goal.relation == "=" or not 1 < sum(abs(k) for _, k in powers) <= _HIGHEST_POWER:
        return None
    facts: list[tuple[Fact | Expr, int]] = []
    for factor, k in powers:
        is_strict = goal.relation not in ("<=", ">=") or k < 0
        if goal.relation == "!=" or k % 2 == 0:
            facts.append((scope.need(factor.differs(0)) if is_strict else factor, k))
        elif fact := scope.prove(factor > 0 if is_strict else factor >= 0):
            facts.append((fact, k))
        else:
            facts.append((scope.need(factor < 0 if is_strict else factor <= 0), k))
            content = -content
    if content < 0 and goal.relation != "!=":
        return None
    problem = Problem(goal, [*divided, *(each for each, _ in facts if isinstance(each, Fact))])
    above, below = [certificate.constant(content)], [certificate.fact(problem.goal.negation())]
    for each, k in facts:
        witness = problem.witness(each)
        (above if k > 0 else below).extend(
            [certificate.square(witness)] * (abs(k) // 2) + [witness] * (k % 2)
        )
    denial = certificate.multiply(*below)
    denial = certificate.negate(denial) if goal.relation == "!=" else denial
    return problem.shown_by(Absurd(certificate.add(certificate.multiply(*above), denial)))
