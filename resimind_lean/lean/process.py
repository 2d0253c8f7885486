"""One worker process and its pipes.

The worker ends itself when its request pipe closes, so it cannot outlive this process, however this
process ends.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from resimind_lean.errors import SetupError
from resimind_lean.lean.build import Build

_LONGEST_REPLY = 2**14  # Reads of up to 64 KiB, so about a gigabyte.
_STACK_KILOBYTES = 2_000_000  # The kernel recurses along a sum. Untouched pages cost nothing.
# The kernel fills and frees hash tables all the time; this keeps glibc's malloc on its fast path.
_MALLOC = (
    "glibc.malloc.tcache_count=4096:glibc.malloc.mxfast=0:glibc.malloc.trim_threshold=67108864"
)


@dataclass(frozen=True)
class Launch:
    """How to start a worker."""

    command: tuple[str, ...]
    environment: dict[str, str]
    search_path: tuple[str, ...]
    confined: bool
    name: str = "Lean"

    @classmethod
    def of_python(cls, module: str) -> "Launch":
        """For a module of this package, run by this interpreter on one core."""
        threads = dict.fromkeys(
            ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1"
        )
        path = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), *sys.path]))
        environment = os.environ | threads | {"PYTHONPATH": path}
        return cls((sys.executable, "-P", "-m", module), environment, (), False, "the search")

    @classmethod
    def of(cls, build: Build, project: Path | None, *, confined: bool) -> "Launch":
        """For the Lean worker. Raises `SetupError` if Lake cannot load the project, or there is no sandbox."""
        search_path = (*map(str, build.search_path), *_project_path(build, project))
        environment = {
            "LEAN_PATH": os.pathsep.join(search_path),
            "GLIBC_TUNABLES": _MALLOC,
            "LEAN_STACK_SIZE_KB": str(_STACK_KILOBYTES),
        }
        command: tuple[str, ...] = (str(build.executable),)
        if not confined:
            return cls(command, build.toolchain.environment() | environment, search_path, confined)
        from resimind_lean.lean import confine

        if not confine.available():
            raise SetupError(
                "untrusted Lean cannot be confined here, which takes Linux 6.2 or later with Landlock; "
                "--unconfined runs it with your own rights"
            )
        readable = json.dumps([*command, str(build.toolchain.prefix), *search_path])
        return cls(
            (sys.executable, "-I", "-S", confine.__file__, readable, *command),
            environment,
            search_path,
            confined,
        )


def _project_path(build: Build, project: Path | None) -> list[str]:
    if not project:
        return []
    done = build.toolchain.run_lake(project, "env", "printenv", "LEAN_PATH")
    if done.returncode:
        raise SetupError(f"Lake cannot load {project}:\n{(done.stdout + done.stderr)[-2000:]}")
    return [str(project / entry) for entry in done.stdout.strip().split(os.pathsep)]


class Process:
    """A started worker. Raises `SetupError` if it cannot be started."""

    def __init__(self, launch: Launch) -> None:
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True) if launch.confined else None
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        try:
            self._child = subprocess.Popen(
                [*launch.command, f"/dev/fd/{their_requests}", f"/dev/fd/{their_replies}"],
                env=launch.environment,
                cwd=self._scratch.name if self._scratch else None,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=(their_requests, their_replies),
                start_new_session=True,
            )
        except OSError as error:
            os.close(requests)
            os.close(replies)
            raise SetupError(f"the Lean worker could not be started: {error}") from error
        finally:
            os.close(their_requests)
            os.close(their_replies)
        # Imported only now, while the worker starts up.
        from pexpect.fdpexpect import fdspawn

        self._requests = os.fdopen(requests, "wb")
        self._replies: fdspawn[bytes] = fdspawn(replies, use_poll=True)
        self._partial: list[bytes] = []
        self._output: deque[bytes] = deque(maxlen=4)
        self._drain = threading.Thread(target=self._keep_last_output, daemon=True)
        self._drain.start()

    @property
    def pid(self) -> int:
        """The process's id, which is also that of its group."""
        return self._child.pid

    def send(self, line: bytes) -> None:
        """Writes one request."""
        # A dead worker shows up as the end of its replies.
        with suppress(BrokenPipeError, ValueError):
            self._requests.write(line + b"\n")
            self._requests.flush()

    def receive(self, timeout: float) -> list[bytes] | None:
        """The whole lines that have arrived, or None once the worker has ended."""
        from pexpect import EOF, TIMEOUT

        try:
            chunk: bytes = self._replies.read_nonblocking(1 << 16, timeout)
        except TIMEOUT:
            return []
        except EOF:
            return None
        self._partial.append(chunk)
        if b"\n" not in chunk:
            return [] if len(self._partial) < _LONGEST_REPLY else None
        *lines, rest = b"".join(self._partial).split(b"\n")
        self._partial = [rest]
        return lines

    def megabytes(self) -> float:
        """Memory of its own: compiled Lean files are mapped and shared, and do not count."""
        import psutil

        try:
            info = psutil.Process(self.pid).memory_info()
        except psutil.Error:
            return 0
        return float(info.rss - getattr(info, "shared", 0)) / 2**20

    def kill(self) -> None:
        """Kills the process and its group, and does not wait."""
        if self._child.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)

    def reap(self) -> str:
        """Ends the process, frees its pipes, and says how it ended."""
        self.kill()
        code = self._child.wait()
        self._drain.join(1)
        with suppress(BrokenPipeError):
            self._requests.close()
        self._replies.close()
        if self._scratch:
            self._scratch.cleanup()
        ending = (
            (signal.strsignal(-code) or "killed").lower() if code < 0 else f"exit status {code}"
        )
        output = b"".join(self._output).decode(errors="replace").strip()[-500:]
        return f"{ending}: {output}" if output else ending

    def _keep_last_output(self) -> None:
        assert self._child.stdout
        with self._child.stdout as output:
            while chunk := os.read(output.fileno(), 1 << 16):
                self._output.append(chunk)
