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
