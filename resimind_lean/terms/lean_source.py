"""Statements as Lean source. Numerals are annotated, which saves the elaborator seconds."""

import re
from collections.abc import Sequence

from resimind_lean.terms.printing import Notation
from resimind_lean.terms.term import Claim, arity, function_of, sides

# Any longer word might be a keyword, in Lean or in something that the reader imports.
_SAFE = re.compile(r"[A-Za-zα-κμ-ω](?:_?[0-9]+)?'*")
ANY_FIELD = "𝕜"
THEORIES = {
    "commutative ring": "[Lean.Grind.CommRing 𝕜]",
    "field": "[Lean.Grind.Field 𝕜]",
    "ordered field": "[Lean.Grind.Field 𝕜] [LE 𝕜] [LT 𝕜] [Std.LawfulOrderLT 𝕜] [Std.IsLinearOrder 𝕜] "
    "[Lean.Grind.OrderedRing 𝕜]",
}
_TYPES = ("Rat", "Nat", ANY_FIELD)


def spelling(name: str) -> str:
    """A name that Lean can quote and that hides no type. Different names stay different."""
    escaped = re.sub(r"[^\w']", lambda match: f"%{ord(match[0]):x};", name)
    return escaped + "%" * (name in _TYPES or not name)


def identifier(name: str) -> str:
    return name if _SAFE.fullmatch(name) else f"«{spelling(name)}»"


def binders(claims: Sequence[Claim]) -> dict[str, str]:
    """The Lean name of each variable's and function's token, in order of first appearance."""
    tokens = dict.fromkeys(t for side in sides(claims) for t in side if t[0] in "$@")
    names: dict[str, str] = {}
    taken = {token[1:] for token in tokens if token[0] == "$"}
    for token in tokens:
        name = token[1:]
        if token[0] == "@":
            name = function_of(token)
            while name in taken:
                name += "'"
            taken.add(name)
        names[token] = name
    return names


def notation(names: dict[str, str], over: str = "Rat") -> Notation:
    def call(function: str, arguments: list[str]) -> str:
        head = identifier(names[f"@{len(arguments)}:{function}"])
        return f"({' '.join([head, *(f'({a})' for a in arguments)])})" if arguments else head

    return Notation(
        number=f"({{}} : {over})".format,
        name=identifier,
        exponent=" ^ ({} : Nat)".format,
        call=call,
        operators={operator: f" {operator} " for operator in "+-*/"},
        relations={"!=": "≠", "<=": "≤", ">=": "≥"},
    )


def quantified(names: dict[str, str], over: str = "Rat") -> list[str]:
    """Binders for the functions, and then for the variables."""
    unknowns = [identifier(name) for token, name in names.items() if token[0] == "$"]
    return [
        f"({identifier(name)} : {f'{over} → ' * arity(token)}{over})"
        for token, name in names.items()
        if token[0] == "@"
    ] + [f"({' '.join(unknowns)} : {over})"] * bool(unknowns)


def proposition(
    goal: Claim, hyps: Sequence[Claim], over: str = "Rat", theory: str = THEORIES["ordered field"]
) -> str:
    names = binders([goal, *hyps])
    groups = quantified(names, over)
    groups = [f"{{𝕜 : Type}} {theory}"] * (over == ANY_FIELD) + groups
    body = " → ".join(map(notation(names, over).claim, [*hyps, goal]))
    return f"∀ {' '.join(groups)}, {body}" if groups else body
