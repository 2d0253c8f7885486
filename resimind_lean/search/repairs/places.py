"""Edits at one place of a claim, screened at sample points.

The claim is a tree that holds each node's value at each point. The root's value is the *gap*: the
left side less the right, or for an `or` the product of those. An edit passes if it makes every gap
zero. A sum is one node however long it is, so trying an edit costs the depth of its brackets, and
trying all of them is linear in the length of a sum.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from resimind_lean.search.clock import check_time
from resimind_lean.search.reals.numeric import Number, as_fraction, sign, value
from resimind_lean.search.repairs.edits import (
    Cost,
    Part,
    Repair,
    flipped,
    has_decimals,
    in_words,
    number,
    opposite,
    sum_of,
)
from resimind_lean.search.repairs.samples import UNDEFINED, Point
from resimind_lean.terms.functions import RELATION_TOKENS
from resimind_lean.terms.term import (
    ONE,
    Claim,
    Spelled,
    Term,
    arity,
    bound_by,
    power,
    start_of,
    variables,
)
from resimind_lean.terms.values import exact

_OR = "@2:or"
_TRIALS = [fmpq(n) for n in range(1, 26)]
"""For a numeral under a power or a function, where the right one cannot be solved for."""
_MOST_TRIED_EXPONENT = 6
_HIGHEST_EXPONENT = 1000
_LARGEST_DENOMINATOR = 1000  # Of a number that is recognised from its approximate value.
_MOST_ADDED_UNKNOWNS = 3
_STEP = fmpq(3, 101)  # Unlikely to land on a pole.
_TIGHT = 2.0**-20  # A wider ball round zero says nothing.


@dataclass(eq=False, slots=True)
class _Node:
    token: str
    """`+` for any sum, and empty for a number."""
    start: int
    end: int
    values: list[Number]
    children: list["_Node"] = field(default_factory=list)
    parent: "_Node | None" = None
    minus: bool = False
    """Whether it is subtracted in its parent."""
    is_curved: bool = False
    """Whether it is under a power or a function."""
    term: "_Node | None" = None
    """The summand, side or argument in which it is a factor. That may be itself."""

    @property
    def adds(self) -> bool:
        return self.token == "+" or (self.token in RELATION_TOKENS and self.token != _OR)


class Edit(NamedTuple):
    """A summand, and the summands that take its place. `Places.applied` carries it out."""

    cost: int
    term: _Node
    parts: tuple[Part, ...]


class Places:
    """The places of a claim, from the token at `first` on. Making one may raise as `value` does."""

    def __init__(self, claim: Claim, points: Sequence[Point], first: int) -> None:
        self._tokens, self._points = claim.as_term(), points
        self._decimal = has_decimals(self._tokens)
        self._unknowns = [f"${x}" for x in variables([self._tokens])[:_MOST_ADDED_UNKNOWNS]]
        self._written = {token for token in self._tokens if token.isdigit()}
        nodes = self._parsed()
        self._gaps = nodes[-1].values
        self._failing = [at for at, gap in enumerate(self._gaps) if not _is_zero(gap)]
        for node in reversed(nodes):
            if parent := node.parent:
                is_call = parent.token[0] == "@" and parent.token not in RELATION_TOKENS
                node.is_curved = parent.is_curved or is_call or parent.token[0] == "^"
                node.term = node if parent.adds or is_call else parent.term
        self._nodes = [
            node for node in nodes if node.term and node.start >= first and not _is_subject(node)
        ]

    @property
    def is_closed(self) -> bool:
        """Whether every gap is zero as the claim stands."""
        return not self._failing

    def _parsed(self) -> list[_Node]:
        """The nodes, each after its children."""
        tokens, wholes = self._tokens, _wholes(self._tokens)
        stack: list[_Node] = []
        nodes: dict[_Node, None] = {}
        end = 0
        while end < len(tokens):
            start, end = end, wholes.get(end, end + 1)
            token = tokens[end - 1]
            if start in wholes or not arity(token):
                leaf = tokens[start:end]
                is_number = not any(each[0] in "$@" for each in leaf)
                values = [_leaf(leaf, point) for point in self._points]
                node = _Node("" if is_number else token, start, end, values)
            elif token in ("+", "-"):
                last, node = stack.pop(), stack.pop()
                if node.token != "+":
                    node = _Node("+", node.start, end, node.values, [node])
                    node.children[0].parent = node
                last.parent, last.minus, node.end = node, token == "-", end
                node.children.append(last)
                node.values = [
                    a - b if last.minus else a + b
                    for a, b in zip(node.values, last.values, strict=True)
                ]
                nodes.pop(node, None)
            else:
                check_time()
                children = stack[-arity(token) :]
                del stack[-arity(token) :]
                each = zip(*(child.values for child in children), strict=True)
                values = [_applied(token, operands) for operands in each]
                node = _Node(token, children[0].start, end, values, children)
                for child in children:
                    child.parent = node
                children[-1].minus = node.adds
            stack.append(node)
            nodes[node] = None
        return list(nodes)

    def _gap(self, node: _Node, new: Number, at: int) -> Number:
        """The gap at one point, if the node had that value."""
        while parent := node.parent:
            if parent.adds:
                change = new - node.values[at]
                new = parent.values[at] - change if node.minus else parent.values[at] + change
            else:
                operands = [new if each is node else each.values[at] for each in parent.children]
                new = _applied(parent.token, operands)
            node = parent
        return new

    def _closes(self, node: _Node, values: Sequence[Number], points: Sequence[int]) -> bool:
        with suppress(*UNDEFINED):
            return all(_is_zero(self._gap(node, values[at], at)) for at in points)
        return False

    def _wanted(self, node: _Node, at: int) -> Number | None:
        """The node's value that closes one gap, which is a quotient of linear functions of it."""
        if not node.is_curved:
            with suppress(*UNDEFINED):
                old, gap = node.values[at], self._gaps[at]
                near, far = (self._gap(node, old + k * _STEP, at) for k in (1, 2))
                bend = _applied("/", [2 * near - gap - far, 2 * (far - near)])
                return old - _STEP * _applied("/", [gap, near - gap + bend * near])
        return None

    def closing(self, *, after: int) -> Iterator[Edit]:
        """Yields the edits that make every gap zero.

        `after` one other edit it tries only signs and numerals, and after two only signs.
        """
        if not self._failing:
            return
        at = self._failing[0]
        points = [at, *(each for each in range(len(self._points)) if each != at)]
        for node in self._nodes:
            check_time()
            yield from self._signs(node, points)
            if not node.token and after <= 1:
                yield from self._numerals(node, points)
            if after:
                continue
            if node.token and node.token[0] in "^$":
                yield from self._exponents(node, points)
            if node.term is node:
                yield from self._surplus(node, points)
                yield from self._coefficients(node, points)
            yield from self._dropped(node, points)

    def opening(self) -> Iterator[Edit]:
        """Yields edits that may be the first of several: a sign, or a numeral that suits one root."""
        for node in self._nodes:
            yield from self._signs(node, ())
        for node in self._nodes:
            for at in self._failing if not node.token and len(self._points) > 1 else ():
                numerals = self._numerals(node, [at])
                yield from (edit for edit in numerals if edit.cost <= Cost.NUMERAL + Cost.UNUSUAL)

    def _signs(self, node: _Node, points: Sequence[int]) -> Iterator[Edit]:
        is_term = node.term is node and node.token != "+"
        is_inner = node.token == "~" and node.term and node.term.start < node.start
        if (is_term or is_inner) and self._closes(node, [-each for each in node.values], points):
            if is_term:
                minus, text = flipped(self._part(node))
                leads = minus and node.parent and node.parent.start == node.start
                cost = Cost.SIGN + Cost.TIE * (bool(leads) + node.is_curved)
                yield Edit(cost, node, ((minus, text),))
            else:
                yield self._edit(Cost.SIGN - Cost.TIE, node, self._text(node)[:-1])

    def _numerals(self, node: _Node, points: Sequence[int]) -> Iterator[Edit]:
        old, parent = self._text(node), node.parent
        if node.is_curved:
            options = _TRIALS
        else:
            options = list(filter(None, [_rational(self._wanted(node, points[0]))]))
            if _is_side(node) and not options:
                options = [fmpq(0)]
        for new in options:
            if not self._closes(node, [new] * len(self._points), points):
                continue
            text = self._number(abs(new), node)
            is_new_fraction = new.q != 1 and len(old) == 1
            if is_new_fraction and parent and parent.token == "/":
                continue
            cost = Cost.NUMERAL - (text[0] in self._written) + 2 * Cost.UNUSUAL * is_new_fraction
            if new < 0:
                cost += Cost.UNUSUAL
            edit = self._without(cost, node) if text == ONE else self._edit(cost, node, text)
            yield edit._replace(parts=(flipped(edit.parts[0]),)) if new < 0 else edit

    def _without(self, cost: int, node: _Node) -> Edit:
        """The edit that makes a number one, which is not written if it is a factor or a divisor."""
        factor = node.parent if node.parent and node.parent.token == "~" else node
        parent = factor.parent
        if parent and parent.token in ("*", "/"):
            first, second = parent.children
            if factor is second or parent.token == "*":
                rest = self._text(first if factor is second else second)
                return self._edit(cost, parent, rest if factor is node else opposite(rest))
        return self._edit(cost, node, ONE)

    def _number(self, size: fmpq, node: _Node) -> Term:
        old = self._text(node)
        if isinstance(old[-1], Spelled):
            return number(size, decimal=True, per_cent=old[-1].text.endswith("%"))
        if old[-1] == "/" and not _is_side(node) and (above := size * exact(old[-2])).q == 1:
            return (str(above), *old[-2:])
        return number(size, decimal=self._decimal and len(old) == 1)

    def _exponents(self, node: _Node, points: Sequence[int]) -> Iterator[Edit]:
        base = node.children[0] if node.children else node
        if base is node and node.parent and node.parent.token[0] == "^":
            return
        options = range(1, _MOST_TRIED_EXPONENT + 1)
        if not node.is_curved:
            if (wanted := self._wanted(node, points[0])) is None:
                return
            ratio = float(abs(arb(wanted)).log() / abs(arb(base.values[points[0]])).log())
            if not 0.5 < ratio < _HIGHEST_EXPONENT:
                return
            options = range(round(ratio), round(ratio) + 1)
        for k in options:
            if self._closes(node, [_applied(f"^{k}", [each]) for each in base.values], points):
                cost = Cost.TERM if base is node else Cost.NUMERAL + Cost.TIE
                yield self._edit(cost, node, power(self._text(base), k))

    def _surplus(self, node: _Node, points: Sequence[int]) -> Iterator[Edit]:
        is_summand = node.parent and node.parent.token == "+"
        if is_summand and self._closes(node, [fmpq(0)] * len(self._points), points):
            yield Edit(Cost.TERM, node, ())

    def _coefficients(self, node: _Node, points: Sequence[int]) -> Iterator[Edit]:
        """For a term that has none."""
        first = node
        while first.token in ("*", "/", "~"):
            first = first.children[0]
        if not first.token or node.token == "+" or _is_zero(old := node.values[points[0]]):
            return
        options = _TRIALS
        if not node.is_curved:
            wanted = self._wanted(node, points[0])
            options = [] if wanted is None else list(filter(None, [_rational(wanted / old)]))
        for k in options:
            if k.q == 1 and k > 1 and self._closes(node, [k * v for v in node.values], points):
                leading = first.parent if first.parent and first.parent.token == "~" else first
                scaled = (str(k), *("~",) * (leading is not first), *self._text(first), "*")
                yield self._edit(Cost.NUMERAL + 2 * Cost.TIE, leading, scaled)

    def _dropped(self, node: _Node, points: Sequence[int]) -> Iterator[Edit]:
        """A number, or a multiple of an unknown, that a bracket or a side lacks."""
        parent, at = node.parent, points[0]
        is_bracket = node.token == "*" and parent and parent.children[0] is not node
        if not (node.token == "+" or (is_bracket and node.term is not node)):
            return
        if (wanted := self._wanted(node, at)) is None:
            return
        # Where there is a like term already, it is that one which is wrong.
        kinds = {
            "".join(token for token in self._text(each) if token[0] in "$^@")
            for each in (node.children if node.token == "+" else [node])
        }
        for name in (name for name in ("", *self._unknowns) if name not in kinds):
            units = [point[name] if name else fmpq(1) for point in self._points]
            k = None if _is_zero(units[at]) else _rational((wanted - node.values[at]) / units[at])
            if not k or k.q != 1:
                continue
            values = [old + k * unit for old, unit in zip(node.values, units, strict=True)]
            if self._closes(node, values, points):
                size = (str(abs(k)),)
                added = (k < 0, ((name,) if abs(k) == 1 else (*size, name, "*")) if name else size)
                cost = Cost.TERM + Cost.TIE
                if node.token == "+":
                    yield Edit(cost, node.children[-1], (self._part(node.children[-1]), added))
                else:
                    yield self._edit(cost, node, sum_of([(False, self._text(node)), added]))

    def _text(self, node: _Node) -> Term:
        return self._tokens[node.start : node.end]

    def _part(self, node: _Node) -> Part:
        return node.minus and not _is_side(node), self._text(node)

    def _edit(self, cost: int, node: _Node, new: Term) -> Edit:
        term = node.term or node
        text = (*self._tokens[term.start : node.start], *new, *self._tokens[node.end : term.end])
        return Edit(cost, term, ((self._part(term)[0], text),))

    def applied(self, edit: Edit) -> Repair:
        """Returns the claim with the edit made."""
        term = edit.term
        whole = term.parent if term.parent and term.parent.token == "+" else term
        summands = [term] if whole is term else whole.children
        new = sum_of(
            part
            for each in summands
            for part in (edit.parts if each is term else [self._part(each)])
        )
        claim = Claim.of((*self._tokens[: whole.start], *new, *self._tokens[whole.end :]))
        if len(edit.parts) > 1:
            words = in_words(None, edit.parts[-1])
        else:
            words = in_words(self._part(term), *edit.parts or [None], leads=summands[0] is term)
        return Repair(claim, (words,), edit.cost)


