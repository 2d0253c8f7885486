"""A text as statements: chains joined by `and` or `or`, with an arrow or a line break between."""

from typing import NamedTuple

from resimind_lean.terms.lines import ARROWS, BREAK, RELATIONS
from resimind_lean.terms.parsing import Formula, Parser
from resimind_lean.terms.scanning import Scanned, located
from resimind_lean.terms.term import ZERO, Term, product
from resimind_lean.terms.vocabulary import Vocabulary

_AND = (",", ";", "and")


class Statement(NamedTuple):
    joint: str
    """What joins it to the one before: an arrow, `BREAK`, or nothing for the first."""
    formulas: list[Formula]


def parse(text: Scanned, vocabulary: Vocabulary) -> list[Statement]:
    parser = Parser(_both_signs(text) if "±" in text.tokens else text, vocabulary)
    parser.index += parser.peek() in ARROWS
    statements = [Statement("", _conjunction(parser))]
    while joint := parser.peek():
        if joint not in ARROWS and joint != BREAK:
            parser.leftover()
        parser.index += 1
        statements.append(Statement(joint, _conjunction(parser)))
    return statements


def _conjunction(parser: Parser) -> list[Formula]:
    formulas = [_disjunction(parser)]
    while parser.peek() in (*_AND, "."):
        if not parser.peek(1) or parser.peek(1) in (*ARROWS, "and"):
            parser.index += 1
            continue
        if parser.peek() == "." or (
            parser.peek() == "," and parser.peek(-1).isdigit() and parser.peek(1)[0].isdigit()
        ):
            parser.leftover()
        parser.index += 1
        formulas.append(_disjunction(parser))
    # `a, b, c > 0` says the same of each.
    for index in reversed(range(len(formulas) - 1)):
        lone, following = formulas[index], formulas[index + 1]
        if not lone.relations and len(following.relations) == 1 and lone.members[0][-1][0] == "$":
            formulas[index] = Formula([lone.members[0], following.members[1]], following.relations)
    return formulas


def _disjunction(parser: Parser) -> Formula:
    """One of several equations holds just if the product of their differences is zero."""
    start = parser.index
    options = [parser.formula()]
    while parser.peek() == "or":
        parser.index += 1
        options.append(parser.formula())
    if len(options) == 1:
        return options[0]
    if any(option.relations != ["="] for option in options):
        parser.fail(
            "`or` and `±` are read only with plain equations, such as x = 2 or x = 3", start
        )
    differences: list[Term] = [(*option.members[0], *option.members[1], "-") for option in options]
    return Formula([product(differences), ZERO], ["="])


def _both_signs(text: Scanned) -> Scanned:
    """`x = 1 ± 2` as `x = 1 + 2 or x = 1 - 2`."""
    result: list[tuple[str, int]] = []
    part: list[tuple[str, int]] = []
    for index, token in enumerate([*text.tokens, ""]):
        if token and token not in (*ARROWS, BREAK, *_AND, "or", "."):
            part.append((token, index))
            continue
        if any(each == "±" for each, _ in part) and any(each in RELATIONS for each, _ in part):
            plus, minus = (
                [(sign if each == "±" else each, at) for each, at in part] for sign in "+-"
            )
            part = [*plus, ("or", index), *minus]
        result += [*part, (token, index)] if token else part
        part = []
    origins = located(result, len(text.tokens))
    return Scanned(origins.tokens, lambda index: text.offset(origins.offset(index)))
