"""False rejections: a built project's theorems, each verified after all that precedes it in its file."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from resimind_lean import Session

THEOREM = re.compile(
    r"^(?:@\[.*\] )?(?:\w+ )*theorem (\S+).*(?:\n(?:[ |].*|termination_by.*|decreasing_by.*|where.*|(?=\n )))*",
    re.MULTILINE,
)


def rows(source: str) -> Iterator[dict[str, str]]:
    for theorem in THEOREM.finditer(source):
        before, depth = source[: theorem.start()], 0
        if before.count("/-") > before.count("-/") or "\nmutual" in before:
            continue
        for token in re.finditer(
            r"[(\[{⟨]|[)\]}⟩]|:=|\n +\| |\b(?:letI?|haveI?|match|where)\b", theorem[0]
        ):
            depth += (token[0] in "([{⟨") - (token[0] in ")]}⟩")
            if depth == 0 and token[0] not in ")]}⟩":
                if token[0] == ":=":  # Otherwise this splitter cannot tell where the proof starts.
                    statement = f"{before}{theorem[0][: token.start()]}:= sorry\n"
                    yield {
                        "id": theorem[1],
                        "statement": statement,
                        "proof": source[: theorem.end()],
                    }
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", type=Path, required=True)
    parser.add_argument("--files", required=True, help="a pattern inside the project")
    parser.add_argument(
        "--each", type=int, default=20, help="theorems from the top of each file that has so many"
    )
    options = parser.parse_args()
    counts = Counter()
    for path in sorted(options.project.glob(options.files)):
        chosen = list(islice(rows(path.read_text()), options.each))
        if len(chosen) < options.each:
            continue
        with Session(project=options.project) as lean:
            for result in lean.verify_many(chosen):
                counts[result.status] += 1
                if not result:
                    print(path.name, result.id, result.status, result.reason[:200], flush=True)
        print(path.name, dict(counts), flush=True)


if __name__ == "__main__":
    main()
