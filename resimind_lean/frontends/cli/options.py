"""The options that commands share."""

import inspect
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from textwrap import shorten
from typing import Annotated, Any

from typer import Option

from resimind_lean.errors import SetupError
from resimind_lean.lean.settings import DEFAULT_MEMORY, DEFAULT_TIMEOUT
from resimind_lean.lean.toolchain import notify
from resimind_lean.session import Session, open_library

Json = Annotated[bool, Option("--json", help="Print one JSON object a line, and nothing else.")]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", help="Lean workers at most.", show_default="cores, up to 8")
]
Timeout = Annotated[float, Option(metavar="SECONDS", help="Time limit for each item.")]
Memory = Annotated[int, Option(metavar="MB", help="Memory limit for each worker.")]
Project = Annotated[
    Path | None, Option(metavar="DIR", help="A Lake project whose toolchain and imports to use.")
]
Download = Annotated[bool, Option(help="Install Lean if there is none.")]
Library = Annotated[
    Path | None, Option(metavar="DIR", help="The theorem library.", show_default="RESIMIND_LIBRARY")
]
Namespace = Annotated[str, Option(help="Store in this namespace, and hide the others.")]
Frozen = Annotated[bool, Option("--frozen", help="Read the library, and store nothing.")]
Unconfined = Annotated[
    bool, Option("--unconfined", help="Run untrusted Lean with your own rights.")
]
Ray = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster.")]
Emit = Annotated[
    Path | None, Option(metavar="DIR", help="Write a Lake project that rechecks it all.")
]
Model = Annotated[str | None, Option(help="A model to ask for proposals.")]
BaseUrl = Annotated[str | None, Option(metavar="URL", help="Its OpenAI-compatible endpoint.")]
LIBRARY_OPTIONS = ("library", "namespace", "frozen")
_MOST_FAULTS = 5  # One bad merge can damage thousands of lines.


@contextmanager
def needs_extra(name: str) -> Iterator[None]:
    """A context that turns a missing module into a `SetupError` that names the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SetupError(
            f'{error.name} is not installed; in a clone, run pip install ".[{name}]"'
        ) from error


def report_damage(faults: list[str], place: Path) -> None:
    """Tells the user of the first few faults in a library's log."""
    for what in faults[:_MOST_FAULTS]:
        notify(f"in {place}, {what}")


def _session(
    library: Library = None,
    namespace: Namespace = "",
    frozen: Frozen = False,
    jobs: Jobs = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    memory: Memory = DEFAULT_MEMORY,
    project: Project = None,
    download: Download = True,
    unconfined: Unconfined = False,
    ray: Ray = None,
    *,
    stores: bool,
    creates: bool,
) -> Session:
    opened = stores and open_library(
        library, project, namespace=namespace, frozen=frozen, create=creates
    )
    if opened:
        report_damage(opened.view().damage(), opened.folder / "events.jsonl")
        if clashes := opened.view().clashes():
            from resimind_lean.memory.records import ambiguity

            first, *others = clashes
            also = f". Also ambiguous: {shorten(', '.join(others), 200)}" if others else ""
            notify(f"in {opened.folder}, {ambiguity(first, clashes[first])}{also}")
    settings: dict[str, Any] = {"jobs": jobs, "timeout": timeout, "memory": memory}
    settings |= {"project": project, "download": download, "unconfined": unconfined}
    settings["library"] = opened or False
    if not ray:
        return Session(**settings)
    with needs_extra("ray"):
        from resimind_lean.frontends.ray import RaySession
    sys.stdout = sys.stderr  # Ray prints its own news, even at exit. Results go to the real one.
    return RaySession(ray, **settings)


def with_session(
    *without: str,
    ray: bool = False,
    creates: Callable[[dict[str, Any]], object] | bool = True,
    project: Callable[[dict[str, Any]], Path | None] | None = None,
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Returns a decorator that gives a command the common options, except those in `without`.

    The command gets the session that they describe as its first argument. `ray` adds `--ray`, and
    `creates` says whether a library may be new. `project` finds one in the command's own arguments.
    """
    left_out = {*without, "stores", "creates"} | (set() if ray else {"ray"})
    common = {n: p for n, p in inspect.signature(_session).parameters.items() if n not in left_out}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**given: Any) -> None:
            chosen = {name: given.pop(name) for name in common}
            chosen["project"] = chosen["project"] or (project(given) if project else None)
            is_new = bool(creates(given) if callable(creates) else creates)
            try:
                with _session(**chosen, stores="library" in common, creates=is_new) as lean:
                    command(lean, **given)
            except BrokenPipeError:
                # The reader has had enough, as `head` does. Typer's status for that would mean "refuted".
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
                sys.exit(128 + signal.SIGPIPE)

        parameters = [*inspect.signature(command).parameters.values(), *common.values()][1:]
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
