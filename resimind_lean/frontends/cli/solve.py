"""`resimind-lean solve`."""

import json as json_module
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from resimind_lean.errors import InputError
from resimind_lean.frontends.cli import options
from resimind_lean.frontends.cli.options import with_session
from resimind_lean.lean.toolchain import notify
from resimind_lean.session import Session


@with_session("unconfined")
def solve(
    lean: Session,
    domain: Annotated[
        str, Argument(help="optimization, bridge, bar, linear, refund, planning or choice.")
    ],
    files: Annotated[
        list[Path],
        Argument(
            metavar="FILE...", help="JSON or TOML. Each later file is a revision of the one before."
        ),
    ],
    route: Annotated[Path | None, Option(metavar="FILE", help="Offer these answers first.")] = None,
    save_route: Annotated[
        Path | None, Option(metavar="FILE", help="Write the accepted answers.")
    ] = None,
    svg: Annotated[
        Path | None, Option(metavar="FILE", help="Draw a bridge's moment envelope.")
    ] = None,
    emit: options.Emit = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    json: options.Json = False,
) -> None:
    """Solve a problem, with a kernel-checked theorem for each accepted fact."""
    lean.start()
    from resimind_lean.agent.endpoint import OpenAIModel
    from resimind_lean.chains.results import exit_status
    from resimind_lean.domains.problems import read_data
    from resimind_lean.frontends.solutions import describe_solution

    outputs = {output.resolve() for output in (save_route, svg) if output}
    if any(path.resolve() in outputs for path in files):
        raise InputError("an output would overwrite the input")
    complete = OpenAIModel(model, base_url=base_url) if model else None
    solution, statuses = None, []
    for path in files:
        offered = read_data(route) if route else None
        solution = lean.solve(
            domain, path, route=offered, earlier=solution, model=complete, emit=emit
        )
        lines = [solution.model_dump_json()] if json else describe_solution(solution)
        print(*lines, sep="\n", flush=True)
        statuses.append(solution.status)
    if save_route and solution is not None and solution.route:
        save_route.write_text(
            json_module.dumps(solution.route, indent=1, ensure_ascii=False) + "\n", "utf-8"
        )
    if svg and solution is not None and solution.drawing:
        svg.write_text(solution.drawing, "utf-8")
    elif svg:
        notify("there is nothing to draw")
    raise typer.Exit(exit_status(statuses))
