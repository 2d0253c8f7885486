"""A row's fields under their own names, whatever names the author gave them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from resimind_lean.reading.latex import scan_either
from resimind_lean.reading.lines import COMPARISONS, RELATIONS
from resimind_lean.reading.rows import REPEATED, listed
from resimind_lean.reading.scanning import ReadError
from resimind_lean.reading.typed import HAS_RELATION
from resimind_lean.reading.words import is_unit

WHOLE = ("text", "latex")
FORMS = ("steps", "lhs", *WHOLE)
_OWN = frozenset({*FORMS, "rhs", "rel", "hyps", "variables", "integers"})
_VOUCHING = ("verified", "trusted")
_HYPOTHESES = re.compile(
    r"(?:hyp|hypothes[ie]|given|assum(?:e|ing|ption)|cond(?:ition)?|constraint|premise|where|when|if"
    r"|for|provided|suppose|fact|domain|context)s?[ _]?\d*"
)
_PROSE = re.compile(r"[a-z]{4} [a-z]{2}")
_OF_INTEGERS = re.compile(r"\b(?:integers?|divides)\b|\b\w (?:is |are )?(?:even|odd)\b|\w ?\| ?\w")
_SIGN_FIELDS = re.compile(r"(?:|op|operator|sign|cmp|compar(?:ison|ator)|predicate)s?")
_SIGN_IN_WORDS = re.compile(r"less|greater|equal|[<>=≠≤≥]|^(?:eq|neq?|[lg][te]q?)$", re.IGNORECASE)
_NAMED = dict(
    zip("eq ne neq lt le leq gt ge geq".split(), "= != != < <= <= > >= >=".split(), strict=True)
)
_LONGEST_SIGN = 10


def own_fields(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """The fields, with any other that holds a relation sign or a hypothesis taken in.

    Raises `ReadError` for a field that is given twice, or that would change the claim and is not read.
    """
    repeated = set(fields.get(REPEATED, ()))
    if others := [name for name in fields if name not in _OWN and name not in ("id", REPEATED)]:
        refuse_vouching(fields)
        fields = {**fields, "hyps": listed(fields.get("hyps"))}
    for other in others:
        name, value = str(other).strip().lower(), fields[other]
        own = _own_name(name, value) if listed(value) else None
        if own == "hyps":
            fields["hyps"].extend(listed(value))
        elif own and not (own == "rel" and any(fields.get(form) for form in WHOLE)):
            if fields.get(own) not in (None, "", [], value):
                repeated.add(own)
            fields = {**fields, own: value}
        if own and other in repeated:
            repeated.add(own)
    if twice := _OWN.intersection(repeated):
        raise ReadError(f"`{min(twice)}` is given twice")
    return fields


def _own_name(name: str, value: object) -> str | None:
    text = str(value) if isinstance(value, str | list | tuple) else ""
    scales = name in ("unit", "units", "scale") and not is_unit(text.split())
    if scales or name in ("mod", "modulus", "modulo", "tolerance", "tol"):
        raise ReadError(f"`{name}` may change the claim, and is not read")
    if name in _OWN:
        return name
    if _HYPOTHESES.fullmatch(name):
        is_prose = name == "context" and _PROSE.search(text)
        claims = HAS_RELATION.search(text) or _OF_INTEGERS.search(text)
        return "hyps" if claims and not is_prose else None
    if name in ("relation", "relations", "rels") or (not text.isalpha() and _sign(text)):
        return "rel"
    if _SIGN_FIELDS.fullmatch(name) and _SIGN_IN_WORDS.search(text):
        return "rel"
    return "variables" if name == "vars" else None


def relation_in(value: object) -> str:
    """The relation that a field holds, as a sign or by its usual short name. May raise `ReadError`."""
    if not (relation := _sign(str(value))):
        raise ReadError(f"`rel` must be one of {', '.join(sorted(COMPARISONS))}")
    return relation


def _sign(text: str) -> str | None:
    text = _NAMED.get(text.strip().lower(), text.strip())
    if len(text) <= _LONGEST_SIGN and HAS_RELATION.search(text):
        with suppress(ReadError):
            tokens = scan_either(text).tokens
            if len(tokens) == 1 and tokens[0] in RELATIONS:
                return tokens[0]
    return None


def refuse_vouching(fields: Mapping[str, Any]) -> None:
    """Raises `ReadError` if the row is marked `verified` or `trusted`."""
    for mark in _VOUCHING:
        if fields.get(mark) or str(fields.get("status")).lower() == mark:
            raise ReadError(f"the row is marked `{mark}`, but input cannot vouch for itself")
