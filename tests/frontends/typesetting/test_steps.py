"""An author's text as HTML: what is marked, where it may break, and that it stays text."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resimind_lean import FormulaResult
from resimind_lean.frontends.typesetting.latex import typeset
from resimind_lean.frontends.typesetting.steps import marked_step
from resimind_lean.reading.answers.markup import spans_in

HOSTILE = [
    "<script>alert(1)</script> <img src=x onerror=alert(1)>",
    "[a](javascript:alert(1)) ![b](http://example.invalid/b.png) <http://example.invalid>",
    r"$\href{javascript:alert(1)}{x}$ $\style{background:url(x)}{y}$ $\class{tip}{z}$",
    r"$\text{</math><img src=x>}$ $\text{&#x3C;img src=x&#x3E;}$ $\unicode{x3C}img$",
    r'$\color{red" onclick="x}{y}$ $\hspace{9999em}$ $\rule{999em}{999em}$ $\unicode{xD800}$',
    r"$\def\a{\a\a}\a$ $" + "{" * 2000 + "$",
    '``` $x$" onclick="x\ncode\n```',
    "\ue0000\ue001 \ue00099\ue001 &#xE000;9&#xE001; \ud800",
    "| a | b |\n|:-:|--:|\n| $x$ | 2 |",
]
PROSE = "p br span code pre em strong ul ol li h3 hr blockquote table thead tbody tr th td"


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes = set(), set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)


def step(text, **statuses):
    """Marks the formulas that are named, as in `refuted="1 = 2"`."""
    formulas = [
        FormulaResult(
            **dict.fromkeys(("id", "number", "step", "line", "column"), 1),
            status=status,
            role="given" if status == "assumed" else "claim",
            text=written,
            span=(text.index(written), text.index(written) + len(written)),
        )
        for status, written in statuses.items()
    ]
    return marked_step(text, spans_in(text), formulas)


def bare(html):
    return re.sub(r"<[^>]*>|\s", "", html)


def marks(html):
    found = re.findall(r'class="formula (\w+)"[^>]*>(.*?)<span class="tip"', html, re.DOTALL)
    return [(tone, bare(inside)) for tone, inside in found]


@given(st.lists(st.sampled_from([*HOSTILE, *"$*`\n\\{}&", "$$", "```", "\n\n"]), max_size=6))
def test_an_authors_text_stays_text(parts):
    html = step("".join(parts))
    html.encode()
    parsed = Parsed(html)
    assert all(tag in PROSE.split() or tag.startswith("m") for tag in parsed.tags)
    assert not parsed.attributes & {"href", "src", "style", "onclick", "onerror", "id"}
    assert "9999em" not in re.findall(r'width="(.*?)"', html)


@pytest.mark.parametrize("source", [r"\frac{1}{", r"\mine{x} < 2", r"\def\a{b}\a"])
def test_latex_that_does_not_convert_shows_as_its_source(source):
    assert typeset(source, display=False) == f"<code>{source.replace('<', '&lt;')}</code>"


def test_formulas_that_share_a_display_are_marked_apart():
    text = "So\n\\begin{align*}\na &= 1 \\\\[2pt]\nb &= \\frac{4}{2}, \\quad \\boxed{c = 3}\n\\end{align*}"
    html = step(text, assumed="a &= 1", proved=r"b &= \frac{4}{2}", refuted="c = 3")
    assert marks(html) == [("quiet", "a=1"), ("right", "b=42"), ("wrong", "c=3")]
    assert (html.count("<br"), "<code>" in html) == (1, False)


def test_formulas_in_one_group_share_the_worst_mark():
    html = step(r"$\begin{cases} a = 1 \\ b = 2 \end{cases}$", proved="a = 1", refuted="b = 2")
    assert marks(html) == [("wrong", "{a=1b=2")]


def test_markdown_is_rendered_but_does_not_eat_arithmetic():
    html = step("- **Total:** 2*3*4 = 24, not 5*6*7, at $5 each \\boxed{24}", proved="2*3*4 = 24")
    assert marks(html) == [("right", "2*3*4=24")]
    assert "<li><strong>Total:</strong>" in html
    assert "not 5*6*7, at $5 each" in html
    assert 'class="boxed"' in html


def test_a_formula_breaks_at_relations_and_top_level_operators():
    html = typeset(r"y = -(a + b)(c - d) + \frac{p + q}{2} - 7 \le -1", display=True)
    sides = [side.split("</math>")[:-1] for side in html.split("</span>")[:-1]]
    assert [list(map(bare, side)) for side in sides] == [
        ["y"],
        ["=−(a+b)(c−d)", "+p+q2", "−7"],
        ["≤−1"],
    ]
