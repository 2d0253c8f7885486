"""A row's fields to claims, in each way that its text can ordinarily be read."""

from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, cast

from resimind_lean.chains.rows import REPEATED
from resimind_lean.chains.steps import Chain
from resimind_lean.chains.typed import COMMENT, GIVEN
from resimind_lean.errors import InputError
from resimind_lean.terms.latex import is_latex, scan_latex
from resimind_lean.terms.lines import ARROWS, BREAK, RELATIONS
from resimind_lean.terms.parsing import Formula
from resimind_lean.terms.scanning import ReadError, Scanned, scan
from resimind_lean.terms.statements import Statement, parse
from resimind_lean.terms.term import Claim, Relation
from resimind_lean.terms.vocabulary import Doubt, Vocabulary

_WHOLE = ("text", "latex")
_FORMS = ("steps", "lhs", *_WHOLE)
_OWN_FIELDS = frozenset({*_FORMS, "rhs", "rel", "hyps", "variables"})
_VOUCHING = ("verified", "trusted")


class Draft:
    """The formulas of one row, scanned but not yet read."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self._parts: dict[str, Scanned | Formula] = {}
        self._variables: list[str] = []
        self._relation: Relation = "="
        self._sympy: Any = None

    def load(self, fields: Mapping[str, Any]) -> None:
        refuse_vouching(fields)
        if repeated := _OWN_FIELDS.intersection(fields.get(REPEATED, ())):
            raise ReadError(f"`{min(repeated)}` is given twice")
        forms = [form for form in _FORMS if fields.get(form) is not None]
        if len(forms) != 1:
            found = f"has both `{forms[0]}` and `{forms[1]}`" if forms else "has no chain"
            raise ReadError(
                f"the row {found}; give one of `steps`, `lhs` with `rhs`, `text` or `latex`"
            )
        if forms == ["steps"]:
            self._add_each("steps", fields["steps"])
        elif forms == ["lhs"]:
            for name in ("lhs", "rhs"):
                self._add(name, fields.get(name))
        else:
            self._add(forms[0], self._without_givens(fields[forms[0]]))
        self._add_each("hyps", fields.get("hyps"))
        if forms[0] not in _WHOLE and fields.get("rel") not in (None, ""):
            self._relation = _relation(fields["rel"])
        names = fields.get("variables") or []
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        if not isinstance(names, list | tuple):
            raise ReadError("`variables` must be a list of names")
        self._variables = ["".join(scan(str(name)).tokens) for name in names]

    def _without_givens(self, text: object) -> object:
        """Takes out `given:` lines and comments, leaving the rest where it stands."""
        if not isinstance(text, str) or ("\n" not in text and "#" not in text):
            return text
        lines = (text if is_latex(text) else COMMENT.sub("", text)).split("\n")
        for index, line in enumerate(lines):
            if given := GIVEN.match(line):
                self._add(f"hyps on its line {index + 1}", " " * given.end() + line[given.end() :])
                lines[index] = ""
        return "\n".join(lines)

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
                text = self.texts[part] = str(value)
                self._parts[part] = (scan_latex if part == "latex" or is_latex(text) else scan)(
                    text
                )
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
        members = Formula([], [])
        statements = [Statement("", [members])]
        for name, part in self._parts.items():
            try:
                read = (
                    parse(part, vocabulary)
                    if isinstance(part, Scanned)
                    else [Statement("", [part])]
                )
                formulas = [formula for statement in read for formula in statement.formulas]
                if name in _WHOLE:
                    statements = read
                elif name.startswith("hyps"):
                    if any(statement.joint in ARROWS for statement in read):
                        raise ReadError("a hypothesis cannot hold an arrow")
                    hyps += (claim for formula in formulas for claim in formula.claims())
                else:
                    self._extend(members, statements, formulas)
            except ReadError as error:
                raise ReadError(error.cause, error.offset, name) from None
        typed = any(isinstance(self._parts.get(form), Scanned) for form in _WHOLE)
        return Chain.of(statements, hyps, vocabulary.doubts, typed=typed)

    def _extend(
        self, members: Formula, statements: list[Statement], formulas: list[Formula]
    ) -> None:
        """Members are expressions, or else every one is a solving step."""
        stepping = "lhs" not in self._parts and bool(formulas[0].relations)
        if stepping and not members.members:
            first = statements[0].formulas[0] is members
            statements[len(statements) - first :] = [Statement("" if first else BREAK, formulas)]
        elif len(formulas) > 1 or formulas[0].relations or statements[0].formulas[0] is not members:
            raise ReadError("this should be one expression; a whole chain goes in `text`")
        else:
            members.relations.extend([self._relation] * bool(members.members))
            members.members.extend(formulas[0].members)


def read_claims(fields: Mapping[str, Any]) -> tuple[Sequence[Claim], Sequence[Claim]]:
    """The links and the hypotheses of one chain without solving steps."""
    draft = Draft()
    try:
        draft.load(fields)
        chain = draft.read()
    except ReadError as error:
        raise InputError(f"{error.part or 'text'}, column {error.offset + 1}: {error}") from None
    if doubts := [doubt for doubt in (Doubt.DIVISION, Doubt.EXPONENT) if doubt in chain.doubts]:
        raise InputError(f"it is ambiguous; {doubts[0].value}")
    if chain.assumed:
        raise InputError("this takes a relation, not solving steps")
    return chain.claims, chain.hyps


def _relation(value: object) -> Relation:
    tokens = scan(str(value)).tokens
    if len(tokens) != 1 or tokens[0] not in RELATIONS:
        raise ReadError(f"`rel` must be one of {', '.join(sorted(RELATIONS))}")
    return cast(Relation, tokens[0])


def refuse_vouching(fields: Mapping[str, Any]) -> None:
    for mark in _VOUCHING:
        if fields.get(mark) or str(fields.get("status")).lower() == mark:
            raise ReadError(f"the row is marked `{mark}`, but input cannot vouch for itself")
