"""A text as statements: relations joined by `and` or `or`, with an arrow or a line break between."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from resimind_lean.reading.cursor import CLOSERS, GROUPS
from resimind_lean.reading.formulas import Formula, FormulaParser
from resimind_lean.reading.lines import ARROWS, BREAK, COMPARISONS, GAP, RELATIONS
from resimind_lean.reading.numerals import is_closed
from resimind_lean.reading.scanning import ReadError, Scanned
from resimind_lean.reading.vocabulary import Doubt, Vocabulary
from resimind_lean.reading.words import CONDITIONS, QUANTIFIERS, REASONS
from resimind_lean.terms.functions import is_integer
from resimind_lean.terms.term import ZERO, Claim, Term, is_name, joined, negated, variables
from resimind_lean.terms.values import Probe

_CONNECTIVES = frozenset({"and", "or", "not"})
_COMPOUND = Formula([ZERO, ZERO], ["or"])
"""Stands for claims under a connective, which neither list names nor confine them."""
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
        """What must all hold."""
        return (joined("or", self.cases),) if self.either else self.cases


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

    def mapped(self, change: Callable[[Claim], Claim]) -> "Statement":
        """The statement with each of its claims and conditions changed."""
        assertions = [
            each._replace(cases=tuple(map(change, each.cases))) for each in self.assertions
        ]
        return self._replace(assertions=assertions, conditions=[*map(change, self.conditions)])


class _Item(NamedTuple):
    """One of the things that commas, `and` and gaps separate."""

    separator: str
    formula: Formula
    assertions: list[Assertion]
    has_or: bool = False
    """Whether it has an `or` outside brackets."""


def is_equation(claim: Claim) -> bool:
    """Whether the claim is written with `=`, and is no congruence or other claim about integers."""
    is_about_integers = claim.lhs[-1] in ("@3:congruence", "@2:divides")
    return claim.relation == "=" and not is_about_integers and claim != is_integer(claim.rhs)


def parse(text: Scanned, vocabulary: Vocabulary, *, given: bool, alone: bool) -> list[Statement]:
    """Reads the statements of a text, or raises `ReadError`.

    `given` says that the text is a hypothesis, and `alone` that its chain has none.
    """
    return _Reader(text, vocabulary, given=given, alone=alone).statements()


def nothing_claimed() -> ReadError:
    """The error for text that has no relation."""
    return ReadError("nothing is claimed: two sides and a relation are needed (# starts a comment)")


class _Reader(FormulaParser):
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
        if len(items) == 1 and not items[0].formula.relations:
            return Statement(joint, expression=items[0].formula.members[0])
        items, conditions = self.distributed(items, start), self.margin()
        if len(items) > 1 and not self.given and not _is_bound(items[0]):
            bounds = len(items)
            while _is_bound(items[bounds - 1]):
                bounds -= 1
            while bounds < len(items) and items[bounds].separator == "and":
                bounds += 1
            # With nothing given, `x != 1` cannot be a claim. Otherwise it may be a conclusion.
            if bounds < len(items) and (self.alone or self.vocabulary.settle(Doubt.CONDITION)):
                items, conditions = items[:bounds], [*_claims(items[bounds:]), *conditions]
        assertions = [each for item in items for each in item.assertions]
        if not (assertions or self.given):
            raise nothing_claimed()
        if joint and not all(item.assertions for item in items):
            self.fail("that a number is real or complex is read only as a condition", start)
        is_paired = self.has_signs and "∓" in self.text.tokens[start : self.index]
        if is_paired and sum(_is_choice(each) for each in assertions) > 1:
            self.fail("signs that are paired between equations are not read", start)
        return Statement(
            joint, assertions, conditions, has_and="and" in self.tokens[start : self.index]
        )

    def items(self) -> list[_Item]:
        start, items = self.index, [self.disjunction("")]
        while (separator := self.peek()) in (*_AND, "."):
            numbered = self.peek(1) + self.peek(3) == "()" and self.peek(2)[0].isdigit()
            if separator == GAP and numbered and self.peek(4) in _ENDS:
                self.index += 4  # An equation's number.
                continue
            following = self.peek(1)
            is_remark = separator != "and" and self.at_remark(1)
            if following in ("", *ARROWS, "and", GAP, *CONDITIONS) or is_remark:
                self.index += 1
                continue
            between_digits = self.peek(-1).isdigit() and following[0].isdigit()
            if separator == "." or (separator == "," and between_digits):
                self.leftover()
            self.index += 1
            items.append(self.disjunction(separator))
        if len(items) > 1:
            self.refuse_mixing(items, start)
        return items

    def refuse_mixing(self, items: list[_Item], start: int) -> None:
        """Only a list of one unknown's values may stand beside other claims without brackets."""
        is_modular = [
            bool(item.formula.modulus)
            for item in items
            if item.formula.relations[:1] in (["="], ["≡"])
        ]
        if (
            is_modular[-1:] == [True]
            and not all(is_modular)
            and "≡" not in self.tokens[start : self.index]
        ):
            self.fail("ambiguous: the modulus may belong to every equation; write ≡", start)
        has_and = any(item.separator == "and" for item in items)
        for choice in (item.assertions[0] for item in items if item.has_or):
            if has_and or not choice.either or len({case.lhs for case in choice.cases}) > 1:
                self.fail("ambiguous: `and` or `or` may bind tighter; add brackets", start)

    def distributed(self, items: list[_Item], start: int) -> list[_Item]:
        """The items, with what a list leaves out put in."""
        if len(items) == 1 and items[0].formula.relations:
            return items
        return [
            item if item.assertions else self.completed(item, start) for item in _distributed(items)
        ]

    def completed(self, item: _Item, start: int) -> _Item:
        links = self.links(item.formula, start)
        return item._replace(assertions=[Assertion(tuple(each)) for each in links if each])

    def links(self, formula: Formula, start: int) -> list[Sequence[Claim]]:
        return self.placed(start, partial(formula.links, self.vocabulary))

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
        names = [item.formula.members[0] for item in items if not item.formula.relations]
        if len(names) == len(items) and all(is_name(name) and len(name[0]) == 2 for name in names):
            return []  # `for all x` goes without saying.
        if self.given:
            self.fail("a hypothesis cannot have a condition of its own", start)
        items = self.distributed(items, start)
        if word in REASONS and not all(map(_is_bound, items)):
            self.fail(f"what follows `{word}` cannot be assumed; put it first, with =>", start)
        return _claims(items)

    def disjunction(self, separator: str) -> _Item:
        start = self.index
        formula, assertions = self.operand_of_connective()
        if self.peek(self.peek() == ",") != "or":
            return _Item(separator, formula, assertions)
        cases, worked_out = list[Claim](), list[Assertion]()
        option = formula
        while True:
            if not option.relations and formula.relations[:1] == ["="]:  # `x = 2 or -2`
                assertions = [Assertion((Claim("=", formula.members[0], option.members[0]),))]
            if not assertions or (option.modulus and formula.relations[:1] == ["="]):
                self.fail("`or` is read only between whole claims, such as x = 2 or x = 3", start)
            # `6/2 = 3` holds by itself in `x = 6/2 = 3 or x = 0`.
            is_worked_out = option.relations[:1] == ["="] and all(
                map(is_closed, option.members[1:])
            )
            if is_worked_out or len(assertions) == 1:
                first, *later = assertions
                cases += first.cases if first.either else [joined("and", first.cases)]
                worked_out += later
            else:
                cases.append(_conjunction(assertions))
            if self.peek(self.peek() == ",") != "or":
                choice = one_of(cases, opens_chain=bool(worked_out))
                return _Item(separator, _COMPOUND, [choice, *worked_out], has_or=True)
            self.index += 1 + (self.peek() == ",")
            option, assertions = self.operand_of_connective()

    def operand_of_connective(self) -> tuple[Formula, list[Assertion]]:
        """Reads a formula, claims in brackets, or either after `not`."""
        start, token = self.index, self.peek()
        is_negation = token == "not" and token in self.vocabulary.keywords
        may_hold_claims = token in GROUPS and not _CONNECTIVES.isdisjoint(self.vocabulary.tokens)
        if not is_negation and not (may_hold_claims and start in self.bracketed_claims):
            return self.relations()
        self.descend()
        self.index += 1
        if is_negation:
            assertions = self.operand_of_connective()[1]
            assertions = assertions and [Assertion((_conjunction(assertions).negation(),))]
        else:
            items = self.items()
            if any(item.separator not in ("", "and", ",") for item in items):
                self.fail("join the claims in a bracket with `and` or with `or`", start)
            assertions = [
                each for item in self.distributed(items, start) for each in item.assertions
            ]
            self.expect(CLOSERS[token], "a closing bracket")
        self.depth -= 1
        if not assertions:
            self.fail("a claim must follow here", start + 1)
        return _COMPOUND, assertions

    @cached_property
    def bracketed_claims(self) -> set[int]:
        """The places of the brackets that hold claims."""
        found: set[int] = set()
        opened: list[list[int]] = []  # Each has its place, and how many bars stand directly in it.
        for index, token in enumerate(self.tokens):
            if token in GROUPS:
                opened.append([index, 0])
            elif opened and token in (")", "]", "}"):
                start, bars = opened.pop()
                if bars == 1 or start + 1 in found:
                    found.add(start)
            elif opened and token == "|":
                opened[-1][1] += 1
            elif (opened and token in RELATIONS) or (
                opened and token in _CONNECTIVES and token in self.vocabulary.keywords
            ):
                found.add(opened[-1][0])
        return found

    def relations(self) -> tuple[Formula, list[Assertion]]:
        """Reads a formula, and reads it again with the lower signs if it has `±`."""
        start, upper = self.index, self.formula()
        written = self.text.tokens[start : self.index] if self.has_signs else ()
        opens, links = len(upper.relations) > 1, self.links(upper, start)
        if _LOWER.keys().isdisjoint(written):
            return upper, [
                Assertion(tuple(claims), False, opens and not n)
                for n, claims in enumerate(links)
                if claims
            ]
        if not upper.relations:
            self.fail("± is read only in a relation", start)
        self.tokens[start : self.index] = [_LOWER.get(token, token) for token in written]
        self.index = start
        lower, assertions = self.formula(), []
        for n, (sign, *pair) in enumerate(
            zip(upper.relations, links, self.links(lower, start), strict=True)
        ):
            cases = list(dict.fromkeys(claim for claims in pair for claim in claims))
            equations = [Claim("=", *each.members[n : n + 2]) for each in (upper, lower)]
            if sign == "=" and "∓" not in written and self.is_crossed(*equations):
                (a, b), (c, d) = (each.members[n : n + 2] for each in (upper, lower))
                assertions.append(Assertion((Claim("=", a, d), Claim("=", c, b))))
            elif sign.startswith(("=", "≡", "≈")) and sign != "=..." and self.is_choice(*equations):
                assertions.append(one_of(cases, opens_chain=opens and not n))
            else:
                assertions.append(Assertion(tuple(cases), False, opens and not n))
        return upper, assertions

    def is_crossed(self, upper: Claim, lower: Claim) -> bool:
        """Two pairs of numbers may be equal as sets, with the upper sign of one the lower of the other."""
        has_pairs = upper.lhs != lower.lhs and upper.rhs != lower.rhs
        return has_pairs and is_closed(upper.as_term()) and self.vocabulary.settle(Doubt.CROSSED)

    def is_choice(self, upper: Claim, lower: Claim) -> bool:
        """`x = ±2` offers a choice of signs, but `(x ± 1)^2 = x^2 ± 2x + 1` claims both."""
        left, right = ({*variables([side])} for side in upper[1:])
        if upper == lower or not (left or right):
            return False
        if any(Probe().value(claim.difference()) == 0 for claim in (upper, lower)):
            return False
        if left.isdisjoint(right) and (upper.lhs == lower.lhs or upper.rhs == lower.rhs):
            return True
        if upper.lhs == lower.lhs and negated(upper.rhs) == lower.rhs:  # Both would make it zero.
            return True
        return self.vocabulary.settle(Doubt.SIGNS)


