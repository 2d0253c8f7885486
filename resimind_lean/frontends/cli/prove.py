"""`resimind-lean prove`."""

import difflib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from resimind_lean.agent.budget import Budget
from resimind_lean.frontends.cli import options
from resimind_lean.frontends.cli.options import with_session
from resimind_lean.session import Session

if TYPE_CHECKING:
    from resimind_lean.agent.results import ProofResult


@with_session()
def prove(
    lean: Session,
    statement: Annotated[
        str, typer.Argument(help="A chain, a Lean theorem, or a .lean file whose sorries to fill.")
    ],
    hyp: Annotated[
        list[str] | None, Option(metavar="TEXT", help="A hypothesis of the chain.")
    ] = None,
    write: Annotated[bool, Option("--write", help="Put the proofs into the file.")] = False,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    attempts: Annotated[int, Option(help="Most proposals to verify for a goal.")] = Budget.attempts,
    model_calls: Annotated[int, Option(help="Most model calls for a goal.")] = Budget.model_calls,
    stalls: Annotated[int, Option(help="Most rounds in a row without progress.")] = Budget.stalls,
    allow_code: Annotated[
        bool, Option("--allow-code", help="Let tactics run arbitrary code.")
    ] = False,
    audit: Annotated[
        Path | None, Option(metavar="FILE", help="Write every attempt as JSON.")
    ] = None,
    policy: Annotated[
        Path | None, Option(metavar="FILE", help="A frozen order of strategies.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Search for a proof, and print it or what is left."""
    from resimind_lean.agent.endpoint import OpenAIModel
    from resimind_lean.chains.results import exit_status
    from resimind_lean.premises.policy import Policy
    from resimind_lean.reading.files import read_source

    budget = Budget(attempts, lean.pool.settings.timeout, model_calls, stalls)
    search: dict[str, Any] = {"budget": budget, "allow_code": allow_code}
    search["model"] = OpenAIModel(model, base_url=base_url) if model else None
    search["policy"] = Policy.read(policy) if policy else None
    path = Path(statement) if statement.endswith(".lean") else None
    if path:
        source = read_source(path)
        result = lean.prover(**search).source(source)
    else:
        result = lean.prove(statement, hyps=hyp or (), **search)
    if json:
        print(result.model_dump_json())
    else:
        _show(result, _diff(path, source, result.proof or source) if path else result.proof)
    if audit:
        audit.write_text(result.audit.model_dump_json(indent=1), "utf-8")
    if path and write and result.proof:
        _rewrite(path, source, result.proof)
    raise typer.Exit(exit_status([result.status]))


def _diff(path: Path, old: str, new: str) -> str:
    return "\n".join(
        difflib.unified_diff(old.split("\n"), new.split("\n"), str(path), str(path), lineterm="")
    )


def _show(result: "ProofResult", proof: str | None) -> None:
    from resimind_lean.frontends.terminal import coloured, describe_record

    for part in filter(None, (proof, result.error, result.residual)):
        print(part, end="\n\n")
    if result.reading:
        print(f"-- {result.reading}")
    for lemma in result.recalled:
        print("-- seen before: " + "\n-- ".join(describe_record(lemma)))
    provided = "".join(f", provided that {condition} != 0" for condition in result.conditions)
    provided += "".join(f", provided that {condition}" for condition in result.domain)
    spent = f"{len(result.audit.attempts)} attempts, {result.cost.model_calls} model calls"
    print(f"-- {coloured(result.status)}{provided} ({spent}, {result.cost.seconds:.2f} s)")


def _rewrite(path: Path, old: str, new: str) -> None:
    """All or nothing, with the file's own line ends, and only if nobody has edited it meanwhile."""
    from resimind_lean.errors import InputError
    from resimind_lean.reading.files import read_source

    path = path.resolve()
    if read_source(path) != old:
        raise InputError(f"{path} changed during the search, so it was left as it is")
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_text(new, "utf-8", newline="\r\n" if b"\r\n" in path.read_bytes() else "\n")
    draft.chmod(path.stat().st_mode)
    draft.replace(path)
