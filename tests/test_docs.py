import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(code, id=page.stem)
    for page in PAGES
    for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_the_python_examples_run(lean, code):
    assert "assert" in code
    exec(code, {})


def test_the_readme_shows_real_output(run):
    command, output = re.search(
        r"\$ resimind-lean (.*?)\n(.*?)```", PAGES[0].read_text(), re.DOTALL
    ).groups()
    assert run(*shlex.split(command)).stdout.startswith(output)


def test_the_solutions_page_shows_real_output(run, tmp_path):
    page = (ROOT / "docs/solutions.md").read_text()
    rows = tmp_path / "answers.jsonl"
    rows.write_text(re.search(r"```jsonl\n(.*?)```", page, re.DOTALL)[1])
    output = re.search(r"check answers.jsonl\n(.*?)```", page, re.DOTALL)[1]
    assert run("check", str(rows)).stdout.startswith(output)


def test_the_trusted_files_are_listed_with_their_sizes():
    listed = {
        ROOT / folder / name: int(lines)
        for folder, files in re.findall(
            r"^\| `(\S+/)` \| (.*?) \|", (ROOT / "docs/trust.md").read_text(), re.M
        )
        for name, lines in re.findall(r"`(\S+)` (\d+)", files)
    }
    for folder in ("kernel", "reading", "reading/answers", "chains/solutions"):
        assert set((ROOT / "resimind_lean" / folder).glob("[!_]*.py")) <= set(listed)
    sizes = {path: len(path.read_text().splitlines()) for path in listed}
    assert sizes == pytest.approx(listed, rel=0.2, abs=10)
