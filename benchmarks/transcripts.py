"""The community REPL's own test transcripts, replayed against `resimind-lean repl`.

python benchmarks/transcripts.py PATH/TO/ITS/CHECKOUT
"""

import json
import subprocess
import sys
from pathlib import Path


def replies(text: str) -> list[dict]:
    return [json.loads(part) for part in text.split("\n\n") if part.strip()]


def main() -> None:
    checkout = Path(sys.argv[1])
    same = total = 0
    for path in sorted((checkout / "test").glob("*.in")):
        queries = path.read_text()
        if "pickle" in queries.lower() or "infotree" in queries:
            continue
        command = [sys.executable, "-m", "resimind_lean", "repl"]
        ours = replies(subprocess.check_output(command, input=queries, text=True, cwd=checkout))
        theirs = replies(path.with_suffix(".expected.out").read_text())
        total, same = total + 1, same + (ours == theirs)
        for number, (mine, expected) in enumerate(zip(ours, theirs, strict=True), 1):
            for field in sorted(mine.keys() | expected.keys()):
                if mine.get(field) != expected.get(field):
                    print(f"{path.stem}, reply {number}, {field}")
                    print(f"  theirs {expected.get(field)!r}\n  ours   {mine.get(field)!r}")
    print(f"{same} of {total} transcripts give the same replies")


if __name__ == "__main__":
    main()
