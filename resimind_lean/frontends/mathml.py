"""Terms as MathML, which browsers typeset with no script and no download."""

import re
from html import escape
from unicodedata import lookup

from resimind_lean.reading.words import GREEK
from resimind_lean.terms.printing import as_written, in_a_row, relation_of
from resimind_lean.terms.term import CONNECTIVES, Claim, Spelled, Term, arity, function_of

_OPEN, _SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(6)
_RELATIONS = {"!=": "≠", "<=": "≤", ">=": "≥", "|": "∣", "=...": "="}
# A browser stretches bars and brackets only with a mathematical font, which may be missing.
_OVERLINED = "border-top: .07em solid; padding-top: .12em"
_TALL = '<mo stretchy="false" style="transform: scaleY(2.1)">{}</mo>'
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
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


def _fenced(inside: str, fences: str = "()") -> str:
    return _row(f"<mo>{fences[0]}</mo>", inside, f"<mo>{fences[1]}</mo>")


def _remainder(dividend: tuple[int, str], modulus: tuple[int, str]) -> tuple[int, str]:
    return _OPEN, _row(_at_least(_SIGNED, dividend), "<mo>mod</mo>", _at_least(_POWER, modulus))


def _call(function: str, arguments: list[tuple[int, str]]) -> tuple[int, str]:
    name, _, index = function.partition("#")
    head = _name(name.title() if name in ("re", "im") else name)
    match name, arguments:
        case "", []:
            return _ATOM, _name(index)
        case "degree", []:
            return _POWER, _row("<mn>1</mn><mo>°</mo>")
        case "°" | "factorial", [operand]:
            return _POWER, _row(
                _at_least(_ATOM, operand), f"<mo>{'°' if name == '°' else '!'}</mo>"
            )
        case "abs" | "floor" | "ceil", [(_, inside)]:
            return _ATOM, _fenced(inside, _FENCES[name])
        case "conj", [(_, inside)]:
            return _ATOM, f'<mrow style="{_OVERLINED}">{inside}</mrow>'
        case "sqrt", [(_, inside)]:
            return _ATOM, f"<msqrt>{inside}</msqrt>"
        case "root", [(_, degree), (_, inside)]:
            return _ATOM, f"<mroot>{inside}{degree}</mroot>"
        case "pow", [base, (_, exponent)]:
            return _POWER, f"<msup>{_at_least(_ATOM, base)}{exponent}</msup>"
        case "radical", [base, (_, above), (_, below)]:
            return (
                _POWER,
                f"<msup>{_at_least(_ATOM, base)}{_row(above, '<mo>/</mo>', below)}</msup>",
            )
        case "binom", [(_, above), (_, below)]:
            stack = f'<mfrac linethickness="0">{above}{below}</mfrac>'
            return _ATOM, _row(_TALL.format("("), stack, _TALL.format(")"))
        case ("mod", [dividend, modulus]) | ("divides", [modulus, dividend]):
            return _remainder(dividend, modulus)
        case "congruence", [left, right, modulus]:
            return _remainder(_node("-", [left, right]), modulus)
        case "error", [left, right]:
            return _ATOM, _fenced(_node("-", [left, right])[1], "||")
        case "sum" | "product", [(_, low), (_, high), body] if index:
            sign, below = "∑" if name == "sum" else "∏", _row(_name(index), "<mo>=</mo>", low)
            head = f"<munderover><mo>{sign}</mo>{below}{high}</munderover>"
            return _SUM, _row(head, _at_least(_PRODUCT, body))
        case "derivative", [(_, point), (_, body)] if index:
            whole = _row(
                f"<mfrac><mi>d</mi>{_row('<mi>d</mi>', _name(index))}</mfrac>", _fenced(body)
            )
            if point != _name(index):
                at = _row(_name(index), "<mo>=</mo>", point)
                whole = f"<msub>{_row(whole, '<mo>|</mo>')}{at}</msub>"
            return _SUM, whole
        case "log", [value, (_, base)]:
            head, arguments = f"<msub>{head}{base}</msub>", [value]
    inside = "<mo>,</mo>".join(text for _, text in arguments)
    return _ATOM, _row(head, _fenced(inside)) if arguments else head


def term(tokens: Term) -> str:
    """Returns the term as MathML. One that is too long to typeset is only counted."""
    if len(tokens) > _LONGEST:
        return f"<mtext>[{len(tokens):,} symbols]</mtext>"
    stack: list[tuple[int, str]] = []
    for token in as_written(tokens):
        first = len(stack) - arity(token)
        stack[first:] = [_node(token, stack[first:])]
    return stack[0][1]


def _node(token: str, operands: list[tuple[int, str]]) -> tuple[int, str]:
    if isinstance(token, Spelled) and not (operands and operands[0][0] == _SIGNED):
        return _ATOM, _name(token.text) if token.text[
            0
        ].isalpha() else f"<mn>{escape(token.text)}</mn>"
    match token[0], operands:
        case "+" | "-", [left, right]:
            bracketed = _at_least(_ATOM if right[0] in (_SUM, _SIGNED) else _SUM, right)
            return _SUM, _row(
                _at_least(_SUM, left), f"<mo>{token.replace('-', '−')}</mo>", bracketed
            )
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
            return _call(function_of(token), operands)
    return _ATOM, _name(token[1:]) if token[0] == "$" else f"<mn>{token}</mn>"


def _claim(value: Claim) -> str:
    if value.relation in CONNECTIVES:
        parts = (
            _fenced(_claim(part)) if part.relation in CONNECTIVES else _claim(part)
            for part in in_a_row(value)
        )
        return f"<mtext>&#160;{value.relation}&#160;</mtext>".join(parts)
    sign, left, right, modulus = relation_of(value)
    after = "<mi>ℤ</mi>" if sign == "∈" else term(right)
    if right[-1] == "@2:mod" and sign != "∈":
        after = _fenced(after)
    if sign == "=...":
        after += "<mo>…</mo>"
    if modulus:
        after += '<mspace width="0.6em"/>' + _fenced(f"<mtext>mod&#160;</mtext>{term(modulus)}")
    return f"{term(left)}<mo>{escape(_RELATIONS.get(sign, sign))}</mo>{after}"


def claim(value: Claim) -> str:
    """Returns the claim as a `<math>` element."""
    return f'<math displaystyle="true">{_claim(value)}</math>'
