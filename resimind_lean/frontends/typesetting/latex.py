"""An author's LaTeX as MathML.

`latex2mathml` converts it, and passes on links, styles and raw text as it finds them. So its tree is
copied through an allow-list, and written out with escapes.
"""

import re
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from resimind_lean.frontends.typesetting.escaping import escaped, legal
from resimind_lean.frontends.typesetting.wrapping import wrapping

_LONGEST = 5_000  # Characters. Browsers lay out longer formulas very slowly.
_TAGS = frozenset(
    "mi mn mo mtext mspace mrow mfrac msqrt mroot msub msup msubsup munder mover munderover "
    "mtable mtr mtd mstyle mphantom".split()
)
_FLAG, _SHORT_LENGTH = "true|false", r"[0-3](?:\.\d+)?(?:em|ex|pt)?"
_ATTRIBUTES = {
    **dict.fromkeys(("accent", "displaystyle", "fence", "movablelimits", "stretchy"), _FLAG),
    **dict.fromkeys(("linethickness", "maxsize", "minsize", "width"), _SHORT_LENGTH),
    "columnalign": "left|center|right",
    "form": "prefix|infix|postfix",
    "mathvariant": "normal|bold|italic",
    "scriptlevel": "[0-2]",
}
_ENCLOSURES = {"box": "boxed", "updiagonalstrike": "struck", "downdiagonalstrike": "struck"}
# A few macros that call each other can expand without bound.
_DEFINES = re.compile(
    r"\\(?:def|(?:re)?new(?:command|environment)|DeclareMathOperator)(?![a-zA-Z])"
)
_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]{1,6};")
_REWRITTEN = [
    (re.compile(r"\\(?:label\{[^{}]*\}|(?:nonumber|notag|displaystyle)(?![a-zA-Z]))"), " "),
    (re.compile(r"\\tag\*?\{([^{}]*)\}"), r"\\quad\\text{(\1)}"),
    (re.compile(r"\\(begin|end)\{aligned\}"), r"\\\1{align*}"),
    (re.compile(r"(?<=\d)(?:\{,\}|,(?:\\!)?)(?=\d{3}(?!\d))"), r"\\text{,}"),
]


def typeset(source: str, *, display: bool) -> str:
    """Returns LaTeX as HTML that wraps. What cannot be converted is shown as its source."""
    latex = legal(source)
    for pattern, replacement in _REWRITTEN:
        latex = pattern.sub(replacement, latex)
    if not latex.strip():
        return ""
    if len(latex) > _LONGEST or _DEFINES.search(latex):
        return _as_source(source)
    try:
        return wrapping(_allowed(convert_to_element(latex.strip())), display=display)
    except Exception:  # The converter's errors share no base class, and some are Python's own.
        return _as_source(source)


def _as_source(source: str) -> str:
    return f"<code>{escaped(source.strip())}</code>"


def _allowed(element: Element) -> Element:
    """Copies what is on the lists. Raises `ValueError` for a command that was not converted."""
    copy = Element(element.tag if element.tag in _TAGS else "mrow")
    for name, value in element.attrib.items():
        if name in _ATTRIBUTES and re.fullmatch(_ATTRIBUTES[name], value):
            copy.set(name, value)
    if enclosure := _ENCLOSURES.get(element.get("notation", "")):
        copy.set("class", enclosure)
    text = legal(_REFERENCE.sub(lambda found: unescape(found[0]), element.text or ""))
    if copy.tag == "mtext":
        text = re.sub(r"\\text\{(,)\}|\\([$%&#_])", r"\1\2", text)
    elif re.match(r"\\.", text):
        raise ValueError(text)
    if copy.tag == "mi" and len(text) > 1 and text.isalpha():
        copy.set("class", "operator")
    copy.text = text
    copy.extend([_allowed(child) for child in element])
    return copy