def one_of(cases: Sequence[Claim], *, opens_chain: bool = False) -> Assertion:
    """The assertion that at least one of the cases holds."""
    if all(map(is_equation, cases)):
        return Assertion(tuple(cases), True, opens_chain)
    return Assertion((joined("or", cases),))


def _is_choice(assertion: Assertion) -> bool:
    return assertion.either or assertion.cases[0].relation == "or"


def _conjunction(assertions: Sequence[Assertion]) -> Claim:
    return joined("and", [claim for each in assertions for claim in each.claims])


def _claims(items: Sequence[_Item]) -> list[Claim]:
    return [claim for item in items for each in item.assertions for claim in each.claims]


def _is_bound(item: _Item) -> bool:
    """Whether it only confines names, as `x != 1`, `0 < t < 1` and `a > b` do."""
    members, relations, _ = item.formula
    simple = all(is_name(member) or not variables([member]) for member in members)
    confines = all(sign == "∈" or (sign in COMPARISONS and sign != "=") for sign in relations)
    return simple and confines and any(map(is_name, members))


def _distributed(items: list[_Item]) -> list[_Item]:
    """Writes out `a, b > 0`, `0 < a, b < 1` and `x = 2, -2`. New items have no assertions yet."""
    result: list[_Item] = []
    index = 0
    while index < len(items):
        first, end = items[index], index + 1
        listed = is_name(first.formula.members[-1]) and len(first.formula.members) <= 2
        while listed and end < len(items) and _goes_on_listing(first, items[end]):
            end += 1
            listed = not items[end - 1].formula.relations
        run, index = items[index:end], end
        before, after = first.formula, run[-1].formula
        if len(run) > 1 and (before.relations or after.relations):
            names = [before.members[-1], *(item.formula.members[0] for item in run[1:])]
            for name in names:
                members = [*before.members[:-1], name, *after.members[1:]]
                formula = Formula(members, [*before.relations, *after.relations], after.modulus)
                result.append(_Item(first.separator, formula, []))
        elif before.relations:
            result.append(first)
        elif first.separator in (",", "and") and result and _lists_values(result[-1], before):
            members, relations, _ = result[-1].formula
            result.append(_Item(",", Formula([members[0], before.members[0]], relations), []))
        else:
            raise nothing_claimed()
    return result


def _goes_on_listing(first: _Item, item: _Item) -> bool:
    members, relations, _ = item.formula
    if item.separator not in (",", "and") or not is_name(members[0]) or len(relations) > 1:
        return False
    has_signs = any(
        len(each.cases) > 1 or _is_choice(each) for each in (*first.assertions, *item.assertions)
    )
    if has_signs and relations != ["∈"]:
        return False
    if not first.formula.relations or not relations:
        return set(first.formula.relations) <= COMPARISONS - {"="}
    # Both ends are numbers, and both relations point the same way.
    signs = {*first.formula.relations, *relations}
    closed = not variables([first.formula.members[0], members[1]])
    return item.separator == "," and closed and (signs <= _ASCENDING or signs <= _DESCENDING)


def _lists_values(previous: _Item, lone: Formula) -> bool:
    members, relations, _ = previous.formula
    return (
        relations in (["="], ["!="])
        and is_name(members[0])
        and not variables([members[1], *lone.members])
    )
