"""Which of a project's modules are for tuning, and real theorems from the others."""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path
from zlib import crc32


def parser_for(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--project", type=Path)
    parser.add_argument(
        "--library", required=True, help="one in which Init and the project are indexed"
    )
    parser.add_argument("--prefix", default="Batteries", help="of the project's modules")
    parser.add_argument("--seed", type=int, default=0)
    return parser


def is_reported(module: str, prefix: str) -> bool:
    """Half of the project's modules, chosen by a hash of the name."""
    return module.startswith(prefix) and crc32(module.encode()) % 2 == 1


def theorems(view, wanted):
    """Each indexed theorem of the wanted modules, with the ids of the theorems that it uses."""
    for module in filter(wanted, view.modules()):
        lemmas = [x for x in view.in_module(module) if x.kind == "theorem" and x.features]
        used = view.records({int(parent[1:]) for lemma in lemmas for parent in lemma.parents})
        premises = {lemma.id for lemma in used if lemma.kind == "theorem" and lemma.features}
        for lemma in lemmas:
            yield lemma, {int(parent[1:]) for parent in premises.intersection(lemma.parents)}


def states(lean, view, lemmas, count, seed, imports=()):
    """A sample in file order, each theorem with its goal in the environment as it stood before it."""
    by_module = defaultdict(list)
    for lemma in random.Random(seed).sample(lemmas, min(count, len(lemmas))):
        by_module[lemma.module].append(lemma)
    modules = view.modules()
    for name, chosen in sorted(by_module.items()):
        source = (lean.pool.settings.project / modules[name].file).read_text()
        source = "\n".join(source.split("\n")[: max(lemma.span[2] for lemma in chosen)])
        extra = "".join(f"meta import {module} " for module in imports)
        source = re.sub(r"^module\b", f"module {extra}", source, count=1, flags=re.MULTILINE)
        worker = lean.repl.pool.spawn()
        found = lean.repl.run(source, worker=worker, timeout=600, theorems=True).theorems
        for lemma in sorted(chosen, key=lambda lemma: lemma.span):
            if lemma.name in found:
                yield lemma, found[lemma.name].state
        worker.close()
