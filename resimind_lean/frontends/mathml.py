"""Terms as MathML, which browsers typeset with no script and no download."""

import re
from html import escape
from unicodedata import lookup

from resimind_lean.reading.vocabulary import GREEK
from resimind_lean.terms.term import Claim, Term, arity, function_of

_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)
_RELATIONS = {"!=": "≠", "<=": "≤", ">=": "≥"}
_LONGEST = 3_000  # Tokens. Browsers lay out longer formulas very slowly.


def _row(*parts: str) -> str:
    return f"<mrow>{''.join(parts)}</mrow>"


def _at_least(level: int, entry: tuple[int, str]) -> str:
    return entry[1] if entry[0] >= level else _row("<mo>(</mo>", entry[1], "<mo>)</mo>")


def _name(name: str) -> str:
    base, _, index = name.partition("_")
    if base in GREEK or base == "pi":
        case = "CAPITAL" if base[0].isupper() else "SMALL"
        base = lookup(f"GREEK {case} LETTER {base.upper().replace('LAMBDA', 'LAMDA')}")
    letter = f"<mi>{escape(base)}</mi>"
    return f"<msub>{letter}<mi>{escape(index.strip('{}'))}</mi></msub>" if index else letter


def _call(name: str, arguments: list[tuple[int, str]]) -> str:
    inside = "<mo>,</mo>".join(text for _, text in arguments)
    if name == "sqrt":
        return f"<msqrt>{inside}</msqrt>"
    if name == "pow" and len(arguments) == 2:
        return f"<msup>{_at_least(_ATOM, arguments[0])}{arguments[1][1]}</msup>"
    return _row(_name(name), _row("<mo>(</mo>", inside, "<mo>)</mo>")) if arguments else _name(name)


def term(tokens: Term) -> str:
    """Returns the term as MathML. One that is too long to typeset is only counted."""
    if len(tokens) > _LONGEST:
        return f"<mtext>[{len(tokens):,} symbols]</mtext>"
    stack: list[tuple[int, str]] = []
    for token in tokens:
        first = len(stack) - arity(token)
        stack[first:] = [_node(token, stack[first:])]
    return stack[0][1]


def _node(token: str, operands: list[tuple[int, str]]) -> tuple[int, str]:
    match token[0], operands:
        case "+" | "-", [left, right]:
            bracketed = _at_least(_ATOM if right[0] in (_SUM, _SIGNED) else _SUM, right)
            return _SUM, _row(left[1], f"<mo>{token.replace('-', '−')}</mo>", bracketed)
        case "*", [left, right]:
            second = _at_least(_POWER, right)
            opening = second.replace("<mrow>", "").replace("<msup>", "")
            has_word = re.search(r"<mi>[^<]{2}", left[1][-80:] + second[:80])
            times = "·" if has_word or opening.startswith(("<mn>", "<mfrac>")) else "&#8290;"
            level = _SIGNED if left[0] == _SIGNED else _PRODUCT
            return level, _row(_at_least(_PRODUCT, left), f"<mo>{times}</mo>", second)
        case "/", [above, below]:
            return _POWER, f"<mfrac>{above[1]}{below[1]}</mfrac>"
        case "~", [operand]:
            return _SIGNED, _row("<mo>−</mo>", _at_least(_POWER, operand))
        case "^", [base]:
            return _POWER, f"<msup>{_at_least(_ATOM, base)}<mn>{token[1:]}</mn></msup>"
        case "@", _:
            return _ATOM, _call(function_of(token), operands)
    return _ATOM, _name(token[1:]) if token[0] == "$" else f"<mn>{token}</mn>"


def claim(value: Claim) -> str:
    """Returns the claim as a `<math>` element."""
    relation = escape(_RELATIONS.get(value.relation, value.relation))
    return f'<math displaystyle="true">{term(value.lhs)}<mo>{relation}</mo>{term(value.rhs)}</math>'