def _wholes(tokens: Term) -> dict[int, int]:
    """From start to end, what is edited whole or not at all: `0.5`, `2/3`, a sum over an index."""
    found, end = {}, len(tokens)
    while end:
        token, start = tokens[end - 1], end - 1
        is_fraction = token == "/" and tokens[end - 2].isdigit() and tokens[end - 3].isdigit()
        if isinstance(token, Spelled) or is_fraction or bound_by(token):
            start = start_of(tokens, end)
            found[start] = end
        end = start
    return found


def _leaf(term: Term, point: Point) -> Number:
    if len(term) == 1 and term[0] in point:
        return point[term[0]]
    return exact(term[0]) if len(term) == 1 and term[0].isdigit() else value(term, point)


def _applied(token: str, operands: Sequence[Number]) -> Number:
    if token in ("*", _OR):
        return operands[0] * operands[1]
    if token == "~":
        return -operands[0]
    if token == "/":
        if not sign(operands[1]):
            raise ZeroDivisionError
        return operands[0] / operands[1]
    if token in RELATION_TOKENS:
        return operands[0] - operands[1]
    first = operands[0]
    if (
        token[0] == "^"
        and len(token) <= 3
        and isinstance(first, fmpq)
        and first.height_bits() < 999
    ):
        return first ** int(token[1:])  # Small enough to need none of the limits of `value`.
    values = {f"${place}": each for place, each in enumerate(operands)}
    return value((*values, token), values)


def _is_side(node: _Node) -> bool:
    return node.parent is not None and node.parent.token in RELATION_TOKENS


def _is_subject(node: _Node) -> bool:
    """Whether it is the `x` of `x = 3`, which is what its author is solving for."""
    return _is_side(node) and node.token[:1] == "$" and not node.minus


def _is_zero(gap: Number) -> bool:
    return not gap if isinstance(gap, fmpq) else not sign(gap) and gap.rad() < _TIGHT


def _rational(size: Number | None) -> fmpq | None:
    """The number itself, or the simple fraction that a ball is likely to stand for."""
    if not isinstance(size, arb):
        return size
    if not size.is_finite() or not abs(size) < 1 / _TIGHT**2:
        return None
    middle = as_fraction(size) if sign(size) else fmpq(0)
    near = Fraction(int(middle.p), int(middle.q)).limit_denominator(_LARGEST_DENOMINATOR)
    return fmpq(near.numerator, near.denominator)
