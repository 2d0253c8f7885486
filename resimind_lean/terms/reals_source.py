"""Statements about the real numbers as Lean source, for any type that obeys the table of laws."""

from collections.abc import Sequence
from dataclasses import replace

from resimind_lean.terms.domain import INDEX_MARK
from resimind_lean.terms.functions import is_opaque
from resimind_lean.terms.lean_source import ANY_FIELD, identifier, notation, quantified
from resimind_lean.terms.printing import in_a_row
from resimind_lean.terms.term import CONNECTIVES, Claim, function_of, sides

_NAMESPACE = "ResiMind.Reals"
ANY_REALS = f"{{{ANY_FIELD} : Type}} [{_NAMESPACE} {ANY_FIELD}]"


class RealsSource:
    """Prints some claims. Their unknowns and opaque functions are quantified in order of appearance."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        tokens = dict.fromkeys(token for side in sides(claims) for token in side)
        self._taken: set[str] = set()
        self.names = {
            token: self._unused(token) for token in tokens if token[0] == "$" or is_opaque(token)
        }
        self._indices: dict[str, str] = {}
        self._notation = replace(
            notation({}, ANY_FIELD),
            name=lambda name: identifier(self.names[f"${name}"]),
            call=self._call,
        )

    def _unused(self, token: str) -> str:
        name = (token[1:] if token[0] == "$" else function_of(token)).replace(INDEX_MARK, "") or "k"
        while name in self._taken:
            name += "'"
        self._taken.add(name)
        return name

    def _index(self, name: str) -> str:
        if name not in self._indices:
            self._indices[name] = identifier(self._unused(f"${name}"))
        return self._indices[name]

    def _call(self, function: str, arguments: list[str]) -> str:
        name, binds, index = function.partition("#")
        if own := self.names.get(f"@{len(arguments)}:{function}"):
            head = identifier(own)
        elif not name:
            return self._index(index)
        else:
            head = f"{_NAMESPACE}.{name}" + ("" if arguments else f" (α := {ANY_FIELD})")
            if binds:
                arguments[-1] = f"fun {self._index(index)} : {ANY_FIELD} => {arguments[-1]}"
        return f"({' '.join([head, *(f'({each})' for each in arguments)])})"

    @property
    def binders(self) -> str:
        """The binders for the type, the functions and the unknowns."""
        return " ".join([ANY_REALS, *quantified(self.names, ANY_FIELD)])

    def claim(self, claim: Claim) -> str:
        """Returns one of the claims as a proposition."""
        if claim.relation not in CONNECTIVES:
            relation = self._notation.relations.get(claim.relation, claim.relation)
            return f"{self._notation.term(claim.lhs)} {relation} {self._notation.term(claim.rhs)}"
        parts = map(self.claim, in_a_row(claim))
        return f"({(' ∧ ' if claim.relation == 'and' else ' ∨ ').join(parts)})"
