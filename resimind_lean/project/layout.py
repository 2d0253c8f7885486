"""A Lake project's layout, and its `resimind.toml`."""

import tomllib
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

from pydantic import ConfigDict, ValidationError

from resimind_lean.errors import InputError, SetupError
from resimind_lean.lean.protocol import Record
from resimind_lean.lean.toolchain import Toolchain, cache_folder

SETTINGS = "resimind.toml"


class ProjectSettings(Record):
    model_config = ConfigDict(extra="forbid")

    targets: tuple[str, ...] = ()
    """What to build and audit. By default, Lake's default targets."""
    axioms: tuple[str, ...] = ()
    """Allowed besides the usual three."""
    ignore: tuple[str, ...] = ()
    """Patterns of files that no target needs to import."""
    chains: tuple[str, ...] = ()
    library: str | None = None

    @classmethod
    def of(cls, project: Path) -> "ProjectSettings":
        path = project / SETTINGS
        try:
            return cls.model_validate(
                tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
            )
        except ValidationError as error:
            raise InputError.of(error, str(path)) from None
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None


class Layout:
    def __init__(self, project: Path, toolchain: Toolchain) -> None:
        self._project, self._toolchain = project, toolchain
        self._config = _configuration(project, toolchain)
        self.targets = {
            target["name"].strip("«»"): target
            for kind in ("lean_lib", "lean_exe")
            for target in ({**each, "kind": kind} for each in self._config.get(kind, []))
        }
        defaults = [name.strip("«»") for name in self._config.get("defaultTargets", [])]
        self.defaults = [name for name in defaults if name in self.targets] or list(self.targets)
        self.built = (
            project
            / self._config.get("buildDir", ".lake/build")
            / self._config.get("leanLibDir", "lib/lean")
        )

    def chosen(self, settings: ProjectSettings) -> Sequence[str]:
        targets = settings.targets or self.defaults or ["any target"]
        if unknown := [name for name in targets if name not in self.targets]:
            raise InputError(f"{self._project} has no library or executable {unknown[0]}")
        return targets

    def build(self, modules: Sequence[str]) -> CompletedProcess[str]:
        # Modules, not targets: linking an executable would show nothing more.
        return self._toolchain.run_lake(self._project, "build", *(f"+{name}" for name in modules))

    def _sources(self, target: dict[str, Any]) -> Path:
        return Path(
            self._project, self._config.get("srcDir", "."), target.get("srcDir", ".")
        ).resolve()

    def roots(self, name: str) -> Iterator[str]:
        """The modules that building the target starts from."""
        target = self.targets[name]
        if target["kind"] == "lean_exe":
            yield target.get("root", name)
            return
        globs = target.get("globs", target.get("roots", [name]))
        for glob in [globs] if isinstance(globs, str) else globs:
            stem = glob.removesuffix(".+").removesuffix(".*")
            if not glob.endswith(".+"):
                yield stem
            below = (
                (self._sources(target) / module_path(stem)).rglob("*.lean") if stem != glob else ()
            )
            for path in below:
                parts = path.relative_to(self._sources(target)).with_suffix("").parts
                yield ".".join(part if part.isidentifier() else f"«{part}»" for part in parts)

    def source(self, module: str) -> Path | None:
        paths = (
            self._sources(target) / f"{module_path(module)}.lean"
            for target in self.targets.values()
        )
        return next((path for path in paths if path.is_file()), None)


def module_path(module: str) -> str:
    """Below a folder of sources or of built files, without the suffix."""
    return "/".join(part.strip("«»") for part in module.split("."))


def _configuration(project: Path, toolchain: Toolchain) -> dict[str, Any]:
    """Lake translates a `lakefile.lean`, which is slow enough to be worth remembering."""
    path = project / "lakefile.lean"
    if path.exists():
        translated = cache_folder() / "projects" / f"{sha256(path.read_bytes()).hexdigest()}.toml"
        if not translated.exists():
            from tempfile import TemporaryDirectory

            translated.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=translated.parent) as scratch:
                done = toolchain.run_lake(
                    project, "translate-config", "toml", f"{scratch}/lakefile.toml"
                )
                if done.returncode:
                    raise SetupError(
                        f"Lake cannot load {project}:\n{(done.stdout + done.stderr)[-2000:]}"
                    )
                Path(scratch, "lakefile.toml").replace(translated)
        path = translated
    try:
        return tomllib.loads(
            (path if path.exists() else project / "lakefile.toml").read_text("utf-8-sig")
        )
    except ValueError as error:
        raise InputError(f"the lakefile of {project} cannot be read: {error}") from None
