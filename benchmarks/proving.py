"""Real theorems in file order, each in the environment as it stood before it, at an equal time budget."""

from collections import Counter, defaultdict

from held_out import is_reported, parser_for, states, theorems

from resimind_lean import Budget, Library, Session


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--count", type=int, default=120)
    parser.add_argument("--seconds", type=float, default=4)
    parser.add_argument("--tuning", action="store_true", help="take the other half of the modules")
    options = parser.parse_args()
    library, budget = Library(options.library, frozen=True), Budget(seconds=options.seconds)
    view, closed, counts = library.view(), defaultdict(set), Counter()

    def wanted(module):
        return (
            module.startswith(options.prefix)
            and is_reported(module, options.prefix) != options.tuning
        )

    settings = {"project": options.project, "jobs": 1}
    with Session(library=library, **settings) as lean, Session(library=False, **settings) as bare:
        lemmas, module = [lemma for lemma, _ in theorems(view, wanted)], None
        sample = states(
            lean, view, lemmas, options.count, options.seed, ["Lean.LibrarySuggestions.Default"]
        )
        for lemma, state in sample:
            if module != (module := lemma.module):
                # Lean builds its tables at first use. Nobody is charged for that.
                state.try_each(["exact?", "grind +suggestions"], timeout=120)
            remembering = lean.prover(budget=budget)
            outcomes = {
                "with memory": remembering.search(state)[1].solved,
                "without": bare.prover(budget=budget).search(state)[1].solved,
                **{
                    t: state.run(t, timeout=options.seconds).status == "proved"
                    for t in ("exact?", "grind +suggestions")
                },
            }
            outcomes["either of those two"] = outcomes["exact?"] or outcomes["grind +suggestions"]
            outcomes["with memory, using a retrieved lemma"] = bool(remembering.tally.premises)
            counts.update(tried=1)
            for name, solved in outcomes.items():
                closed[name].update([lemma.name] * solved)
            print(lemma.name, *(int(solved) for solved in outcomes.values()), flush=True)
    for name, solved in closed.items():
        print(f"{name:40}{len(solved):4} of {counts['tried']}")
    print(f"closed without memory alone: {len(closed['without'] - closed['with memory'])}")


if __name__ == "__main__":
    main()
