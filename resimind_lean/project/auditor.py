"""Auditing a Lake project: build it, replay it, and follow every declaration to its axioms."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from resimind_lean.errors import InputError
from resimind_lean.lean.protocol import Inspected, Rest
from resimind_lean.lean.scheduler import Pool
from resimind_lean.project import ratchets
from resimind_lean.project.findings import Finding, Kind, ProjectAudit
from resimind_lean.project.layout import LOG_TAIL, SETTINGS, Layout, ProjectSettings
from resimind_lean.project.replay import inspect

_LOGGED = re.compile(r"^(error|warning): (?:\./)*(.+?\.lean):(\d+):\d+: (.*)", re.MULTILINE)
_LAKEFILES = ("lakefile.lean", "lakefile.toml")


@dataclass
class Auditor:
    """The audit of one Lake project, under its settings."""

    project: Path
    pool: Pool
    settings: ProjectSettings

    def run(self, *, lock: bool = False, baseline: bool = False) -> ProjectAudit:
        """Builds and replays the project, and returns what is wrong with it.

        `lock` records the theorems' statements, and `baseline` writes or shortens the list of known
        sorries. Raises `InputError` if there is nothing to audit, and `SetupError` if Lake cannot
        load the project.
        """
        layout = Layout(self.project, self.pool.build().toolchain)
        targets = layout.chosen(self.settings)
        roots = [root for target in targets for root in layout.roots(target)]
        built = layout.build(roots)
        log = built.stdout + built.stderr
        if built.returncode:
            return ProjectAudit(findings=tuple(self._build_errors(log)))
        locking = lock or (self.project / ratchets.LOCK).exists()
        modules, replayed = inspect(self.pool, layout, roots, meanings=locking)
        if not modules:
            raise InputError(f"there is no module to audit in {', '.join(targets)}")
        files = {name: self._shown(layout.source(name) or Path(name)) for name in modules}
        findings = [
            finding
            for name, module in modules.items()
            for finding in self._unsound(module, files[name])
        ]
        findings += self._anonymous_sorries(log, findings, set(files.values()))
        findings = ratchets.against_baseline(self.project, findings, update=baseline)
        findings += self._unimported(layout, targets, set(files.values()))
        findings += self._statements(modules, files, lock) if locking else []
        declarations = sum(module.declarations for module in modules.values())
        return ProjectAudit(
            findings=tuple(findings),
            modules=len(modules),
            replayed=replayed,
            declarations=declarations,
        )

    def _shown(self, path: Path) -> str:
        return os.path.relpath(self.project / path, self.project)

    def _build_errors(self, log: str) -> list[Finding]:
        errors = [
            Finding(kind="build", message=message, file=self._shown(Path(file)), line=int(line))
            for severity, file, line, message in _LOGGED.findall(log)
            if severity == "error"
        ]
        lakefile = next(name for name in _LAKEFILES if (self.project / name).exists())
        return errors or [
            Finding(kind="build", message=f"the build failed:\n{log[-LOG_TAIL:]}", file=lakefile)
        ]

    def _unsound(self, module: Inspected, file: str) -> Iterator[Finding]:
        if module.refusal:
            message = f"the kernel refuses this module: {module.refusal}"
            yield Finding(kind="kernel", message=message, file=file)
        # One finding of each kind for a declaration, with the shortest path.
        groups: dict[tuple[str, Kind], list[Rest]] = {}
        for rest in sorted(module.rests, key=lambda rest: (rest.line, len(rest.path), rest.path)):
            if rest.path[-1] not in self.settings.axioms:
                kind: Kind = "sorry" if rest.path[-1] == "sorryAx" else "axiom"
                groups.setdefault((rest.path[0], kind), []).append(rest)
        for (name, kind), (rest, *others) in groups.items():
            what = "`sorry`" if kind == "sorry" else f"the axiom {rest.path[-1]}"
            what += f" and {len(others)} more" if others else ""
            way = " → ".join(rest.path)
            message = f"{name} is an axiom" if way == name else f"{name} rests on {what}: {way}"
            yield Finding(
                kind=kind, message=message, file=file, line=rest.line, name=name, path=rest.path
            )

    def _anonymous_sorries(
        self, log: str, known: Sequence[Finding], files: set[str]
    ) -> list[Finding]:
        """An `example` leaves no declaration, so only Lean's warning tells of its sorry."""
        places = {(finding.file, finding.line) for finding in known}
        warned = {
            (self._shown(Path(file)), int(line))
            for _, file, line, text in _LOGGED.findall(log)
            if re.match("declaration uses .sorry", text)
        }
        return [
            Finding(
                kind="sorry",
                message="this declaration uses `sorry`",
                file=file,
                line=line,
                name=f"example in {file}",
                path=("sorryAx",),
            )
            for file, line in sorted(warned - places)
            if file in files and "sorryAx" not in self.settings.axioms
        ]

    def _unimported(
        self, layout: Layout, targets: Sequence[str], audited: set[str]
    ) -> Iterator[Finding]:
        others = {
            self._shown(path): target
            for target in layout.targets.keys() - set(targets)
            for path in filter(None, map(layout.source, layout.roots(target)))
        }
        for target in sorted(set(others.values())):
            message = f"the target {target} was not audited; `targets` in {SETTINGS} can add it"
            yield Finding(kind="note", status="accepted", message=message, file=SETTINGS)
        patterns = (*_LAKEFILES, *self.settings.ignore)
        for folder, subfolders, names in os.walk(self.project):
            # A folder with a lakefile of its own is another project.
            subfolders[:] = sorted(
                name
                for name in subfolders
                if name[0] != "." and not any(Path(folder, name, f).exists() for f in _LAKEFILES)
            )
            for file in (
                self._shown(Path(folder, n)) for n in sorted(names) if n.endswith(".lean")
            ):
                ignored = any(fnmatch(file, pattern) for pattern in patterns)
                if not (ignored or file in audited or file in others):
                    message = f"no audited target imports this file; import it, or `ignore` it in {SETTINGS}"
                    yield Finding(kind="unimported", status="unknown", message=message, file=file)

    def _statements(
        self, modules: Mapping[str, Inspected], files: Mapping[str, str], lock: bool
    ) -> Iterator[Finding]:
        meanings = {
            meaning.name: meaning for module in modules.values() for meaning in module.meanings
        }
        places = {
            m.name: (files[name], m.line)
            for name, module in modules.items()
            for m in module.meanings
            if m.locked
        }
        if lock:
            ratchets.write_lock(self.project, meanings)
        return ratchets.against_lock(self.project, meanings, places)
