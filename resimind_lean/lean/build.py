"""Building the worker, once for each toolchain and version of its source."""

import hashlib
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from resimind_lean.errors import SetupError
from resimind_lean.lean.toolchain import Toolchain, cache_folder, notify


@cache
def lake_root() -> Path:
    """The folder with the lakefile: inside the package in a wheel, above it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "lake" if (package / "lake").is_dir() else package.parent


@cache
def _source_digest() -> bytes:
    digest = hashlib.sha256()
    for path in [
        lake_root() / "lakefile.lean",
        *sorted(lake_root().glob("lean_project/**/*.lean")),
    ]:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.digest()


@dataclass(frozen=True)
class Build:
    """The folder in which one toolchain's worker is built."""

    toolchain: Toolchain
    folder: Path

    @classmethod
    def of(cls, toolchain: Toolchain) -> "Build":
        """Where the worker for this toolchain and the present source belongs. Nothing is built yet."""
        identity = f"{toolchain.prefix} {toolchain.lean.stat().st_mtime}".encode()
        key = hashlib.sha256(identity + _source_digest()).hexdigest()[:16]
        return cls(toolchain, cache_folder() / "workers" / f"{toolchain.version}-{key}")

    @property
    def executable(self) -> Path:
        """The worker's program."""
        return self.folder / ".lake" / "build" / "bin" / "resimind-worker"

    @property
    def search_path(self) -> list[Path]:
        """The folders with our compiled modules and Lean's own."""
        return [self.folder / ".lake/build/lib/lean", self.toolchain.prefix / "lib" / "lean"]

    @property
    def ready(self) -> bool:
        """Whether the worker has been built."""
        return (self.folder / "built").exists() and self.executable.exists()

    def ensure(self) -> "Build":
        """Builds the worker unless it is ready, and returns this build. May raise `SetupError`."""
        if self.ready:
            return self
        from filelock import FileLock

        try:
            with FileLock(f"{self.folder}.lock"):
                if not self.ready:
                    self._run()
        except OSError as error:
            raise SetupError(
                f"the worker cannot be built in {self.folder} ({error.strerror}); "
                "RESIMIND_CACHE chooses another folder"
            ) from error
        return self

    def _run(self) -> None:
        notify(f"building the worker for Lean {self.toolchain.version} (once; a minute or two)")
        shutil.copytree(
            lake_root() / "lean_project",
            self.folder / "lean_project",
            copy_function=shutil.copyfile,
            dirs_exist_ok=True,
        )
        shutil.copyfile(lake_root() / "lakefile.lean", self.folder / "lakefile.lean")
        done = self.toolchain.run_lake(self.folder, "build")
        if done.returncode:
            raise SetupError(f"the worker did not build:\n{(done.stdout + done.stderr)[-4000:]}")
        (self.folder / "built").touch()
