"""Whole solutions with labelled first errors: false alarms, errors found, and speed.

python benchmarks/solutions.py SOLUTIONS.jsonl [--half tuning] [--flagged]

Rows have `id`, `problem`, `solution` and `first_error_step`. The CRC-32 of the id puts each in the
half that the rules were tuned on (even) or in the half that is reported (odd). The peer is SymPy,
which is given every closed equation that our reader finds, and knows nothing of its context.
"""

import argparse
import json
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import perf_counter
from zlib import crc32

import sympy

from resimind_lean import Session
from resimind_lean.reading.answers.answer import steps_of
from resimind_lean.reading.answers.links import read_links
from resimind_lean.reading.answers.places import places_in
from resimind_lean.search.reals.atoms import is_closed
from resimind_lean.terms.term import Leaves, evaluate

SYMPY = {
    **{
        name: getattr(sympy, name)
        for name in "sqrt exp sin cos tan floor gcd lcm factorial".split()
    },
    "abs": sympy.Abs,
    "ceil": sympy.ceiling,
    "binom": sympy.binomial,
    "mod": sympy.Mod,
    "ln": sympy.log,
    "log": sympy.log,
    "min": sympy.Min,
    "max": sympy.Max,
    "pi": lambda: sympy.pi,
    "degree": lambda: sympy.pi / 180,
    "i": lambda: sympy.I,
}


def first_error_by_sympy(row: dict) -> int | None:
    for place in places_in(steps_of(row)):
        for claim in (link.claim for link in read_links(place.formula.piece).links):
            if place.step and claim.relation == "=" and is_closed(claim.as_term()):
                with suppress(KeyError, TypeError, ValueError, ZeroDivisionError):
                    leaves = Leaves(sympy.Integer, sympy.Symbol)
                    gap = evaluate(
                        claim.difference(), leaves, lambda name, given: SYMPY[name](*given)
                    )
                    if abs(sympy.N(gap, 30)) > 1e-20:
                        return place.step
    return None


def scores(rows: list[dict], found: list[int | None]) -> str:
    pairs = [(row["first_error_step"], step) for row, step in zip(rows, found, strict=True)]
    flagged = [step is not None for label, step in pairs if label is None]
    exact = [step == label for label, step in pairs if label is not None]
    passed, caught = 1 - sum(flagged) / len(flagged), sum(exact) / len(exact)
    f1 = 200 * passed * caught / (passed + caught)
    return (
        f"flagged {sum(flagged)}/{len(flagged)} ({1 - passed:.1%}), "
        f"found {sum(exact)}/{len(exact)} ({caught:.1%}), F1 {f1:.1f}"
    )


def is_justified(row: dict, formula) -> bool:
    return row["first_error_step"] is not None and formula.step >= row["first_error_step"]


def report(name: str, rows: list[dict], results: list, theirs: list[int | None]) -> None:
    formulas = [
        (row, f) for row, each in zip(rows, results, strict=True) for f in each.formulas if f.step
    ]
    refuted = [is_justified(*pair) for pair in formulas if pair[1].status == "refuted"]
    roles = Counter(formula.role for _, formula in formulas)
    print(f"{name}: {scores(rows, [each.first_error_step for each in results])}")
    print(
        f"  refutations at or after the label: {sum(refuted)}/{len(refuted)} ({sum(refuted) / len(refuted):.1%})"
    )
    print(
        f"  a verdict or a role: {1 - roles['skipped'] / len(formulas):.1%} of {len(formulas)}; {dict(roles)}"
    )
    print(f"  SymPy: {scores(rows, theirs)}")


def scaling(lean: Session, rows: list[dict]) -> None:
    text = "\n\n".join(step for row in rows[:30] for step in row["solution"])

    def seconds(document: str) -> float:
        start = perf_counter()
        assert lean.check_solution(document).status in ("refuted", "unrefuted")
        return perf_counter() - start

    seconds(text)  # This only warms up.
    pairs = [(seconds(text), seconds("\n\n".join([text] * 10))) for _ in range(5)]
    short, long = map(median, zip(*pairs, strict=True))
    print(f"{len(text):,} characters: {short:.2f} s; ten times as many: {long / short:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solutions", type=Path)
    parser.add_argument("--half", choices=("tuning", "reported"), default="reported")
    parser.add_argument(
        "--flagged", action="store_true", help="show the refutations in correct rows"
    )
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.solutions.read_text().splitlines()]
    rows = [row for row in rows if crc32(row["id"].encode()) % 2 == (options.half == "reported")]
    with Session(jobs=2) as lean:
        lean.check("1 = 1")
        start = perf_counter()
        results = list(lean.check_many(rows))
        print(
            f"{len(rows) / (perf_counter() - start):.1f} solutions a second;",
            Counter(r.status for r in results),
        )
        scaling(lean, rows)
    theirs = list(map(first_error_by_sympy, rows))
    for name in ("", *sorted({row["id"].partition("-")[0] for row in rows})):
        chosen = [
            each
            for each in zip(rows, results, theirs, strict=True)
            if each[0]["id"].startswith(name + "-" * bool(name))
        ]
        report(name or "all", *map(list, zip(*chosen, strict=True)))
    rules = defaultdict(list)
    for row, result in zip(rows, results, strict=True):
        for formula in (each for each in result.formulas if each.status == "refuted"):
            rules[formula.note].append(is_justified(row, formula))
            if options.flagged and row["first_error_step"] is None:
                print(row["id"], formula.step, formula.text, formula.hyps, sep=" | ")
    for rule, justified in rules.items():
        print(f"{sum(justified)}/{len(justified)} at or after the label: {rule}")


if __name__ == "__main__":
    main()
