"""`ci` on a built project beside `leanchecker`. The changed file is put back afterwards."""

import argparse
import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from time import perf_counter, time_ns

from resimind_lean.lean.toolchain import cache_folder, find_toolchain


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", type=Path, required=True)
    parser.add_argument("--library", required=True, help="the root module")
    parser.add_argument("--change", type=Path, required=True, help="a file inside the project")
    options = parser.parse_args()
    project, toolchain = options.project.resolve(), find_toolchain()

    def audit() -> float:
        toolchain.run_lake(project, "build", options.library).check_returncode()
        start = perf_counter()
        command = [sys.executable, "-m", "resimind_lean", "ci", project]
        print(subprocess.run(command, capture_output=True, text=True).stdout.splitlines()[-1])
        return perf_counter() - start

    built = os.fsencode(project / ".lake/build/lib/lean")
    (cache_folder() / "projects" / f"{sha256(built).hexdigest()}.json").unlink(missing_ok=True)
    whole = audit()
    changed = project / options.change
    original = changed.read_text()
    try:
        changed.write_text(f"{original}\ntheorem added{time_ns()} : True := trivial\n")
        again = audit()
    finally:
        changed.write_text(original)
        toolchain.run_lake(project, "build", options.library)
    start = perf_counter()
    toolchain.run_lake(project, "env", "leanchecker", options.library).check_returncode()
    peer = perf_counter() - start
    print(f"leanchecker {peer:.1f} s; ci {whole:.1f} s, {peer / whole:.1f}x;", end=" ")
    print(f"after one change {again:.1f} s, {peer / again:.1f}x")


if __name__ == "__main__":
    main()
