"""A row's fields to claims, in each way that its text can ordinarily be read."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from math import inf
from typing import Any

from resimind_lean.errors import InputError, TooHardError
from resimind_lean.reading.chain import Chain
from resimind_lean.reading.context import in_context
from resimind_lean.reading.fields import FORMS, WHOLE, own_fields, relation_in
from resimind_lean.reading.formulas import Formula
from resimind_lean.reading.latex import is_latex, scan_either, scan_latex
from resimind_lean.reading.lines import ARROWS, BREAK
from resimind_lean.reading.phrases import condensed
from resimind_lean.reading.rows import listed
from resimind_lean.reading.scanning import ReadError, Scanned
from resimind_lean.reading.statements import Assertion, Statement, nothing_claimed, one_of, parse
from resimind_lean.reading.typed import COMMENT, GIVEN
from resimind_lean.reading.vocabulary import Doubt, Vocabulary
from resimind_lean.terms.functions import is_integer
from resimind_lean.terms.term import Claim, Term

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DATE = re.compile(
    rf"\d\d?[-.] ?{_MONTH}(?:-\d+)?|{_MONTH}[- ]\d\d?|20\d\d-[01]\d-[0-3]\d|\d\d?/\d\d?/20\d\d"
)
_NOT_AVAILABLE = re.compile(r"(?:^|(?<=[=<>]))\s*(?:N/A|n/a|NA)\s*(?:$|(?=[=<>]))")
_UNSETTLED = (
    *(Doubt.DIVISION, Doubt.EXPONENT, Doubt.FACTORIAL, Doubt.BRACKET, Doubt.SIGNS, Doubt.ARGUMENT),
    *(Doubt.BARS, Doubt.MODULUS, Doubt.REMAINDER, Doubt.SUMMANDS, Doubt.FACTORS),
)
"""The doubts in which neither reading is the usual one."""


class Draft:
    """The formulas of one row, scanned but not yet read."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self.may_be_large = False
        """Whether a reading has met a power that could make large numbers."""
        self._parts: dict[str, Scanned | Statement] = {}
        self._variables: list[str] = []
        self._integers: list[str] = []
        self._relation = "="
        self._sympy: Any = None
        self._room = inf

    def load(self, fields: Mapping[str, Any], *, longest: float = inf) -> None:
        """Scans a row's fields, or raises `ReadError`.

        Raises `TooHardError` if they have more than `longest` characters in all.
        """
        self._room = longest
        fields = own_fields(fields)
        forms = [form for form in FORMS if fields.get(form) is not None]
        if len(forms) != 1:
            found = f"has both `{forms[0]}` and `{forms[1]}`" if forms else "has no chain"
            raise ReadError(
                f"the row {found}; give one of `steps`, `lhs` with `rhs`, `text` or `latex`"
            )
        (form,) = forms
        for name, partners in (("rhs", ("lhs",)), ("rel", ("lhs", "steps"))):
            if fields.get(name) not in (None, "") and form not in partners:
                raise ReadError(f"`{name}` goes with `lhs`, not with `{form}`")
        if form == "steps":
            self._add_each("steps", fields["steps"])
        elif form == "lhs":
            for name in ("lhs", "rhs"):
                self._add(name, fields.get(name))
        else:
            self._add(form, self._without_givens(fields[form]))
        self._add_each("hyps", fields.get("hyps"))
        if fields.get("rel") not in (None, ""):
            self._relation = relation_in(fields["rel"])
        self._variables = _names(fields, "variables")
        self._integers = _names(fields, "integers")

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
        for index, value in enumerate(listed(values)):
            self._add(f"{name}[{index}]", value)

    def _add(self, part: str, value: object) -> None:
        try:
            if (
                isinstance(value, str | int | float | Fraction | Decimal)
                and type(value) is not bool
            ):
                text = self.texts[part] = str(value)
                if _DATE.fullmatch(text):
                    raise ReadError(
                        f"{text} is a date; a spreadsheet keeps a fraction if ' is typed first"
                    )
                self._room -= len(text)
                if self._room < 0:
                    raise TooHardError
                self._parts[part] = scan_latex(text) if part == "latex" else scan_either(text)
            elif any(str(kind.__module__).startswith("sympy.") for kind in type(value).__mro__):
                self._parts[part] = self._from_sympy(value)
            else:
                raise ReadError(
                    "it is missing" if value is None else "it must be a formula as text"
                )
        except ReadError as error:
            raise type(error)(error.cause, error.offset, part) from None
        except ValueError:
            raise ReadError("pass a number of this length as text", 0, part) from None

    def _from_sympy(self, value: object) -> Statement:
        from resimind_lean.reading.symbolic import SympyReader

        self._sympy, self.may_be_large = self._sympy or SympyReader(), True
        read = self._sympy.read(value)
        if isinstance(read, Claim):
            return Statement(
                "",
                [
                    one_of(part.parts("or")) if part.relation == "or" else Assertion((part,))
                    for part in read.parts("and")
                ],
                has_and=True,
            )
        return Statement("", expression=read)

    def read(self, flipped: Collection[Doubt] = ()) -> Chain:
        """Reads the row, taking the second reading for each doubt in `flipped`. May raise `ReadError`."""
        declared = [
            *self._variables,
            *self._integers,
            *(self._sympy.symbols if self._sympy else ()),
        ]
        scanned = self._condensed(declared)
        self._refuse_missing_values(declared)
        vocabulary = Vocabulary(scanned, declared, flipped)
        hyps: list[Claim] = []
        if self._sympy:
            hyps += self._sympy.assumptions()
            vocabulary.symbols = self._sympy.symbols
            vocabulary.complex |= self._sympy.complex
        hyps += [is_integer((f"${name}",)) for name in self._integers]
        alone = not hyps and len(self._parts) == 1
        parts: dict[str, list[Statement]] = {}
        for name, part in self._parts.items():
            given = name.startswith("hyps")
            try:
                read = (
                    parse(scanned[name], vocabulary, given=given, alone=alone)
                    if isinstance(part, Scanned)
                    else [part]
                )
                if given and any(statement.joint in ARROWS for statement in read):
                    raise ReadError("a hypothesis cannot hold an arrow")
                if (given or name in WHOLE) and any(each.expression for each in read):
                    raise nothing_claimed()
            except ReadError as error:
                raise type(error)(error.cause, error.offset, name) from None
            if given:
                hyps += (claim for statement in read for claim in statement.claims)
            else:
                parts[name] = read
        steps, hyps, implied = in_context(list(self._steps(parts, vocabulary)), hyps, vocabulary)
        self.may_be_large |= vocabulary.may_be_large
        return Chain(
            tuple(steps),
            tuple(hyps),
            typed=any(form in scanned for form in WHOLE),
            doubts=frozenset(vocabulary.doubts),
            declared=declared,
            labels=vocabulary.labels,
            written=self.texts.get([*parts][-1], ""),
            implied=implied,
        )

    def _condensed(self, declared: Collection[str]) -> dict[str, Scanned]:
        scanned = {}
        for name, part in self._parts.items():
            try:
                if isinstance(part, Scanned):
                    scanned[name] = condensed(part, declared)
            except ReadError as error:
                raise ReadError(error.cause, error.offset, name) from None
        return scanned

    def _steps(
        self, parts: Mapping[str, list[Statement]], vocabulary: Vocabulary
    ) -> Iterator[Statement]:
        """The parts are all expressions, which the row's relation joins, or else all solving steps."""
        members: list[Term] = []
        stepping = "lhs" not in parts and not any(
            read[0].expression for read in [*parts.values()][:1]
        )
        for index, (name, (first, *rest)) in enumerate(parts.items()):
            if first.expression and not (stepping or rest):
                members.append(first.expression)
            elif stepping and not any(each.expression for each in (first, *rest)):
                yield first._replace(joint=BREAK if index else "")
                yield from rest
            else:
                raise ReadError(
                    "this should be one expression; a whole chain goes in `text`", 0, name
                )
        if stepping and self._relation != "=":
            raise ReadError("`rel` joins expressions, but these steps have relations of their own")
        if len(members) > 1:
            links = Formula(members, [self._relation] * (len(members) - 1)).links(vocabulary)
            yield Statement("", [Assertion(tuple(claims)) for claims in links])
        elif members or not parts:
            raise nothing_claimed()

    def _refuse_missing_values(self, declared: Collection[str]) -> None:
        """`N/A` is no quotient, unless the row uses its letters in some other way."""
        for part, text in self.texts.items():
            if ("NA" in text or "/A" in text or "/a" in text) and (
                found := _NOT_AVAILABLE.search(text)
            ):
                rest = " ".join(
                    [*(_NOT_AVAILABLE.sub("", each) for each in self.texts.values()), *declared]
                )
                if not re.search("[nNaA]", rest):
                    cause = f"`{found[0].strip()}` is not a number; if it has names, list them in `variables`"
                    raise ReadError(cause, found.start(), part)


def _names(fields: Mapping[str, Any], field: str) -> list[str]:
    if not (given := fields.get(field)):
        return []
    if not isinstance(given, str | list | tuple):
        raise ReadError(f"`{field}` must be a list of names")
    names = (
        name for each in listed(given) for name in re.findall(r"(?:[^\s,{]|\{.*?\})+", str(each))
    )
    return ["".join(scan_either(name).tokens) for name in names]


def read_claims(fields: Mapping[str, Any]) -> tuple[Sequence[Claim], Sequence[Claim]]:
    """The links and the hypotheses of one chain without solving steps."""
    draft = Draft()
    try:
        draft.load(fields)
        chain = draft.read()
    except ReadError as error:
        raise InputError(f"{error.part or 'text'}, column {error.offset + 1}: {error}") from None
    if doubts := [doubt for doubt in _UNSETTLED if doubt in chain.doubts]:
        raise InputError(f"it is ambiguous; {doubts[0].value}")
    if len(chain.steps) > 1:
        raise InputError("this takes a relation, not solving steps")
    given = (*chain.hyps, *chain.steps[0].conditions)
    return chain.claims, (*given, *(claim for claim in chain.implied if claim not in given))
