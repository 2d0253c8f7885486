"""Closed formulas from real solutions, beside a warm Lean that tries Mathlib's tactics in turn.

python benchmarks/closed_formulas.py SOLUTIONS.jsonl --repl PATH/TO/repl --mathlib PROJECT

The peer is told whether each formula is true, and is given only that statement to prove.
"""

import argparse
import json
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import perf_counter

from community_repl import Repl

from resimind_lean import Session
from resimind_lean.lean.toolchain import find_toolchain
from resimind_lean.reading.answers.answer import steps_of
from resimind_lean.reading.answers.formulas import formulas_in
from resimind_lean.reading.answers.links import read_links
from resimind_lean.search.clock import GaveUp
from resimind_lean.search.reals.atoms import is_closed
from resimind_lean.search.reals.numeric import holds
from resimind_lean.terms.functions import name_of
from resimind_lean.terms.meaning import with_sorts
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim, Term, has_calls, operands

TACTICS = "first | (norm_num; done) | (simp; done) | decide | nlinarith"
REAL = {
    **{name: f"Real.{name} {{}}" for name in "sqrt exp sin cos tan arcsin arccos arctan".split()},
    "ln": "Real.log {}",
    "log": "Real.logb {1} {0}",
    "pi": "Real.pi",
    "e": "Real.exp 1",
    "degree": "Real.pi / 180",
    "root": "{1} ^ (1 / {0})",
    "radical": "{} ^ ({} / {})",
    "floor": "(⌊{}⌋ : ℝ)",
    "ceil": "(⌈{}⌉ : ℝ)",
    "error": "|{} - {}|",
    "i": "Complex.I",
    "abs": "|{}|",
    "min": "min {} {}",
    "max": "max {} {}",
    "pow": "{} ^ {}",
    "cot": "Real.cot {}",
    "sec": "1 / Real.cos {}",
    "csc": "1 / Real.sin {}",
}
WHOLE = {
    "factorial": ("ℕ", "Nat.factorial {}"),
    "binom": ("ℕ", "Nat.choose {} {}"),
    "gcd": ("ℕ", "Nat.gcd {} {}"),
    "lcm": ("ℕ", "Nat.lcm {} {}"),
    "mod": ("ℤ", "{} % {}"),
    "congruence": ("ℤ", "({} - {}) % {}"),
    "divides": ("ℤ", "{1} % {0}"),
}


def in_mathlib(term: Term, over: str) -> str:
    token, parts = term[-1], operands(term)
    if token[0] == "@" and name_of(token) in WHOLE:
        inner, template = WHOLE[name_of(token)]
        return f"(({template.format(*(in_mathlib(p, inner) for p in parts))} : {inner}) : {over})"
    texts = [in_mathlib(part, over) for part in parts]
    if token[0] == "@":
        return f"({REAL[name_of(token)].format(*texts)})"
    if token[0] in "~^":
        return f"(-{texts[0]})" if token == "~" else f"({texts[0]} ^ ({token[1:]} : ℕ))"
    return f"({texts[0]} {token} {texts[1]})" if parts else f"({token} : {over})"


def stated(claim: Claim) -> str:
    """The claim or its negation, whichever is true, over the simplest type that serves."""
    tokens = claim.as_term()
    names = {name_of(token) for token in tokens[:-1] if token[0] == "@"}
    is_whole = names and names <= WHOLE.keys() and "/" not in tokens
    over = "ℂ" if "i" in names else "ℤ" if is_whole else "ℝ" if names else "ℚ"
    claim = claim if holds(with_sorts(claim), {}) else claim.negation()
    relation = {"!=": "≠", "<=": "≤", ">=": "≥"}.get(claim.relation, claim.relation)
    return f"{in_mathlib(claim.lhs, over)} {relation} {in_mathlib(claim.rhs, over)}"


def closed_formulas(path: Path) -> dict[str, tuple[Claim, str]]:
    """Each distinct closed link that both sides can state, by its text."""
    found = {}
    for line in path.read_text().splitlines():
        for step in steps_of(json.loads(line))[1:]:
            for formula in formulas_in(step.text, step.spans):
                for link in read_links(formula.piece).links if formula.piece.relations else ():
                    with suppress(KeyError, ZeroDivisionError, GaveUp):
                        if is_closed(link.claim.as_term()) and link.claim.lhs != link.claim.rhs:
                            found[PLAIN.claim(link.claim)] = link.claim, stated(link.claim)
    return found


def compare(name: str, sample: dict[str, tuple[Claim, str]], lean: Session, peer: Repl) -> None:
    ours, theirs, statuses, decided = [], [], Counter(), 0
    for text, (_, statement) in sample.items():
        start = perf_counter()
        statuses[lean.check(text, repair=False).status] += 1
        middle = perf_counter()
        reply = peer.send({"cmd": f"theorem t : {statement} := by {TACTICS}", "env": 0}, 60)
        ours.append(middle - start)
        theirs.append(perf_counter() - middle)
        if reply is None:
            peer.close()
            peer.start()
        else:
            decided += not any(m["severity"] == "error" for m in reply.get("messages", []))
    print(f"{name}: {len(sample)} formulas; ours {dict(statuses)}; Mathlib decides {decided}")
    for measure in (sum, median):
        mine, other = measure(ours), measure(theirs)
        print(
            f"  {measure.__name__}: {mine * 1e3:.1f} ms against {other * 1e3:.1f} ms, {other / mine:.1f}x"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solutions", type=Path)
    parser.add_argument("--repl", type=Path, required=True)
    parser.add_argument("--mathlib", type=Path, required=True, help="a built Mathlib")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    found, chance = closed_formulas(options.solutions), random.Random(options.seed)
    with_calls = [text for text, (claim, _) in found.items() if has_calls(claim[1:])]
    print(f"seed {options.seed}: {len(found)} closed formulas, {len(with_calls)} with a function")
    lake = find_toolchain().lean.with_name("lake")
    peer = Repl([lake, "env", options.repl.resolve()], "import Mathlib", options.mathlib)
    with Session(jobs=1, timeout=60) as lean:
        for text in ("sqrt(8) = 2 sqrt(2)", "1 < 2"):
            lean.check(text)
        peer.send({"cmd": f"example : Real.sqrt 4 = 3 := by {TACTICS}", "env": 0})
        for name, texts in (("any", list(found)), ("with a function", with_calls)):
            compare(name, {text: found[text] for text in chance.sample(texts, 200)}, lean, peer)
    peer.close()


if __name__ == "__main__":
    main()
