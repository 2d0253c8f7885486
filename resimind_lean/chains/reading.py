"""A row's fields to claims, in each way that its text can ordinarily be read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any, cast

from resimind_lean.terms.parsing import RELATIONS, Formula, parse
from resimind_lean.terms.scanning import ReadError, Scanned, scan
from resimind_lean.terms.term import Claim, Relation
from resimind_lean.terms.vocabulary import Doubt, Vocabulary

_FORMS = ("steps", "lhs", "text")
_OWN_FIELDS = frozenset({*_FORMS, "rhs", "rel", "hyps", "variables"})
_VOUCHING = ("verified", "trusted")


@dataclass(frozen=True)
class Chain:
    links: tuple[Claim, ...]
    hyps: tuple[Claim, ...]
    doubts: frozenset[Doubt]


class Draft:
    """The formulas of one row, scanned but not yet read."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self._parts: dict[str, Scanned | Formula] = {}
        self._variables: list[str] = []
        self._relation: Relation = "="
        self._sympy: Any = None

    def load(self, fields: Mapping[str, Any]) -> None:
        _refuse_vouching(fields)
        if repeated := _OWN_FIELDS.intersection(fields.get("\0repeated", ())):
            raise ReadError(f"`{min(repeated)}` is given twice")
        forms = [form for form in _FORMS if fields.get(form) is not None]
        if len(forms) != 1:
            found = f"has both `{forms[0]}` and `{forms[1]}`" if forms else "has no chain"
            raise ReadError(f"the row {found}; give one of `steps`, `lhs` with `rhs`, or `text`")
        if forms == ["steps"]:
            self._add_each("steps", fields["steps"])
        else:
            for name in ("lhs", "rhs") if forms == ["lhs"] else forms:
                self._add(name, fields.get(name))
        self._add_each("hyps", fields.get("hyps"))
        if forms != ["text"] and fields.get("rel") not in (None, ""):
            self._relation = _relation(fields["rel"])
        names = fields.get("variables") or []
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        if not isinstance(names, list | tuple):
            raise ReadError("`variables` must be a list of names")
        self._variables = ["".join(scan(str(name)).tokens) for name in names]

    def _add_each(self, name: str, values: object) -> None:
        if not isinstance(values, list | tuple):
            values = [] if values in (None, "") else [values]
        for index, value in enumerate(values):
            self._add(f"{name}[{index}]", value)

    def _add(self, part: str, value: object) -> None:
        try:
            if (
                isinstance(value, str | int | float | Fraction | Decimal)
                and type(value) is not bool
            ):
                self.texts[part] = str(value)
                self._parts[part] = scan(self.texts[part])
            elif type(value).__module__.startswith("sympy."):
                self._parts[part] = self._from_sympy(value)
            else:
                raise ReadError(
                    "it is missing" if value is None else "it must be a formula as text"
                )
        except ReadError as error:
            raise ReadError(error.cause, error.offset, part) from None
        except ValueError:
            raise ReadError("pass a number of this length as text", 0, part) from None

    def _from_sympy(self, value: object) -> Formula:
        from resimind_lean.terms.symbolic import SympyReader

        self._sympy = self._sympy or SympyReader()
        read = self._sympy.read(value)
        if isinstance(read, Claim):
            return Formula([read.lhs, read.rhs], [read.relation])
        return Formula([read], [])

    def read(self, flipped: Collection[Doubt] = ()) -> Chain:
        scanned = [part for part in self._parts.values() if isinstance(part, Scanned)]
        declared = [*self._variables, *(self._sympy.symbols if self._sympy else ())]
        vocabulary = Vocabulary(scanned, declared, flipped)
        hyps: list[Claim] = self._sympy.assumptions() if self._sympy else []
        chain = Formula([], [])
        for name, part in self._parts.items():
            try:
                formula = parse(part, vocabulary) if isinstance(part, Scanned) else part
                if name.startswith("hyps"):
                    hyps += _claims(formula)
                elif formula.relations and name != "text":
                    raise ReadError("this should be one expression; a whole chain goes in `text`")
                else:
                    chain.relations.extend([self._relation] if chain.members else formula.relations)
                    chain.members.extend(formula.members)
            except ReadError as error:
                raise ReadError(error.cause, error.offset, name) from None
        return Chain(tuple(_claims(chain)), tuple(hyps), frozenset(vocabulary.doubts))


def _claims(formula: Formula) -> list[Claim]:
    if not formula.relations:
        raise ReadError(
            "nothing is claimed: two sides and a relation are needed (# starts a comment)"
        )
    pairs = zip(formula.relations, pairwise(formula.members), strict=True)
    return [Claim(relation, *sides) for relation, sides in pairs]


def _relation(value: object) -> Relation:
    tokens = scan(str(value)).tokens
    if len(tokens) != 1 or tokens[0] not in RELATIONS:
        raise ReadError(f"`rel` must be one of {', '.join(sorted(RELATIONS))}")
    return cast(Relation, tokens[0])


def _refuse_vouching(fields: Mapping[str, Any]) -> None:
    for mark in _VOUCHING:
        if fields.get(mark) or str(fields.get("status")).lower() == mark:
            raise ReadError(f"the row is marked `{mark}`, but input cannot vouch for itself")
