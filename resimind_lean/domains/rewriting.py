"""Proposing the next line of an expansion: by a learned rule, or by one law of algebra."""

from collections.abc import Iterator, Sequence

from resimind_lean.memory.lookup import conclusion_of
from resimind_lean.memory.patterns import instantiate, match
from resimind_lean.memory.records import Lemma
from resimind_lean.premises.generalising import additive, is_flat, is_monomial
from resimind_lean.search.algebra import Ring
from resimind_lean.terms.term import Claim, Term, operands, power, signed_sum, start_of, summands


def expanded(term: Term) -> Term:
    """Returns a polynomial multiplied out. Raises `GaveUp` if that would be too large."""
    ring = Ring([term])
    return ring.term(ring.ratio(term).above)


def collected(term: Term) -> Term:
    """Merges like terms in a sum without brackets, and leaves any other term as it is."""
    return expanded(term) if is_flat(term) else term


def _brackets(term: Term) -> Iterator[tuple[int, int]]:
    """The spans of the products, powers and signs that hold a sum, innermost first."""
    holds_a_sum = (end for end, token in enumerate(term, 1) if token[0] in "*/^~")
    spans = ((start_of(term, end), end) for end in holds_a_sum)
    return (span for span in spans if not is_monomial(term[slice(*span)]))


def _replaced(term: Term, span: tuple[int, int], new: Term) -> Term:
    whole = (*term[: span[0]], *collected(new), *term[span[1] :])
    return signed_sum(_opened(whole))


def _opened(term: Term) -> Iterator[tuple[bool, Term]]:
    for minus, part in summands(term):
        inner = _opened(part) if part[-1] in "+-" else [(False, part)]
        yield from ((minus != sign, each) for sign, each in inner)


def by_rule(term: Term, rules: Sequence[Lemma]) -> tuple[Term, Lemma] | None:
    """Returns the term rewritten at its largest part that a rule fits, and the first such rule.

    Returns None if no rule fits.
    """
    equations = [(Claim("=", *operands(conclusion_of(rule))), rule) for rule in rules]
    for span in [(0, len(term)), *reversed([*_brackets(term)])] if rules else ():
        part = additive(term[slice(*span)])
        for equation, rule in equations:
            if (bindings := match(equation.lhs, part)) is not None:
                return _replaced(term, span, instantiate(equation, bindings).rhs), rule
    return None


def by_one_law(term: Term) -> Term:
    """Returns the term after one step: distributing, splitting a power, or collecting terms."""
    span = next(_brackets(term), None)
    if not span:
        return collected(signed_sum(_opened(term)))
    operator, (first, *others) = term[span[1] - 1], operands(term, span[1])
    first, others = signed_sum(_opened(first)), [signed_sum(_opened(other)) for other in others]
    tidy = collected(first)
    if operator[0] == "^":
        exponent = int(operator[1:])
        new = first if exponent else ("1",)
        if exponent > 1:
            new = (*power(first, exponent - 1), *first, "*")
    elif len(summands(tidy)) < len(summands(first)):
        new = (*tidy, *(others[0] if others else ()), operator)
    elif operator == "~":
        new = signed_sum((not minus, part) for minus, part in summands(first))
    elif not is_monomial(first):
        new = signed_sum((minus, (*part, *others[0], operator)) for minus, part in summands(first))
    elif operator == "/":
        new = (*first, *collected(others[0]), "/")
    else:
        new = signed_sum((minus, (*first, *part, "*")) for minus, part in summands(others[0]))
    return _replaced(term, span, new)
