"""Matching a lemma's conclusion against a goal, and the paths by which candidates are indexed.

A path is a pattern's symbols from the root down, with `?` for each variable. The index of paths is
walked as a discrimination tree, so a query's cost depends on the goal and hardly on the library.
"""

from collections.abc import Callable, Iterator

from resimind_lean.terms.term import Claim, Term, arity, call, operands, start_of

_PATH_SYMBOLS = 24
_SUBTERMS = 200
EQUALS = call("=", 2)
_REWRITES = (EQUALS, call("Iff", 2))

Bindings = dict[str, Term]


def as_term(claim: Claim) -> Term:
    claim = claim.oriented()
    return (*claim.lhs, *claim.rhs, call(claim.relation, 2))


def triggers(conclusion: Term) -> list[Term]:
    """The conclusion, and the sides by which an equation can rewrite."""
    usable = operands(conclusion) if conclusion[-1] in _REWRITES else []
    return [conclusion, *(side for side in usable if len(side) > 1)]


def subterms(goal: Term) -> list[Term]:
    """Largest first."""
    found, waiting = dict[Term, None](), [goal]
    while waiting and len(found) < _SUBTERMS:
        term = waiting.pop(0)
        if len(term) > 1 and term not in found:
            found[term] = None
            waiting += operands(term)
    return list(found)


def path_of(pattern: Term) -> str:
    # Postfix read backwards is the root first, then its operands from the right.
    symbols = pattern[: -_PATH_SYMBOLS - 1 : -1]
    return "".join("? " if token[0] == "$" else f"{token[:40]} " for token in symbols)


def paths_for(term: Term, exists: Callable[[str], bool]) -> Iterator[str]:
    """The stored paths that could match `term`, most specific first."""
    waiting = [("", len(term), 0)]
    while waiting:
        path, end, length = waiting.pop()
        if path and not exists(path):
            continue
        if not end or length == _PATH_SYMBOLS:
            yield path
            continue
        if path:
            waiting.append((f"{path}? ", start_of(term, end), length + 1))
        if term[end - 1][0] != "$":
            waiting.append((f"{path}{term[end - 1][:40]} ", end - 1, length + 1))


def match(pattern: Term, term: Term) -> Bindings | None:
    bindings: Bindings = {}
    end = len(term)
    for token in reversed(pattern):
        if token[0] == "$":
            start = start_of(term, end)
            if bindings.setdefault(token, term[start:end]) != term[start:end]:
                return None
            end = start
        elif term[end - 1] == token and arity(token) < end:
            end -= 1
        else:
            return None
    return bindings


def matches(conclusion: Term, goal: Term) -> Iterator[Bindings]:
    """Each way in which the lemma is the goal, or can rewrite a part of it."""
    parts = subterms(goal)
    for trigger in triggers(conclusion):
        for part in parts:
            if (bindings := match(trigger, part)) is not None:
                yield bindings


def instantiate(claim: Claim, bindings: Bindings) -> Claim:
    """A variable that the match leaves open gets a name that no goal has."""

    def put(term: Term) -> Term:
        return tuple(
            new
            for token in term
            for new in (bindings.get(token, (f"$?{token[1:]}",)) if token[0] == "$" else (token,))
        )

    return Claim(claim.relation, put(claim.lhs), put(claim.rhs))
