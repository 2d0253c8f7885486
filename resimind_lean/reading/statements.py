"""A text as statements: relations joined by `and` or `or`, with an arrow or a line break between."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from resimind_lean.reading.lines import ARROWS, BREAK, GAP, RELATIONS
from resimind_lean.reading.parsing import Formula, Parser
from resimind_lean.reading.scanning import ReadError, Scanned
from resimind_lean.reading.vocabulary import Doubt, Vocabulary
from resimind_lean.reading.words import CONDITIONS, QUANTIFIERS, REASONS
from resimind_lean.terms.term import ZERO, Claim, Term, is_name, product, variables
from resimind_lean.terms.values import Probe

_AND = (",", ";", "and", GAP)
_ENDS = ("", ".", BREAK, *ARROWS)
_UPPER, _LOWER = {"±": "+", "∓": "-"}, {"±": "-", "∓": "+"}
_ASCENDING, _DESCENDING = {"<", "<="}, {">", ">="}


class Assertion(NamedTuple):
    """What one relation sign says: one claim, or one for each sign of `±` or each side of `or`."""

    cases: tuple[Claim, ...]
    either: bool = False
    """Whether one of the cases is enough. They are then all equations."""
    opens_chain: bool = False

    @property
    def claims(self) -> tuple[Claim, ...]:
        """One of several equations holds just if the product of their differences is zero."""
        if not self.either:
            return self.cases
        return (Claim("=", product(case.difference() for case in self.cases), ZERO),)


class Statement(NamedTuple):
    """Some assertions under some conditions, or else a bare `expression`."""

    joint: str
    """What joins it to the one before: an arrow, `BREAK`, or nothing for the first."""
    assertions: Sequence[Assertion] = ()
    conditions: Sequence[Claim] = ()
    expression: Term | None = None
    has_and: bool = False
    """Whether it says `and`, and does not just set its assertions side by side."""

    @property
    def claims(self) -> tuple[Claim, ...]:
        """The claims of all its assertions."""
        return tuple(claim for assertion in self.assertions for claim in assertion.claims)


class _Item(NamedTuple):
    """One of the things that commas, `and` and gaps separate."""

    separator: str
    formula: Formula
    assertions: list[Assertion]


def parse(text: Scanned, vocabulary: Vocabulary, *, given: bool, alone: bool) -> list[Statement]:
    """Reads the statements of a text, or raises `ReadError`.

    `given` says that the text is a hypothesis, and `alone` that its chain has none.
    """
    return _Reader(text, vocabulary, given=given, alone=alone).statements()


def nothing_claimed() -> ReadError:
    """The error for text that has no relation."""
    return ReadError("nothing is claimed: two sides and a relation are needed (# starts a comment)")


class _Reader(Parser):
    def __init__(self, text: Scanned, vocabulary: Vocabulary, *, given: bool, alone: bool) -> None:
        super().__init__(text, vocabulary)
        self.given = given
        self.alone = alone and BREAK not in self.tokens and ARROWS.isdisjoint(self.tokens)
        self.has_signs = not _UPPER.keys().isdisjoint(self.tokens)
        if self.has_signs:
            self.tokens = [_UPPER.get(token, token) for token in self.tokens]

    def statements(self) -> list[Statement]:
        self.index += self.peek() in ARROWS
        statements = [self.statement("")]
        while joint := self.peek():
            if joint not in ARROWS and joint != BREAK:
                self.leftover()
            self.index += 1
            statements.append(self.statement(joint))
        return statements

    def statement(self, joint: str) -> Statement:
        start, items = self.index, self.items()
        if len(items) == 1 and not items[0].assertions:
            return Statement(joint, expression=items[0].formula.members[0])
        items, conditions = _distributed(items), self.margin()
        if len(items) > 1 and not self.given and not _is_bound(items[0]):
            bounds = len(items)
            while _is_bound(items[bounds - 1]):
                bounds -= 1
            # With nothing given, `x != 1` cannot be a claim. Otherwise it may be a conclusion.
            if bounds < len(items) and (self.alone or self.vocabulary.settle(Doubt.CONDITION)):
                items, conditions = items[:bounds], [*_claims(items[bounds:]), *conditions]
        assertions = [each for item in items for each in item.assertions]
        choices = [each for each in assertions if each.either]
        if len(items) > 1 and any(len({case.lhs for case in each.cases}) > 1 for each in choices):
            self.fail(
                "ambiguous: `and` or `or` may bind tighter; give each case its own row", start
            )
        if len(choices) > 1 and "∓" in self.text.tokens[start : self.index]:
            self.fail("signs that are paired between equations are not read", start)
        return Statement(
            joint, assertions, conditions, has_and="and" in self.tokens[start : self.index]
        )

    def items(self) -> list[_Item]:
        items = [self.disjunction("")]
        while (separator := self.peek()) in (*_AND, "."):
            numbered = self.peek(1) + self.peek(3) == "()" and self.peek(2)[0].isdigit()
            if separator == GAP and numbered and self.peek(4) in _ENDS:
                self.index += 4  # An equation's number.
                continue
            following = self.peek(1)
            if following in ("", *ARROWS, "and", GAP, *CONDITIONS) or self.at_remark(1):
                self.index += 1
                continue
            between_digits = self.peek(-1).isdigit() and following[0].isdigit()
            if separator == "." or (separator == "," and between_digits):
                self.leftover()
            self.index += 1
            items.append(self.disjunction(separator))
        return items

    def at_remark(self, ahead: int) -> bool:
        """Whether a relation in brackets starts here, as in `x/x = 1 (x != 0)`."""
        depth = 0
        while self.peek(ahead) == "(" or depth:
            token, ahead = self.peek(ahead), ahead + 1
            depth += (token == "(") - (token == ")")
            if token in RELATIONS or token in _ENDS or not depth:
                return token in RELATIONS
        return False

    def adjacent(self, token: str) -> bool:
        # Looking ahead costs the bracket's length, so only a name and a relation are looked for.
        remark = token == "(" and (self.peek(2) in RELATIONS or self.peek(1) in CONDITIONS)
        return not (remark and not self.brackets) and super().adjacent(token)

    def margin(self) -> list[Claim]:
        """Reads the conditions after a statement, as in `for x > 1`."""
        bracketed = self.at_remark(0)
        if not bracketed and self.peek() not in CONDITIONS:
            return []
        self.index += bracketed
        word = self.peek()
        while self.peek() in CONDITIONS or self.peek() in QUANTIFIERS:
            self.index += 1
        start, items = self.index, self.items()
        if bracketed:
            if self.peek() != ")":
                self.unexpected(self.peek(), "a closing bracket")
            self.index += 1 + (self.peek(1) in (".", ","))
        names = [item.formula.members[0] for item in items if not item.assertions]
        if len(names) == len(items) and all(is_name(name) and len(name[0]) == 2 for name in names):
            return []  # `for all x` goes without saying.
        if self.given:
            self.fail("a hypothesis cannot have a condition of its own", start)
        items = _distributed(items)
        if word in REASONS and not all(map(_is_bound, items)):
            self.fail(f"what follows `{word}` cannot be assumed; put it first, with =>", start)
        return _claims(items)

    def disjunction(self, separator: str) -> _Item:
        start = self.index
        formula, assertions = self.relations()
        if self.peek(self.peek() == ",") != "or":
            return _Item(separator, formula, assertions)
        cases, worked_out = list[Claim](), list[Assertion]()
        option = formula
        while True:
            if not formula.relations or not set(option.relations) <= {"="}:
                self.fail("`or` is read only between equations, such as x = 2 or x = 3", start)
            cases += (
                assertions[0].cases
                if assertions
                else [Claim("=", formula.members[0], option.members[0])]
            )
            worked_out += assertions[1:]  # As `6/2 = 3` is in `x = 6/2 = 3 or x = 0`.
            if self.peek(self.peek() == ",") != "or":
                return _Item(
                    separator,
                    formula,
                    [Assertion(tuple(cases), True, bool(worked_out)), *worked_out],
                )
            self.index += 1 + (self.peek() == ",")
            option, assertions = self.relations()

    def relations(self) -> tuple[Formula, list[Assertion]]:
        """Reads a formula, and reads it again with the lower signs if it has `±`."""
        start, upper = self.index, self.formula()
        written = self.text.tokens[start : self.index] if self.has_signs else ()
        opens = len(upper.relations) > 1
        if _LOWER.keys().isdisjoint(written):
            claims = enumerate(_links(upper))
            return upper, [Assertion((claim,), False, opens and not n) for n, claim in claims]
        if not upper.relations:
            self.fail("± is read only in a relation", start)
        self.tokens[start : self.index] = [_LOWER.get(token, token) for token in written]
        self.index = start
        pairs = enumerate(zip(_links(upper), _links(self.formula()), strict=True))
        return upper, [
            Assertion(tuple(dict.fromkeys(pair)), self.is_choice(*pair), opens and not n)
            for n, pair in pairs
        ]

    def is_choice(self, upper: Claim, lower: Claim) -> bool:
        """`x = ±2` offers a choice of signs, but `(x ± 1)^2 = x^2 ± 2x + 1` claims both."""
        left, right = ({*variables([side])} for side in upper[1:])
        if upper == lower or upper.relation != "=" or not (left or right):
            return False
        if any(Probe().value(claim.difference()) == 0 for claim in (upper, lower)):
            return False
        if left.isdisjoint(right) and (upper.lhs == lower.lhs or upper.rhs == lower.rhs):
            return True
        return self.vocabulary.settle(Doubt.SIGNS)


def _links(formula: Formula) -> Iterator[Claim]:
    for relation, (lhs, rhs) in zip(formula.relations, pairwise(formula.members), strict=True):
        yield Claim(relation, lhs, rhs)


def _claims(items: Sequence[_Item]) -> list[Claim]:
    return [claim for item in items for each in item.assertions for claim in each.claims]


def _is_bound(item: _Item) -> bool:
    """Whether it only confines names, as `x != 1`, `0 < t < 1` and `a > b` do."""
    members = item.formula.members
    simple = all(is_name(member) or not variables([member]) for member in members)
    return simple and "=" not in item.formula.relations and any(map(is_name, members))


def _distributed(items: list[_Item]) -> list[_Item]:
    """Completes what a list leaves out: `a, b > 0`, `0 < a, b < 1` and `x = 2, -2`."""
    result: list[_Item] = []
    index = 0
    while index < len(items):
        first, end = items[index], index + 1
        listed = is_name(first.formula.members[-1]) and len(first.formula.members) <= 2
        while listed and end < len(items) and _goes_on_listing(first, items[end]):
            end += 1
            listed = not items[end - 1].assertions
        run, index = items[index:end], end
        before, after = first.formula, run[-1].formula
        if len(run) > 1 and (before.relations or after.relations):
            names = [before.members[-1], *(item.formula.members[0] for item in run[1:])]
            for name in names:
                members = [*before.members[:-1], name, *after.members[1:]]
                result.append(_item(Formula(members, [*before.relations, *after.relations])))
        elif first.assertions:
            result.append(first)
        elif first.separator in (",", "and") and result and _lists_values(result[-1], before):
            result.append(
                _item(
                    Formula(
                        [result[-1].formula.members[0], before.members[0]],
                        result[-1].formula.relations,
                    )
                )
            )
        else:
            raise nothing_claimed()
    return result


def _goes_on_listing(first: _Item, item: _Item) -> bool:
    members, relations = item.formula
    if item.separator not in (",", "and") or not is_name(members[0]) or len(relations) > 1:
        return False
    if any(len(each.cases) > 1 for each in (*first.assertions, *item.assertions)):
        return False
    if not first.assertions or not relations:
        return not first.assertions or first.formula.relations != ["="]
    # Both ends are numbers, and both relations point the same way.
    signs = {*first.formula.relations, *relations}
    closed = not variables([first.formula.members[0], members[1]])
    return item.separator == "," and closed and (signs <= _ASCENDING or signs <= _DESCENDING)


def _lists_values(previous: _Item, lone: Formula) -> bool:
    members, relations = previous.formula
    return (
        relations in (["="], ["!="])
        and is_name(members[0])
        and not variables([members[1], *lone.members])
    )


def _item(formula: Formula) -> _Item:
    return _Item(",", formula, [Assertion((claim,)) for claim in _links(formula)])
