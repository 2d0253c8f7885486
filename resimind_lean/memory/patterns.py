"""Matching a lemma's conclusion against a goal, and the paths by which candidates are indexed.

A path is a pattern's symbols from the root down, with `?` for each variable. The index of paths is
walked as a discrimination tree, so a query's cost depends on the goal and hardly on the library.
"""

from collections.abc import Callable, Iterator

from resimind_lean.terms.term import Claim, Term, arity, call, operands, start_of

_PATH_SYMBOLS = 24  # So many tell lemmas apart, and `match` checks the rest.
_SYMBOL_LENGTH = 40  # A numeral can have thousands of digits.
_SUBTERMS = 200  # Each costs a walk of the index.
EQUALS = call("=", 2)
_REWRITES = (EQUALS, call("Iff", 2))

Bindings = dict[str, Term]


def as_term(claim: Claim) -> Term:
    """Returns the claim as a call of its relation, with `>` and `>=` turned round."""
    return claim.oriented().as_term()


def triggers(conclusion: Term) -> list[Term]:
    """Returns the conclusion and, for an equation, the sides by which it can rewrite."""
    usable = operands(conclusion) if conclusion[-1] in _REWRITES else []
    return [conclusion, *(side for side in usable if len(side) > 1)]


def subterms(goal: Term) -> list[Term]:
    """Returns the goal and its distinct compound parts from the root down, up to a limit."""
    found, waiting = dict[Term, None](), [goal]
    while waiting and len(found) < _SUBTERMS:
        term = waiting.pop(0)
        if len(term) > 1 and term not in found:
            found[term] = None
            waiting += operands(term)
    return list(found)


def path_of(pattern: Term) -> str:
    """Returns the path under which the pattern is indexed."""
    # Postfix read backwards is the root first, then its operands from the right.
    symbols = pattern[: -_PATH_SYMBOLS - 1 : -1]
    return "".join("? " if token[0] == "$" else f"{token[:_SYMBOL_LENGTH]} " for token in symbols)


def paths_for(term: Term, exists: Callable[[str], bool]) -> Iterator[str]:
    """Yields the stored paths that could match `term`, the most specific first.

    `exists` says whether any stored path starts with a prefix.
    """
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
            waiting.append((f"{path}{term[end - 1][:_SYMBOL_LENGTH]} ", end - 1, length + 1))


def match(pattern: Term, term: Term) -> Bindings | None:
    """Returns the values of its variables that turn the pattern into the term, or else None."""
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
    """Yields the bindings for each way in which the lemma is the goal or rewrites a part of it."""
    parts = subterms(goal)
    for trigger in triggers(conclusion):
        for part in parts:
            if (bindings := match(trigger, part)) is not None:
                yield bindings


def instantiate(claim: Claim, bindings: Bindings) -> Claim:
    """Returns the claim under the bindings. An unbound variable gets a name that no goal has."""

    def put(term: Term) -> Term:
        parts = (bindings.get(t, (f"$?{t[1:]}",)) if t[0] == "$" else (t,) for t in term)
        return tuple(token for part in parts for token in part)

    return Claim(claim.relation, put(claim.lhs), put(claim.rhs))
