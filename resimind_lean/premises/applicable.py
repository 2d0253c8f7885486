"""The filter by hypothesis: a lemma is offered only if Lean finds its hypotheses to follow."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from resimind_lean.kernel.environments import Repl
from resimind_lean.kernel.states import ProofState
from resimind_lean.kernel.verdicts import Kernel, Pending
from resimind_lean.lean.protocol import Goal
from resimind_lean.lean.scheduler import Pool
from resimind_lean.memory.horizon import Horizon
from resimind_lean.memory.loading import Support, compatible, mentioned
from resimind_lean.memory.lookup import candidates
from resimind_lean.memory.patterns import as_term, instantiate, matches
from resimind_lean.memory.records import Lemma
from resimind_lean.memory.view import View
from resimind_lean.premises import ranker_cache
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim

_INSTANCES = 4  # Of one lemma in one goal. Each costs a check for every hypothesis.
_SECONDS_FOR_A_HYPOTHESIS = 2.0  # One that takes longer counts as missing, so a search stays quick.
_LOADED = 16  # Lean checks each stored lemma again when it is loaded.
DISCHARGE = "solve | assumption | omega | decide | grind"


def setbacks(view: View, key: str, *, reals: bool = False) -> list[Lemma]:
    """What is known against this very goal: its refutation, or where attempts at it ended.

    An irrational counterexample counts only for a goal about the `reals`, and not for one over `Rat`.
    """
    return [
        lemma
        for lemma in reversed(view.with_keys([key]))
        if lemma.status in ("refuted", "dead_end") and (reals or not lemma.is_about_reals)
    ]


def for_claim(view: View, pool: Pool, goal: Claim, hyps: Sequence[Claim]) -> list[Lemma]:
    """Each matching lemma, with `missing` set to the hypotheses that do not follow."""
    checks: dict[Claim, Pending] = {}

    def submit(claim: Claim) -> Claim:
        if claim not in checks and claim not in hyps:
            checks[claim] = Kernel(pool).decide(claim, hyps, seconds=_SECONDS_FOR_A_HYPOTHESIS)
        return claim

    def follows(claim: Claim) -> bool:
        check = checks.get(claim)
        return not check or (check.likely == "proved" and check.verdict().status == "proved")

    target = as_term(goal)
    instances = [
        (
            lemma,
            [
                [submit(instantiate(h, way)) for h in lemma.claims[1:]]
                for way in islice(matches(as_term(lemma.claims[0]), target), _INSTANCES)
            ],
        )
        for lemma in candidates(view, target)
        if lemma.claims
    ]
    found = [
        _lacking(
            lemma, [[PLAIN.claim(claim) for claim in way if not follows(claim)] for way in ways]
        )
        for lemma, ways in instances
    ]
    return compatible(view, [], sorted(found, key=lambda lemma: len(lemma.missing)))


def for_statement(
    view: View, repl: Repl, source: str, horizon: Horizon | None, wanted: int
) -> tuple[Goal, list[Lemma]]:
    """The stored lemmas that apply, and then the indexed premises that rank highest."""
    named = mentioned(view, repl.outline(source))
    state = Support(view, named).run(repl, source).last_goal()
    goal = state.goals[0]
    seen = replace(horizon or Horizon.of_scope(view, state.scope()), seq=0)
    ranked = (
        view.records(ranker_cache.ranked(view, state.features(), seen, 2 * wanted))
        if view.has_modules()
        else []
    )
    found = compatible(view, named, candidates(view, goal.pattern)[:_LOADED])
    if found:
        state = Support(view, [*named, *found]).run(repl, source).last_goal()
    state = state.run("intros").state or state
    usable = [_lacking(lemma, ways) for lemma in found if (ways := _side_goals(state, lemma))]
    for lemma in ranked:
        # One that does not fit as it stands may serve later in the proof, where more is known.
        fits = lemma.hyps and next(matches(lemma.pattern or (), goal.pattern), None) is not None
        usable.append(_lacking(lemma, (_side_goals(state, lemma) if fits else []) or [[]]))
        if sum(not each.missing for each in usable) >= wanted:
            break
    return goal, usable


def _side_goals(state: ProofState, lemma: Lemma) -> list[list[str]]:
    """For each way of using the lemma, the goals that it raises and that do not follow."""
    name = lemma.applied_as
    steps = state.try_each(
        [f"apply {name}", f"rewrite [{name}]", f"rewrite [← {name}]"],
        timeout=_SECONDS_FOR_A_HYPOTHESIS,
    )
    ways = []
    for step, first in zip(steps, (0, 1, 1), strict=True):
        if step.state:
            raised = list(enumerate(step.state.goals))[first:]
            tactics = [f"rotate_left {i}; {DISCHARGE}" for i, _ in raised]
            tried = step.state.try_each(tactics, timeout=_SECONDS_FOR_A_HYPOTHESIS)
            pairs = zip(raised, tried, strict=True)
            ways.append(
                [goal.target for (_, goal), done in pairs if goal.is_proposition and not done.state]
            )
    return ways


def _lacking(lemma: Lemma, ways: list[list[str]]) -> Lemma:
    fewest = min(ways, key=len)
    return lemma.model_copy(update={"missing": tuple(fewest)})
