"""The two files by which a project may only get better: its locked statements and its known sorries."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from resimind_lean.audit.findings import Finding
from resimind_lean.audit.modules import Meaning

LOCK = "resimind.lock"
BASELINE = "resimind.baseline"


def _read(path: Path) -> list[tuple[str, str]]:
    lines = (
        (line.strip() for line in path.read_text("utf-8-sig", "replace").splitlines())
        if path.exists()
        else ()
    )
    return [
        (first, rest.strip())
        for first, _, rest in (line.partition(" ") for line in lines if line[:1] not in ("", "#"))
    ]


def _write(path: Path, heading: str, pairs: Iterable[tuple[str, str]]) -> None:
    lines = [f"{first} {name}\n" for first, name in sorted(set(pairs), key=lambda pair: pair[::-1])]
    path.write_text(f"# {heading}\n{''.join(lines)}", "utf-8")


def statement_hashes(meanings: Mapping[str, Meaning]) -> dict[str, str]:
    """A theorem's hash covers the project's definitions that its statement rests on."""
    hashes = {}
    for theorem in (meaning for meaning in meanings.values() if meaning.locked):
        reached, waiting = {theorem.name}, [theorem]
        while waiting:
            new = [name for name in waiting.pop().uses if name not in reached and name in meanings]
            reached.update(new)
            waiting += (meanings[name] for name in new)
        texts = sorted(meanings[name].text for name in reached)
        hashes[theorem.name] = sha256(" ".join(texts).encode()).hexdigest()[:32]
    return hashes


def write_lock(project: Path, hashes: Mapping[str, str]) -> None:
    heading = "The theorems that `resimind-lean ci` requires, each with the hash of its statement."
    _write(project / LOCK, heading, ((digest, name) for name, digest in hashes.items()))


def against_lock(
    project: Path, hashes: Mapping[str, str], places: Mapping[str, tuple[str, int]]
) -> Iterator[Finding]:
    for digest, name in _read(project / LOCK):
        if hashes.get(name) != digest:
            what = "has changed, or a definition that it uses has" if name in hashes else "is gone"
            file, line = places.get(name, (LOCK, 1))
            message = f"the locked theorem {name} {what}; if that is meant, run `ci --lock`"
            yield Finding(kind="statement", message=message, file=file, line=line, name=name)


def against_baseline(project: Path, findings: Sequence[Finding], *, update: bool) -> list[Finding]:
    """`update` writes the first baseline, and from then on only takes entries out."""
    path = project / BASELINE
    present = {
        (finding.path[-1], finding.name or "") for finding in findings if finding.kind == "sorry"
    }
    known = set(_read(path))
    if update:
        known = known & present if path.exists() else present
        _write(
            path,
            "The known sorries. `resimind-lean ci --baseline` can only shorten this list.",
            known,
        )
    judged = [
        finding.model_copy(update={"status": "accepted"})
        if finding.kind == "sorry" and (finding.path[-1], finding.name) in known
        else finding
        for finding in findings
    ]
    return judged + [
        Finding(
            kind="note",
            status="accepted",
            file=BASELINE,
            name=name,
            message=f"{name} has no sorry now; run `ci --baseline` to keep it so",
        )
        for _, name in sorted(known - present)
    ]
