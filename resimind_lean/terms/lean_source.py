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
    """Returns a name that Lean can quote and that hides no type. Distinct names stay distinct."""
    escaped = re.sub(r"[^\w']", lambda match: f"%{ord(match[0]):x};", name)
    return f"{escaped}%" if name in _TYPES or not name else escaped


def identifier(name: str) -> str:
    """Returns the name as a Lean identifier, in «» unless it is sure not to be a keyword."""
    return name if _SAFE.fullmatch(name) else f"«{spelling(name)}»"


def binders(claims: Sequence[Claim]) -> dict[str, str]:
    """Maps each variable's and function's token to its Lean name, in order of appearance."""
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
    """Returns the printer of Lean source over the type `over`, given the `binders`."""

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
    """Returns Lean binders over the type `over`: the functions', and then the variables'."""
    unknowns = [identifier(name) for token, name in names.items() if token[0] == "$"]
    functions = [
        f"({identifier(name)} : {f'{over} → ' * arity(token)}{over})"
        for token, name in names.items()
        if token[0] == "@"
    ]
    return [*functions, f"({' '.join(unknowns)} : {over})"] if unknowns else functions


def proposition(
    goal: Claim, hyps: Sequence[Claim], over: str = "Rat", theory: str = THEORIES["ordered field"]
) -> str:
    """Returns the Lean proposition that the hypotheses imply the goal, for all values.

    If `over` is `ANY_FIELD`, it is stated for every type with the instances in `theory`.
    """
    names = binders([goal, *hyps])
    groups = quantified(names, over)
    if over == ANY_FIELD:
        groups.insert(0, f"{{𝕜 : Type}} {theory}")
    body = " → ".join(map(notation(names, over).claim, [*hyps, goal]))
    return f"∀ {' '.join(groups)}, {body}" if groups else body
