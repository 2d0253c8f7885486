"""Formulas that wrap.

Browsers do not break a `<math>` element, so a formula becomes a row of them. Each side of a relation
is a box, which moves to the next line whole if it can. Inside it, a line may break before a top-level
operator. Brackets and words are broken only where they would not fit on a phone.
"""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, tostring

_NARROW = 20  # Glyphs that fit on a line of a phone.
_SHORT = 10  # Glyphs that read better unbroken.

_RELATIONS = frozenset("=≠<>≤≥⩽⩾≈≡≢∼≅∈⇒⟹⇔⟺→")
_SIGNS = frozenset("+-−±∓")
_OPERATORS = _SIGNS | frozenset("×·⋅÷*∗")
_OPENING, _CLOSING = frozenset("([{⟨⌊⌈"), frozenset(")]}⟩⌋⌉")
_SEPARATORS = frozenset(",;")
_BEFORE_AN_OPERAND = _RELATIONS | _OPERATORS | _OPENING | _SEPARATORS
_SCRIPTED = ("msup", "msub", "msubsup")

Run = list[Element]


def wrapping(formula: Element, *, display: bool) -> str:
    """Returns the children of `formula` as HTML that can break across lines. It may alter them."""
    run = list(_flattened(formula))
    _mark_signs(run)
    opening = '<math displaystyle="true">' if display else "<math>"

    def piece(elements: Run) -> str:
        written = (tostring(each, encoding="unicode", method="html") for each in elements)
        return f"{opening}{''.join(written)}</math>"

    runs = _split(run, _RELATIONS) if _width(run) > _SHORT else [run]
    sides = ("".join(map(piece, _pieces(side))) for side in runs)
    return "".join(f'<span class="side">{side}</span>' for side in sides)


def _width(elements: Iterable[Element]) -> int:
    return sum(len(text) for element in elements for text in element.itertext())


def _sign(element: Element) -> str:
    """The operator that an element is, if it is one, or the bracket that carries its exponent."""
    if element.tag in _SCRIPTED and len(element) and element[0].text in _CLOSING:
        element = element[0]
    return element.text or "" if element.tag in ("mo", "mi") else ""


def _flattened(formula: Element) -> Iterator[Element]:
    """A long sum is nested as deeply as it is long, so this keeps its own stack."""
    waiting = list(reversed(formula))
    while waiting:
        element = waiting.pop()
        if element.tag == "mtext" and " " in (element.text or "").replace("\xa0", " ").strip():
            yield from _words(element)
        elif (
            element.tag != "mrow" or element.attrib or (len(element) < 2 and _width([element]) < 2)
        ):
            yield element
        elif not any(
            _sign(end) in _OPENING | _CLOSING | {"|"} for end in (element[0], element[-1])
        ):
            waiting += reversed(element)
        elif _width([element]) > _NARROW and element.find(".//mtable") is None:
            for end in (element[0], element[-1]):
                if end.tag == "mo":
                    end.set("stretchy", "false")
            waiting += reversed(element)
        else:
            yield element


def _words(text: Element) -> Iterator[Element]:
    *words, last = (text.text or "").replace("\xa0", " ").split(" ")
    for word in filter(None, [*(word + "\xa0" for word in words), last]):
        element = Element("mtext", text.attrib)
        element.text = word
        yield element


def _mark_signs(run: Run) -> None:
    """A browser spaces an operator by its place in its row, which flattening and breaking change."""
    before = "("
    for element in run:
        sign = _sign(element)
        if sign in _RELATIONS | _OPERATORS:
            is_prefix = sign in _SIGNS and before in _BEFORE_AN_OPERAND
            element.tag = "mo"
            element.set("form", "prefix" if is_prefix else "infix")
        before = before if element.tag == "mspace" else sign


def _split(run: Run, signs: frozenset[str], *, in_brackets: bool = False) -> Iterator[Run]:
    """Cuts before each of the infix `signs`."""
    start = depth = 0
    for index, element in enumerate(run):
        sign = _sign(element)
        depth = max(depth + (sign in _OPENING) - (sign in _CLOSING), 0)
        if (
            index
            and sign in signs
            and element.get("form") == "infix"
            and (in_brackets or not depth)
        ):
            yield run[start:index]
            start = index
    yield run[start:]


def _pieces(side: Run) -> Iterator[Run]:
    if _width(side) <= _SHORT:
        yield side
        return
    for term in _split(side, _OPERATORS):
        if _width(term) <= _NARROW:
            yield term
            continue
        for part in _split(term, _OPERATORS | _RELATIONS, in_brackets=True):
            yield from _at_gaps(part)


def _at_gaps(run: Run) -> Iterator[Run]:
    """Cuts after spaces, commas and closing brackets."""
    start = 0
    for end, element in enumerate(run[:-1], 1):
        is_gap = element.tag == "mspace" or (element.text or "").endswith(("\xa0", "\u2062"))
        if is_gap or _sign(element) in _SEPARATORS | _CLOSING:
            yield run[start:end]
            start = end
    yield run[start:]
