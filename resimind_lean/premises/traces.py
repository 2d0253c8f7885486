"""A project's proofs, traced tactic by tactic, in the layout of LeanDojo Benchmark 4."""

import json
import random
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from resimind_lean.errors import InputError
from resimind_lean.kernel.environments import Repl
from resimind_lean.lean.protocol import Site, Traced, offsets_in
from resimind_lean.memory.records import Lemma
from resimind_lean.memory.view import View
from resimind_lean.premises.corpus import corpus_lines, positions
from resimind_lean.reading.files import read_source

Proof = dict[str, Any]
_HELD_OUT = 0.02  # The share of the proofs for validation, and again for testing.
_SECONDS_FOR_A_FILE = (
    3600  # A whole module is elaborated, which the limit for one proof would cut short.
)


def export_benchmark(view: View, repl: Repl, folder: Path, *, replace: bool = False) -> int:
    """Writes the corpus and, if there is a project, both splits of its proofs. Returns how many."""
    if (folder / "corpus.jsonl").exists() and not replace:
        raise InputError(f"{folder} holds an earlier export; --yes replaces it")
    if not view.modules():
        raise InputError("the library has no modules; run `resimind-lean memory index` first")
    project = repl.pool.settings.project
    proofs = list(_proofs(view, repl, project)) if project else []
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "corpus.jsonl").open("w", encoding="utf-8") as corpus:
        corpus.writelines(f"{line}\n" for line in corpus_lines(view))
    size = max(1, round(_HELD_OUT * len(proofs))) if len(proofs) > 2 else 0
    shuffled = random.Random(0).sample(proofs, len(proofs))
    splits = {"random": shuffled[: 2 * size], "novel_premises": _novel(proofs, 2 * size)}
    for split, held in splits.items() if project else ():
        (folder / split).mkdir(exist_ok=True)
        taken = set(map(id, held))
        parts = {
            "train": [p for p in proofs if id(p) not in taken],
            "val": held[::2],
            "test": held[1::2],
        }
        for name, part in parts.items():
            (folder / split / f"{name}.json").write_text(json.dumps(part), "utf-8")
    return len(proofs)


def _novel(proofs: Sequence[Proof], wanted: int) -> list[Proof]:
    """Proofs of which each uses a premise that none of the others left over does."""
    users: dict[str, dict[int, Proof]] = defaultdict(dict)
    for proof in proofs:
        for tactic in proof["traced_tactics"]:
            for premise in tactic["annotated_tactic"][1]:
                users[premise["full_name"]][id(proof)] = proof
    held: dict[int, Proof] = {}
    for group in sorted(users.values(), key=len):
        if len(held.keys() | group.keys()) <= wanted:
            held |= group
    return list(held.values())


def _git(project: Path, *arguments: str) -> str:
    with suppress(OSError):
        return subprocess.run(
            ["git", *arguments], cwd=project, capture_output=True, text=True, check=False
        ).stdout.strip()
    return ""


def _proofs(view: View, repl: Repl, project: Path) -> Iterator[Proof]:
    # A remote's address may carry a token.
    url = re.sub(r"//[^/]*@", "//", _git(project, "remote", "get-url", "origin")).removesuffix(
        ".git"
    )
    origin = {"url": url or project.name, "commit": _git(project, "rev-parse", "HEAD")}
    for module in view.modules().values():
        if (
            not module.key
            or module.file.startswith(".lake")
            or not (project / module.file).is_file()
        ):
            continue
        lemmas = {
            x.name: x
            for x in view.in_module(module.name)
            if (x.kind, x.status) == ("theorem", "proved")
        }
        if not lemmas:
            continue
        source = read_source(project / module.file)
        with closing(repl.pool.spawn()) as worker:
            traced = repl.run(
                source, timeout=_SECONDS_FOR_A_FILE, worker=worker, theorems=True, trace=True
            )
        sites = {name: hole.site for name, hole in traced.theorems.items() if name in lemmas}
        names = {p.name for site in sites.values() for step in site.steps for p in step.premises}
        tracer = _Tracer(source, view.named(names, indexed=True))
        for name, site in sites.items():
            start, end = positions(lemmas[name])
            place = {"file_path": module.file, "full_name": name, "start": start, "end": end}
            yield origin | place | {"traced_tactics": tracer.tactics(site)}


class _Tracer:
    def __init__(self, source: str, known: Mapping[str, Lemma]) -> None:
        self._source, self._known = source, known
        self._offset = offsets_in(source)

    def tactics(self, site: Site) -> list[dict[str, Any]]:
        return [
            {
                "tactic": self._source[self._offset(step.start) : self._offset(step.end)],
                "annotated_tactic": self._annotated(step),
                "state_before": "\n\n".join(step.before) or "no goals",
                "state_after": "\n\n".join(step.after) or "no goals",
            }
            for step in site.steps
        ]

    def _annotated(self, step: Traced) -> tuple[str, list[dict[str, Any]]]:
        at, last, pieces, premises = self._offset(step.start), self._offset(step.end), [], []
        for mention in sorted(step.premises, key=lambda each: self._offset(each.start)):
            start, end = self._offset(mention.start), self._offset(mention.end)
            if (lemma := self._known.get(mention.name)) and at <= start and end <= last:
                pieces += [self._source[at:start], f"<a>{self._source[start:end]}</a>"]
                at, (begins, ends) = end, positions(lemma)
                premises.append(
                    {
                        "full_name": lemma.name,
                        "def_path": lemma.origin["file"],
                        "def_pos": begins,
                        "def_end_pos": ends,
                    }
                )
        return "".join([*pieces, self._source[at:last]]), premises
