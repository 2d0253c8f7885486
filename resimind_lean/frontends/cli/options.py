"""The options that commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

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
