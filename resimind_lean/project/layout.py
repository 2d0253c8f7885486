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
LOG_TAIL = 2000  # Characters of Lake's output to quote. The error comes last.


class ProjectSettings(Record):
    """The contents of `resimind.toml`."""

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
        """Reads the project's settings, if it has any. Raises `InputError` if they are wrong."""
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
    """A project's targets, and where their sources and built modules are.

    Raises `InputError` if the lakefile cannot be read, and `SetupError` if Lake cannot load it.
    """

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
        build = project / self._config.get("buildDir", ".lake/build")
        self.built = build / self._config.get("leanLibDir", "lib/lean")

    def chosen(self, settings: ProjectSettings) -> Sequence[str]:
        """Returns the targets to audit. Raises `InputError` if one does not exist."""
        targets = settings.targets or self.defaults or ["any target"]
        if unknown := [name for name in targets if name not in self.targets]:
            raise InputError(f"{self._project} has no library or executable {unknown[0]}")
        return targets

    def build(self, modules: Sequence[str]) -> CompletedProcess[str]:
        """Has Lake build the modules, and returns its process whether it failed or not."""
        # Modules, not targets: linking an executable would show nothing more.
        return self._toolchain.run_lake(self._project, "build", *(f"+{name}" for name in modules))

    def _sources(self, target: dict[str, Any]) -> Path:
        return Path(
            self._project, self._config.get("srcDir", "."), target.get("srcDir", ".")
        ).resolve()

    def roots(self, name: str) -> Iterator[str]:
        """Yields the modules that building the target starts from."""
        target = self.targets[name]
        if target["kind"] == "lean_exe":
            yield target.get("root", name)
            return
        globs = target.get("globs", target.get("roots", [name]))
        for glob in [globs] if isinstance(globs, str) else globs:
            stem = glob.removesuffix(".+").removesuffix(".*")
            if not glob.endswith(".+"):
                yield stem
            if stem == glob:
                continue
            for path in (self._sources(target) / module_path(stem)).rglob("*.lean"):
                parts = path.relative_to(self._sources(target)).with_suffix("").parts
                yield ".".join(part if part.isidentifier() else f"«{part}»" for part in parts)

    def source(self, module: str) -> Path | None:
        """Returns the module's source file, or None if it is not one of the project's."""
        file = f"{module_path(module)}.lean"
        paths = (self._sources(target) / file for target in self.targets.values())
        return next((path for path in paths if path.is_file()), None)


def module_path(module: str) -> str:
    """Returns the module's path below a folder of sources or built files, without a suffix."""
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
                draft = Path(scratch, "lakefile.toml")
                done = toolchain.run_lake(project, "translate-config", "toml", str(draft))
                if done.returncode:
                    log = done.stdout + done.stderr
                    raise SetupError(f"Lake cannot load {project}:\n{log[-LOG_TAIL:]}")
                draft.replace(translated)
        path = translated
    try:
        return tomllib.loads(
            (path if path.exists() else project / "lakefile.toml").read_text("utf-8-sig")
        )
    except ValueError as error:
        raise InputError(f"the lakefile of {project} cannot be read: {error}") from None
