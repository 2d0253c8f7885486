"""Text that stays text."""

import re
from html import escape

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def legal(text: str) -> str:
    """Returns the text with a replacement mark for each character that XML does not allow."""
    return _NOT_XML.sub("\ufffd", text)


def escaped(value: object) -> str:
    """Returns the value as element content or as an attribute, for HTML or XML."""
    return escape(legal(str(value)))
