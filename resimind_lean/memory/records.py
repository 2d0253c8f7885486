"""What the library keeps about one statement."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any, Generic, Literal, TypeVar

from pydantic import Field

from resimind_lean.lean.protocol import EVIDENCE, Certify, Features, Goal, Record
from resimind_lean.terms.term import Claim, Term, sides, variables

LemmaStatus = Literal[
    "proved", "suspect", "revoked", "quarantined", "dead_end", "refuted", "candidate"
]
Item = TypeVar("Item")
_CORE_PLUMBING = """
    Prelude Core SimpLemmas PropLemmas Classical ByCases Omega Grind GrindInstances Sym WF Ext
    Data.AC Data.Nat.Linear Data.Int.Linear Data.Nat.Simproc Data.Int.OfNat Data.Nat.Internal
"""
_PLUMBING = (*(f"Init.{name}." for name in _CORE_PLUMBING.split()), "Std.Tactic.", "ResiMind.")


class Lemma(Record):
    """One record of the library: a theorem, a definition, a refutation or a dead end."""

    id: str = ""
    name: str
    status: LemmaStatus = "proved"
    kind: Literal["theorem", "definition", "alias"] = "theorem"
    """An alias repeats a stored statement under a name that another record's source uses."""
    statement: str
    hyps: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    """The records whose constants occur in the checked proof term."""
    needs: tuple[str, ...] = ()
    """Further records without which the source does not elaborate."""
    namespace: str = ""
    key: str = ""
    """Equal for statements that differ only in their variables' names."""

    # The proof: Lean source, or a certificate for `claims`, which are the goal and the hypotheses.
    source: str | None = None
    imports: tuple[str, ...] = ()
    constants: tuple[str, ...] = ()
    """What the source declares. The first is the one to apply."""
    claims: tuple[Claim, ...] = ()
    certificate: dict[str, Any] | None = None
    pattern: Term | None = None
    """The conclusion of a Lean statement, for matching."""
    features: Features | None = Field(default=None, exclude=True, repr=False)
    module: str | None = None
    """Set if it was indexed. Its proof then stays in that module."""
    span: tuple[int, int, int, int] | None = None
    """The line and column at which it starts in the module's source, and at which it ends."""

    axioms: tuple[str, ...] = ()
    lean_version: str | None = None
    origin: dict[str, str | int] = {}
    counterexample: dict[str, str] | None = None
    missing: tuple[str, ...] = ()
    """The goals at a dead end, or the hypotheses that a near miss lacks."""

    theorem: Any = Field(default=None, exclude=True, repr=False)
    """The `Theorem` with which a new record is offered. A stored one has none."""

    # These come from later events.
    seq: int = 0
    time: str = ""
    reason: str | None = None
    superseded_by: str | None = None

    @property
    def number(self) -> int:
        """The number in its id."""
        return number_of(self.id)

    @property
    def applied_as(self) -> str:
        """The name by which Lean source refers to it."""
        return self.constants[0] if self.constants else self.name

    @property
    def is_about_reals(self) -> bool:
        """Whether its certificate uses the table of laws, and so says nothing of `Rat`."""
        return "derivation" in (self.certificate or ())

    def request(self) -> Certify:
        """Returns the request that has the kernel check its certificate again."""
        fields: dict[str, Any] = {name: (self.certificate or {}).get(name) for name in EVIDENCE}
        return Certify(goal=self.claims[0], hyps=self.claims[1:], **fields)


class Page(Record, Generic[Item]):
    """A part of a longer list of results."""

    items: tuple[Item, ...]
    more: int
    """How many come after this page. If `capped`, there are at least so many."""
    capped: bool = False


def id_of(number: int) -> str:
    """Returns the id of the record that the event with this number admitted."""
    return f"L{number}"


def number_of(lemma_id: object) -> int:
    """Returns the number in an id, or zero for anything that is not an id."""
    digits = str(lemma_id).removeprefix("L")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 18 else 0


def ambiguity(name: str, ids: Iterable[str]) -> str:
    """Returns the message for a name that the records with those ids all hold."""
    return (
        f"the name {name} is ambiguous: {' and '.join(ids)} hold it; "
        "revoke one by its id, and add it again under another name"
    )


def namesakes(lemmas: Iterable[Lemma]) -> dict[str, list[Lemma]]:
    """Maps each name that several of these distinct records declare to those records."""
    holders: dict[str, list[Lemma]] = {}
    for lemma in lemmas:
        for name in {lemma.name, *lemma.constants}:
            holders.setdefault(name, []).append(lemma)
    return {name: holders[name] for name in sorted(holders) if len(holders[name]) > 1}


def is_plumbing(module: str | None) -> bool:
    """Returns whether the module holds basic logic, or what tactics use inside.

    Nearly every proof uses such lemmas, so they do not count as its parents.
    """
    return f"{module}.".startswith(_PLUMBING)


def digest(text: str) -> str:
    """Returns a short hash of the text."""
    return sha256(text.encode()).hexdigest()[:24]


def key_of(goal: Claim, hyps: Iterable[Claim]) -> str:
    """Returns a key for the statement that does not depend on its variables' names."""
    claims = [goal.oriented(), *(hyp.oriented() for hyp in hyps)]
    numbered = {f"${name}": f"${i}" for i, name in enumerate(variables(sides(claims)))}
    first, *rest = (
        " ".join([claim.relation, *(numbered.get(token, token) for token in claim.lhs + claim.rhs)])
        for claim in claims
    )
    return digest("\n".join([first, *sorted(set(rest))]))


def key_of_goal(goal: Goal) -> str:
    """Returns a Lean goal's key. One that is wholly algebra gets the same key as its chain."""
    if goal.algebra and goal.algebra.whole:
        return key_of(goal.algebra.goal, goal.algebra.hyps)
    return digest(goal.canonical)
