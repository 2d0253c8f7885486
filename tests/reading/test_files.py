import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest


def statuses(lean, path, content, **options):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [result.status for result in lean.check_file(path, **options)]


def test_givens_and_solving_steps_keep_to_their_paragraph(lean, tmp_path):
    typed = """given: x > 0
x/x = 1
x^3 >= 0

x^3 >= 0
(x + 1)^2 = x^2 + 1
x = 2x

3x + 4 = 19
3x = 15
x = 5

Given y = 2

y + 1 = 3
"""
    assert (
        statuses(lean, tmp_path / "a.txt", typed)
        == ["proved"] * 2 + ["refuted"] * 3 + ["proved"] * 2
    )


def test_an_error_in_a_given_has_its_own_line(lean, tmp_path):
    (tmp_path / "a.txt").write_text("# title\ngiven: x > )\n\nx = x\n")
    assert next(lean.check_file(tmp_path / "a.txt")).error.startswith("line 2, column 12:")


@pytest.mark.parametrize(
    "table",
    [
        "id,lhs,rhs,hyps\na,x/x,1,x > 0\nb,0.5,1/3,\n",
        '\ufeffMy chains\r\n\r\nID;LHS;RHS;Hyps;Note\r\n"a";x/x;1;"x > 0; x < 9";"two\r\nlines"\r\n;;;;\r\nb;0.5;\'1/3\r\n',
        "sep=|\nlhs | rhs | hyps\nx/x | 1 | x > 0\n0.5 | 1/3\n",
        "Step 1\tStep 2\tStep 3\n2x\tx + x\tx*2\n0.5\t1/3\t\n",
        'text,hyps\n\\frac{x}{x} = 1,"[""x > 0""]"\n0.5 = 1/3,[]\n',
    ],
)
def test_tables_as_spreadsheets_save_them(lean, tmp_path, table):
    assert statuses(lean, tmp_path / "a.CSV", table) == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("1,1\n", "no header"),
        ("lhs;rhs\n1,500;1500\n", "decimal sign"),
        ("lhs,rhs\n1,1,000\n", "more cells"),
        ("lhs,rhs,rhs\n1,1,2\n", "given twice"),
        ('lhs,rhs\n"1,1\n', "quoting"),
        ("lhs,rhs,verified\n1,2,TRUE\n", "vouch"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_cause(lean, tmp_path, table, cause):
    (tmp_path / "a.csv").write_text(table)
    (result,) = lean.check_file(tmp_path / "a.csv")
    assert cause in result.error


ANSWER = r"""# Solution

A pen costs $5 and a book $12. Let $x = 3$, where \(x\) is the count, so that $\sum_i i = 6$.

$$
(x + 1)^2 = x^2 + 2x + 1
$$

\begin{align*}
2x + 1 &= 7 \\
x &= 3
\end{align*}

- **12 * 3 = 38**

So the total = three dozen, and \[ (a + b)^2 = a^2 + b^2. \]
"""


def test_a_whole_answer_is_checked_and_the_rest_is_listed(lean, tmp_path):
    skipped = []
    assert statuses(lean, tmp_path / "a.md", ANSWER, on_skip=skipped.append) == [
        "proved",
        "proved",
        "refuted",
        "refuted",
    ]
    assert [result.skipped.partition(":")[0] for result in skipped] == [
        "x = 3",
        r"\sum_i i = 6",
        "x &= 3",
        "the total = three dozen",
    ]


def test_a_title_does_not_turn_chains_into_givens(lean, tmp_path):
    typed = "My algebra homework\n\n2x = 3x\n\ny + y = 2y\n"
    assert statuses(lean, tmp_path / "a.txt", typed) == ["refuted", "proved"]


def test_tex_comments_are_not_formulas(lean, tmp_path):
    assert statuses(lean, tmp_path / "a.tex", "% $1 = 2$\n50\\% know $2 + 2 = 4$ % $3 = 4$\n") == [
        "proved"
    ]


def test_the_reports(run, tmp_path):
    (tmp_path / "a.md").write_text(ANSWER)
    (tmp_path / "b.jsonl").write_text(
        '{"id": "<img src=x>\\u0001", "latex": "\\\\frac{1}{\\\\alpha} = \\\\frac{2}{2\\\\alpha}"}'
    )
    page, junit = tmp_path / "report.html", tmp_path / "junit.xml"
    done = run("check", tmp_path, "--html", page, "--junit", junit)
    assert "formulas skipped: 4" in done.stdout
    suite = ElementTree.parse(junit).find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "skipped")] == ["9", "2", "4"]
    assert len(suite.findall("testcase/failure")) == 2

    browser = shutil.which("chromium") or shutil.which("google-chrome")
    assert browser, "this test needs Chromium on the path"
    flags = "--headless --disable-gpu --disable-quic --no-first-run"
    flags += " --disable-background-networking --disable-component-update --disable-sync"
    command = [
        browser,
        *flags.split(),
        *["--no-sandbox"] * (os.geteuid() == 0),
        f"--user-data-dir={tmp_path / 'profile'}",
    ]
    shown = subprocess.run(
        [*command, "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=120
    ).stdout
    assert len(re.findall("<section", shown)) == 2
    assert "<mfrac><mn>1</mn><mi>α</mi></mfrac>" in shown
    assert "<img" not in shown
