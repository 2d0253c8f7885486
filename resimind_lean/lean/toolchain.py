"""Finding a usable Lean, or installing one."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from resimind_lean.errors import InputError, SetupError

OLDEST = (4, 29, 0)
PINNED = "4.33.0"
KERNEL_FIXED = (4, 33, 1)


@dataclass(frozen=True)
class Toolchain:
    """One installation of Lean."""

    prefix: Path
    release: tuple[int, ...]

    @property
    def version(self) -> str:
        """Its release, such as `4.33.0`."""
        return ".".join(map(str, self.release))

    @property
    def lean(self) -> Path:
        """The path of its `lean`."""
        return self.prefix / "bin" / "lean"

    @property
    def lake(self) -> Path:
        """The path of its `lake`."""
        return self.prefix / "bin" / "lake"

    def run_lake(self, folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Runs Lake in a folder, and returns its status and output."""
        return subprocess.run(
            [self.lake, *arguments],
            cwd=folder,
            env=self.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )

    def environment(self) -> dict[str, str]:
        """The process environment, with this toolchain first and no other one's settings."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("LEAN_PATH", "LEAN_SYSROOT", "LEAN_SRC_PATH", "LAKE"))
        }
        path = os.pathsep.join([str(self.prefix / "bin"), os.environ.get("PATH", os.defpath)])
        # Otherwise what Lake finds in its artifact cache stays there, off the search path.
        restoring = {"LAKE_RESTORE_ARTIFACTS": "true"}
        return inherited | restoring | {"PATH": path, "LEAN_SYSROOT": str(self.prefix)}


def cache_folder() -> Path:
    """Where Lean, the workers and other things that can be made again are kept."""
    return Path(os.environ.get("RESIMIND_CACHE") or user_cache_path("resimind-lean")).absolute()


def notify(message: str) -> None:
    """Tells the user something on standard error."""
    print(f"resimind-lean: {message}", file=sys.stderr, flush=True)


def find_toolchain(project: Path | None = None, *, download: bool = True) -> Toolchain:
    """The project's own toolchain if there is a project, else the first that is new enough."""
    download = download and os.environ.get("RESIMIND_NO_DOWNLOAD", "0") in ("", "0")
    name = _project_toolchain(project) if project else None
    wanted = _release(name) if name else None
    if wanted and wanted < OLDEST:
        raise SetupError(f"{project} uses {name}, but Lean 4.29 or later is needed")
    for found in filter(None, map(_inspect, _candidates(name))):
        if found.release == wanted if wanted else found.release >= OLDEST:
            return found
    if download and name and (elan := shutil.which("elan")):
        subprocess.run([elan, "toolchain", "install", name], stdout=sys.stderr, check=False)
        return find_toolchain(project, download=False)
    if wanted and wanted != _release(PINNED):
        raise SetupError(f"{project} needs {name}, which is not installed; install it with elan")
    if not download:
        raise SetupError(
            "no Lean 4.29 or later was found; run `resimind-lean setup` to install one"
        )
    return _install()


def _project_toolchain(project: Path) -> str | None:
    if not any((project / name).is_file() for name in ("lakefile.lean", "lakefile.toml")):
        raise InputError(f"{project} is not a Lake project: it has no lakefile")
    pin = project / "lean-toolchain"
    return pin.read_text("utf-8-sig", "replace").strip() if pin.is_file() else None


def _release(text: str) -> tuple[int, ...] | None:
    match = re.search(r"(\d+)\.(\d+)\.(\d+)", text)
    return tuple(map(int, match.groups())) if match else None


def _managed() -> Path:
    return cache_folder() / f"lean-{PINNED}"


def _candidates(name: str | None) -> Iterator[Path]:
    if chosen := os.environ.get("RESIMIND_LEAN"):
        prefix = Path(chosen).resolve().parent.parent
        if not _inspect(prefix):
            raise SetupError(f"RESIMIND_LEAN is {chosen}, which is not the `lean` of a toolchain")
        yield prefix
        return
    # Elan's folder is read directly, because its `lean` would download without asking.
    elan = Path(os.environ.get("ELAN_HOME") or Path.home() / ".elan") / "toolchains"
    if name:
        yield elan / name.replace("/", "--").replace(":", "---")
    if on_path := shutil.which("lean"):
        yield Path(on_path).resolve().parent.parent
    yield from sorted(elan.glob("*"), key=lambda path: _release(path.name) or (), reverse=True)
    if (_managed() / "installed").exists():
        yield _managed()


def _inspect(prefix: Path) -> Toolchain | None:
    """Reads the version from a header, which is much quicker than starting Lean."""
    header = prefix / "include" / "lean" / "version.h"
    if not header.is_file() or not (prefix / "bin" / "lean").is_file():
        return None
    numbers = re.findall(r"define LEAN_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)", header.read_text())
    return Toolchain(prefix, tuple(map(int, numbers)))


def _install() -> Toolchain:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    import rattler
    from filelock import FileLock

    prefix = _managed()
    packages = cache_folder() / "packages"

    async def install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"lean4=={PINNED}"],
            gateway=rattler.Gateway(cache_dir=packages),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records, prefix, cache_dir=packages, show_progress=sys.stderr.isatty()
        )

    try:
        with FileLock(cache_folder() / "install.lock"):
            if not (prefix / "installed").exists():
                notify(f"installing Lean {PINNED} from conda-forge into {prefix} (about 780 MB)")
                # A thread of its own, since the caller's may already run an event loop.
                with ThreadPoolExecutor(1) as thread:
                    thread.submit(asyncio.run, install()).result()
                shutil.rmtree(packages, ignore_errors=True)
                (prefix / "installed").touch()
    except Exception as error:  # Rattler's errors have no common base.
        raise SetupError(f"Lean could not be installed: {error}") from error
    return Toolchain(prefix, _release(PINNED) or ())
