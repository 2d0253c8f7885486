"""Premise retrieval from the statement alone, beside Lean's own selectors, on held-out modules."""

import json
from collections import Counter, defaultdict
from statistics import mean, median
from time import perf_counter

from held_out import is_reported, parser_for, states, theorems

from resimind_lean import Library, Session
from resimind_lean.memory.horizon import Horizon
from resimind_lean.premises import ranker_cache

PEERS = {
    "sineQuaNonSelector": "sineQuaNonSelector",
    "the same with the current file": "sineQuaNonSelector.intersperse currentFile",
    "mepoSelector": "mepoSelector true",
}
IMPORTS = [
    "Lean.Elab.Tactic.BuiltinTactic",
    "Lean.Elab.Tactic.Meta",
    "Lean.LibrarySuggestions.MePo",
    "Lean.LibrarySuggestions.SineQuaNon",
]
ASK = """run_tac do
  let goal ← Lean.Elab.Tactic.getMainGoal
  let start ← IO.monoNanosNow
  let found ← (open Lean.LibrarySuggestions in {}) goal {{ maxSuggestions := {} }}
  Lean.logInfo (Lean.toJson ((← IO.monoNanosNow) - start, found.map (·.name))).compress"""


def ask(state, selector, count):
    step = state.run(ASK.format(selector, count), allow_code=True, timeout=120)
    if not step.state:
        print(f"{selector} failed: {step.reason[:100]}", flush=True)
        return step.reply.nanos / 1e9, None
    nanos, names = json.loads(step.messages[-1].text)
    return nanos / 1e9, names


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--count", type=int, default=330)
    options = parser.parse_args()
    view = Library(options.library, frozen=True).view()
    usable = [pair for pair in theorems(view, lambda m: is_reported(m, options.prefix)) if pair[1]]
    truths = {lemma.id: truth for lemma, truth in usable}
    uses = Counter(n for _, truth in theorems(view, lambda m: m.startswith("Init")) for n in truth)
    common, rare_recalls = {number for number, _ in uses.most_common(200)}, defaultdict(list)
    recalls, times = defaultdict(list), defaultdict(list)
    with Session(project=options.project, library=False, jobs=1) as lean:
        sample = states(
            lean, view, [lemma for lemma, _ in usable], options.count, options.seed, IMPORTS
        )
        for lemma, state in sample:
            horizon, truth = Horizon.before(view, lemma.id), truths[lemma.id]
            start = perf_counter()
            found = {"ours": ranker_cache.ranked(view, state.features(), horizon, 32)}
            times["ours"].append(perf_counter() - start)
            for peer, selector in PEERS.items():
                # The peers lose no place to plumbing, or to what the extra imports bring.
                seconds, names = ask(state, selector, 128 if "mepo" in peer else 32)
                times[peer].append(seconds)
                names = names if "mepo" in peer else ask(state, selector, 128)[1]
                if names is None:
                    continue  # A failure counts neither for a peer nor against it.
                known = view.named(names)
                found[peer] = [
                    x.number
                    for x in filter(None, map(known.get, names))
                    if x.kind == "theorem"
                    and x.features
                    and (x.module in horizon.modules or x.module == lemma.module)
                ][:32]
            for name, numbers in found.items():
                recalls[name].append(len(truth.intersection(numbers)) / len(truth))
                if rare := truth - common:
                    rare_recalls[name].append(len(rare.intersection(numbers)) / len(rare))
    print(f"{len(recalls['ours'])} theorems of {len(usable)}")
    for name, shares in recalls.items():
        spent = (
            f"median {1000 * median(times[name]):.1f} ms, mean {1000 * mean(times[name]):.1f} ms"
        )
        rare = f"without Init's 200 commonest premises {mean(rare_recalls[name]):.3f}"
        print(f"{name:32} {len(shares)} answers, recall@32 {mean(shares):.3f}, {rare}; {spent}")


if __name__ == "__main__":
    main()
