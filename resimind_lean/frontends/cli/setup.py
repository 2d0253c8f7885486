"""`resimind-lean setup` and `resimind-lean doctor`."""

import json as json_module

import typer

from resimind_lean.errors import SetupError
from resimind_lean.frontends.cli import options
from resimind_lean.session import Session


def setup(
    json: options.Json = False, project: options.Project = None, download: options.Download = True
) -> None:
    """Install Lean if there is none, and build the worker."""
    Session(project=project, download=download, library=False).pool.build()
    doctor(json, project)


def doctor(json: options.Json = False, project: options.Project = None) -> None:
    """Report whether Lean and the worker are ready. Downloads and builds nothing."""
    from resimind_lean.lean import confine
    from resimind_lean.lean.build import Build
    from resimind_lean.lean.toolchain import KERNEL_FIXED, cache_folder, find_toolchain

    report: dict[str, object] = dict.fromkeys(
        ("ready", "lean", "lean_version", "worker", "problem")
    )
    report["cache"] = str(cache_folder())
    try:
        toolchain = find_toolchain(project, download=False)
        report |= {"lean": str(toolchain.lean), "lean_version": toolchain.version}
        if toolchain.release < KERNEL_FIXED:
            report["advisory"] = (
                "Lean before 4.33.1 has kernel bugs that a hostile metaprogram can reach through "
                "inductive and opaque declarations (CVE-2026-72844 among them). So an untrusted "
                "proof may add only theorems and definitions."
            )
        report["confinement"] = confine.available()
        build = Build.of(toolchain)
        if not build.ready:
            raise SetupError("the worker is not built yet; run `resimind-lean setup`")
        report["worker"] = str(build.executable)
        with Session(project=project, download=False, library=False) as lean:
            if residual := lean.check("(x + 1)^2 = x^2 + 2x + 1").residual:
                raise SetupError(residual.reason)
    except SetupError as error:
        report["problem"] = str(error)
    report["ready"] = not report["problem"]
    if json:
        print(json_module.dumps(report))
    else:
        for name, value in report.items():
            if value is not None:
                shown = ("no", "yes")[value] if isinstance(value, bool) else value
                print(f"{name.replace('_', ' '):14}{shown}")
    raise typer.Exit(0 if report["ready"] else 3)
