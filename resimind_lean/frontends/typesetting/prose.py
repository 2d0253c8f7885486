"""An author's Markdown as HTML, round parts that are HTML already.

Those parts go through the renderer as placeholders. Raw HTML, links and images are off, and no
attribute keeps any of the author's text, so a placeholder can come out only as element content.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from markdown_it import MarkdownIt

from resimind_lean.frontends.typesetting.escaping import legal

# Indentation and underlining are part of written working, and mean no code and no heading.
_OFF = ["autolink", "code", "entity", "image", "lheading", "link", "reference"]
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable(_OFF)
_OPEN, _CLOSE, _TIMES = "\ue000", "\ue001", "\ue002"
_OURS = re.compile(f"[{_OPEN}{_CLOSE}{_TIMES}]")
_PLACEHOLDER = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
_PRODUCT = re.compile(r"(?<=[\w)])\*(?=[\w(])")
_FROM_LATEX = [
    (re.compile(r"\\(?:title|(?:sub)*section|paragraph)\*?\{([^{}\n]*)\}"), r"### \1\n"),
    (re.compile(r"\\textbf\{([^{}]*)\}"), r"**\1**"),
    (re.compile(r"\\(?:emph|textit)\{([^{}]*)\}"), r"*\1*"),
    (re.compile(r"^[ \t]*\\item\b", re.MULTILINE), "- "),
    (
        re.compile(
            r"^[ \t]*\\(?:(?:documentclass|usepackage)(?:\[[^\]\n]*\])?\{[^{}\n]*\}|maketitle"
            r"|(?:begin|end)\{(?:document|itemize|enumerate|center)\})",
            re.MULTILINE,
        ),
        "",
    ),
]


class Html(NamedTuple):
    """Markup that is safe already."""

    markup: str


def rendered(parts: Iterable[str | Html]) -> str:
    """Returns the HTML for a text whose parts are Markdown, or `Html` to be put in as it is."""
    kept: list[str] = []
    source = []
    for part in parts:
        if isinstance(part, Html):
            source.append(f"{_OPEN}{len(kept)}{_CLOSE}")
            kept.append(part.markup)
        else:
            source.append(_OURS.sub("\ufffd", legal(part)))
    text = _PRODUCT.sub(_TIMES, "".join(source))
    for pattern, replacement in _FROM_LATEX:
        text = pattern.sub(replacement, text)
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)
        if token.type == "fence" and token.info.strip():
            token.content, token.info = f"{token.info}\n{token.content}", ""
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3"
    html: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return _PLACEHOLDER.sub(lambda found: kept[int(found[1])], html.replace(_TIMES, "*"))
