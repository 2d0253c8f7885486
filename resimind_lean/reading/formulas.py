"""Members joined by relations, and the claim that each relation makes."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from resimind_lean.reading.integers import congruence, membership
from resimind_lean.reading.lines import COMPARISONS, GAP, MODULO, RELATIONS, ROUNDED, SET
from resimind_lean.reading.numerals import last_place, text_of
from resimind_lean.reading.parsing import Parser
from resimind_lean.reading.rounding import approximation, as_remarked, going_on
from resimind_lean.reading.scanning import ReadError
from resimind_lean.reading.vocabulary import Doubt, Vocabulary
from resimind_lean.terms.term import ZERO, Claim, Relation, Term, apply

_CONGRUENT = {"=": "≡", "!=": "≢"}
_DOTS_AFTER, _DOTS_BEFORE = "=...", "...="


class Formula(NamedTuple):
    """Members, and the sign between each and the next. After `∈` the member is a kind's token."""

    members: list[Term]
    relations: list[str]
    modulus: Term | None = None

    def links(self, vocabulary: Vocabulary) -> list[Sequence[Claim]]:
        """The claims of each relation. May raise `ReadError`, without a place."""
        members = self.members
        return [
            (Claim(cast(Relation, sign), members[n], members[n + 1]),)
            if sign in COMPARISONS
            else self._claims(sign, members[n], members[n + 1], vocabulary)
            for n, sign in enumerate(self.relations)
        ]

    def _claims(self, sign: str, left: Term, right: Term, vocabulary: Vocabulary) -> list[Claim]:
        relation: Relation = "!=" if sign in ("≢", "∤") else "="
        if sign in ("≡", "≢"):
            if not self.modulus:
                raise ReadError(f"{sign} is read only with a modulus, as in a ≡ b (mod 5)")
            return [Claim(relation, congruence(left, right, self.modulus), ZERO)]
        if sign in ("∣", "∤"):
            return [Claim(relation, apply("divides", left, right), ZERO)]
        if sign.startswith("≈"):  # Any remark on rounding follows the sign.
            return [approximation(left, right, vocabulary, sign[1:])]
        if sign in (_DOTS_AFTER, _DOTS_BEFORE):
            return [going_on(left, right) if sign == _DOTS_AFTER else going_on(right, left)]
        if not right[0].startswith(SET):
            raise ReadError("only the sets ℤ, ℕ, ℝ and ℂ, and lists in braces, are read")
        return membership(left, right[0].removeprefix(SET), vocabulary)


class FormulaParser(Parser):
    """Reads one formula at a time. Every method may raise `ReadError`."""

    def formula(self) -> Formula:
        """Reads members for as long as relations join them."""
        if self.vocabulary.has_other_relations:
            return self.any_formula()
        formula = Formula([self.term()], [])
        while self.peek() in RELATIONS:
            formula.relations.append(self.peek())
            self.index += 1
            formula.members.append(self.term())
        return formula

    def any_formula(self) -> Formula:
        """Reads a formula that may have a modulus, a bar that divides, a kind or a rounded number."""
        start, ahead = self.index, list(self.rest_of_formula())
        bars = [index for index, token in ahead if token == "|"]
        if len(bars) == 1 and bars[0] > start:
            self.tokens[bars[0]] = "∣"
        self.moduli = self.find_moduli(ahead)
        members, relations, moduli, dotted = list[Term](), list[str](), set[Term](), list[int]()
        while True:
            members.append(self.term())
            if self.peek() == "..." and "." in (text_of(_unsigned(members[-1])) or ""):
                dotted.append(len(relations))
                self.index += 1
            if self.index in self.moduli:
                self.index += 1
                moduli.add(self.script() if self.peek(-1) == MODULO else self.term())
            if self.peek() not in RELATIONS:
                break
            relations.append(self.peek())
            self.index += 1
            if relations[-1] == "∈":
                members.append((self.peek(),) if self.peek().startswith(SET) else ZERO)
                self.index += members[-1] != ZERO
                break
        if len(moduli) > 1:
            self.fail("one chain of congruences has more than one modulus", start)
        if relations.count("∣") + relations.count("∤") > 1:
            self.fail("ambiguous: the bars may divide or enclose; write abs(x), or `and`", start)
        if moduli and "≡" not in relations and "≢" not in relations:
            if not set(relations) <= _CONGRUENT.keys():
                self.fail("a modulus is read only after ≡ or =", start)
            relations = [_CONGRUENT[sign] for sign in relations]
        formula = Formula(members, relations, next(iter(moduli), None))
        self.read_rounding(formula, dotted)
        return formula

    def find_moduli(self, ahead: list[tuple[int, str]]) -> set[int]:
        """The places of each `mod` that makes a congruence, and takes no remainder."""
        words = (MODULO, "mod") if "mod" in self.vocabulary.keywords else (MODULO,)
        found = [index for index, token in ahead if token in words]
        signs = [index for index, token in ahead if token in RELATIONS]
        if not (found and signs):
            return set()
        bracketed = {index for index in found if self.tokens[index] == MODULO}
        if congruent := [index for index in signs if self.tokens[index] in ("≡", "≢")]:
            return bracketed.union(index for index in found if index > congruent[0])
        if any(self.tokens[index] not in _CONGRUENT for index in signs):
            return {index for index in bracketed if index > signs[-1]}
        last = found[-1]
        if last in bracketed:
            is_modulus = last > signs[-1] or self.vocabulary.settle(Doubt.MODULUS)
            return bracketed if is_modulus else set()
        if len(found) > 1 or last < signs[-1]:
            return set()
        # Nobody takes the remainder of a numeral that is below the modulus already.
        residue, modulus = (
            "".join(self.tokens[signs[-1] + 1 : last]),
            self.peek(last + 1 - self.index),
        )
        is_reduced = residue in ("0", "1") or (
            (residue + modulus).isdigit() and (len(residue), residue) < (len(modulus), modulus)
        )
        names_value = signs[0] == self.index + 1 and self.peek()[0].isalpha()
        is_modulus = is_reduced or names_value == self.vocabulary.settle(Doubt.MODULUS)
        return {last} if is_modulus else set()

    def read_rounding(self, formula: Formula, dotted: list[int]) -> None:
        """Changes the signs beside each decimal that has dots after it, or a remark on rounding."""
        members, relations, _ = formula
        self.index += self.peek() == GAP and self.peek(1).startswith(ROUNDED)
        if (remark := self.peek()).startswith(ROUNDED):
            if relations[-1:] not in (["="], ["≈"]):
                self.fail("a remark on rounding is read only after = or ≈")
            members[-1] = self.placed(self.index, lambda: as_remarked(members[-1], remark))
            relations[-1] = f"≈{remark}"
            self.index += 1
        for n in dotted:
            beside = {sign.partition(ROUNDED)[0] for sign in relations[max(n - 1, 0) : n + 1]}
            if last_place(members[n]) is None or not beside or not beside <= {"=", "≈"}:
                self.fail("a decimal with dots after it is read only beside = and an exact value")
            if n:
                relations[n - 1] = _DOTS_AFTER
            # In `2/3 = 0.666... ≈ 0.67`, what is rounded next is the decimal as far as it is shown.
            if relations[n : n + 1] == ["="]:
                relations[n] = _DOTS_BEFORE


def _unsigned(term: Term) -> Term:
    return term[:-1] if term[-1] == "~" else term
