"""The two files by which a project may only get better: its locked statements and its known sorries."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from resimind_lean.lean.protocol import Meaning
from resimind_lean.project.findings import Finding

LOCK = "resimind.lock"
BASELINE = "resimind.baseline"


def _read(path: Path) -> list[tuple[str, str]]:
    text = path.read_text("utf-8-sig", "replace") if path.exists() else ""
    pairs = (line.strip().partition(" ") for line in text.splitlines())
    return [(first, rest.strip()) for first, _, rest in pairs if first[:1] not in ("", "#")]


def _write(path: Path, heading: str, pairs: Iterable[tuple[str, str]]) -> None:
    lines = [f"{first} {name}\n" for first, name in sorted(set(pairs), key=lambda pair: pair[::-1])]
    path.write_text(f"# {heading}\n{''.join(lines)}", "utf-8")


def _statement_hash(theorem: str, meanings: Mapping[str, Meaning], *, literal: bool = False) -> str:
    """Hashes the statement together with the project's definitions that it rests on."""
    reached, waiting = dict[str, str](), [theorem]
    while waiting:
        name = waiting.pop()
        if name in meanings and name not in reached:
            wording = meanings[name].literal if literal else meanings[name].unfolded
            reached[name] = wording.text
            waiting += wording.uses
    return sha256(" ".join(sorted(reached.values())).encode()).hexdigest()[:32]


def write_lock(project: Path, meanings: Mapping[str, Meaning]) -> None:
    """Writes `resimind.lock`, with the hash of each theorem's statement."""
    heading = "The theorems that `resimind-lean ci` requires, each with the hash of its statement."
    locked = (name for name, meaning in meanings.items() if meaning.locked)
    _write(project / LOCK, heading, ((_statement_hash(name, meanings), name) for name in locked))


def against_lock(
    project: Path, meanings: Mapping[str, Meaning], places: Mapping[str, tuple[str, int]]
) -> Iterator[Finding]:
    """Yields a finding for each locked theorem that has changed or is gone.

    `places` has the file and line of each theorem that the project has now.
    """
    for digest, name in _read(project / LOCK):
        # The locks of version 0.1 have the literal hash.
        hashes = (_statement_hash(name, meanings, literal=literal) for literal in (False, True))
        if name not in places or digest not in hashes:
            what = "has changed, or a definition that it uses has" if name in places else "is gone"
            file, line = places.get(name, (LOCK, 1))
            message = f"the locked theorem {name} {what}; if that is meant, run `ci --lock`"
            yield Finding(kind="statement", message=message, file=file, line=line, name=name)


def against_baseline(project: Path, findings: Sequence[Finding], *, update: bool) -> list[Finding]:
    """Returns the findings with the known sorries accepted, and a note for each that is gone.

    `update` writes the first baseline, and from then on only takes entries out.
    """
    path = project / BASELINE
    present = {
        (finding.path[-1], finding.name or "") for finding in findings if finding.kind == "sorry"
    }
    known = set(_read(path))
    if update:
        known = known & present if path.exists() else present
        heading = "The known sorries. `resimind-lean ci --baseline` can only shorten this list."
        _write(path, heading, known)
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
