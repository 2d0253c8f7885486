"""Learned rules: each guess is stated in the smallest theory in which the kernel accepts it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from resimind_lean.errors import InputError, NoAnswerError
from resimind_lean.kernel.environments import Repl
from resimind_lean.kernel.verdicts import Kernel
from resimind_lean.lean.emitting import IMPORT
from resimind_lean.lean.scheduler import Pool
from resimind_lean.memory.admission import certified
from resimind_lean.memory.intake import examine
from resimind_lean.memory.library import Library
from resimind_lean.memory.loading import Support
from resimind_lean.memory.lookup import conclusion_of
from resimind_lean.memory.patterns import as_term, match
from resimind_lean.memory.records import Lemma
from resimind_lean.memory.view import View
from resimind_lean.premises.generalising import (
    LONGEST,
    Claims,
    additive,
    guesses,
    is_expansion,
    outline,
)
from resimind_lean.terms.lean_source import ANY_FIELD, THEORIES, proposition
from resimind_lean.terms.term import Term, operands, sides

_SECONDS_FOR_A_GUESS = 2  # Most guesses are false, and a true one is seldom slow.
_RECENT = 256  # Records among which a named one looks for a partner, so that learning stays quick.


def rules(view: View) -> list[Lemma]:
    """The learned rules that stand, oldest first."""
    query = "SELECT lemma FROM names WHERE name GLOB 'rule_*' AND lemma <= :seq ORDER BY lemma"
    found = view.records(number for (number,) in view.select(query))
    return [x for x in found if x.status == "proved" and "theory" in x.origin and view.shows(x)]


def _theories(claims: Claims) -> Iterator[str]:
    """From the smallest up, leaving out those in which it cannot even be stated."""
    if all(claim.relation in ("=", "!=") for claim in claims):
        if all("/" not in side for side in sides(claims)):
            yield "commutative ring"
        yield "field"
    yield "ordered field"


@dataclass
class Learner:
    """Generalises proved chains into rules, and stores those that the kernel accepts."""

    library: Library
    pool: Pool
    repl: Repl

    def learn(self, derivations: Sequence[Lemma] | None = None) -> Iterator[Lemma]:
        """The new rules from these records; by default, from every proved chain."""
        view = self.library.view()
        numbers = view.numbers(["proved"], indexed=False)
        stock = view.records(numbers if derivations is None else numbers[-_RECENT:])
        chosen = {lemma.id for lemma in (stock if derivations is None else derivations)}
        known = [conclusion_of(rule) for rule in rules(view)]
        partners: dict[object, Lemma] = {}
        for lemma in sorted(
            {x.id: x for x in (*stock, *(derivations or ()))}.values(), key=lambda x: x.number
        ):
            if (
                lemma.status != "proved"
                or not lemma.claims
                or lemma.is_about_reals
                or "theory" in lemma.origin
                or sum(map(len, sides(lemma.claims))) > LONGEST
            ):
                continue
            shape = outline(lemma.claims)
            partner, partners[shape] = partners.get(shape), lemma
            if lemma.id not in chosen or any(_covers(rule, lemma.claims) for rule in known):
                continue
            sources = " ".join(x.id for x in (partner, lemma) if x)
            for guess in guesses(lemma.claims, partner.claims if partner else None):
                if rule := self._admit(guess, sources):
                    known.append(conclusion_of(rule))
                    if rule.number > view.seq:
                        yield rule
                    break

    def _admit(self, guess: Claims, sources: str) -> Lemma | None:
        if (
            sum(map(len, sides(guess))) > LONGEST
            or guess[0].lhs == guess[0].rhs
            or guess[0] in guess[1:]
        ):
            return None
        verdict = (
            Kernel(self.pool, reals=False)
            .decide(guess[0], guess[1:], seconds=_SECONDS_FOR_A_GUESS)
            .verdict()
        )
        if not (verdict.holds and verdict.theorem):
            return None
        goal, hyps = verdict.theorem.request.goal, verdict.theorem.request.hyps
        name = f"rule{self.library.new_suffix(str(guess))}"
        for theory in _theories((goal, *hyps)):
            tactic = "resimind" if theory == "commutative ring" and not hyps else "grind"
            source = f"theorem {name} : {proposition(goal, hyps, ANY_FIELD, THEORIES[theory])} := by\n  {tactic}"
            with suppress(InputError, NoAnswerError):
                imports = [IMPORT] if tactic == "resimind" else []
                rule = examine(self.repl, Support(None, []), source, imports)
                return self._store(rule, name, theory, sources)
        return self._store(certified(verdict.theorem, self.pool, {}), name, "Rat", sources)

    def _store(self, rule: Lemma, name: str, theory: str, sources: str) -> Lemma | None:
        origin = {"theory": theory, "learned_from": sources}
        (stored,) = self.library.admit([rule.model_copy(update={"name": name, "origin": origin})])
        return stored if stored.status == "proved" else None


def _covers(rule: Term, claims: Claims) -> bool:
    if is_expansion(claims):
        return match(operands(rule)[0], additive(claims[0].lhs)) is not None
    return match(rule, as_term(claims[0])) is not None
