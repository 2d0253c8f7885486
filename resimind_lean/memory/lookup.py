"""Finding records and events by words, and candidates for a goal by shape.

Ranking uses no statistics of the library as a whole, so a later event cannot change the order of
an earlier view's results.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import log

from resimind_lean.memory.archive import IN_NAME, spaced
from resimind_lean.memory.horizon import WITHIN, Horizon, bounds
from resimind_lean.memory.patterns import as_term, matches, paths_for, subterms
from resimind_lean.memory.recall import Event
from resimind_lean.memory.records import Lemma, Page
from resimind_lean.memory.view import CURRENT, VISIBLE, View
from resimind_lean.terms.term import Term

_USUAL_OFFERS_FOR_A_USE = 16  # A lemma that is used this often counts as average.
_MATCHES_RANKED = 200  # Only the newest so many, so that a common word costs no more than a rare.
_MOST_WORDS = 32  # Each may cost two queries.
_CANDIDATES = 64  # Each is read from the log and matched in full.
_LEMMAS = f"""
SELECT lemma, size FROM words CROSS JOIN lemmas ON lemma = words.rowid CROSS JOIN versions USING (lemma)
WHERE words MATCH :match AND words.rowid <= :seq AND {CURRENT} AND {VISIBLE} AND kind != 'alias'
  AND status IN (SELECT value FROM json_each(:statuses)) AND {WITHIN}
ORDER BY words.rowid DESC LIMIT :cap
"""
_EVENTS = "SELECT rowid, -rowid FROM words WHERE words MATCH :match AND rowid <= :seq ORDER BY rowid DESC LIMIT :cap"


def _ranked(
    view: View, query: str, text: str, wanted: int, **parameters: object
) -> tuple[list[int], bool]:
    """Those with all the words, or failing that with most; matches in the name and short ones first."""
    distinct = dict.fromkeys(re.findall(r"[^\W_]+", spaced(text)))
    words = [f'"{word}"' for word in distinct][:_MOST_WORDS]
    cap = _MATCHES_RANKED * (1 + wanted // _MATCHES_RANKED)
    scores, sizes, capped = Counter[int](), dict[int, int](), False
    for group in ([" ".join(words)] if words else [], words):
        for match in (*group, *(re.sub(r'"(?=\w)', f'"{IN_NAME}', match) for match in group)):
            rows = view.select(query, match=match, cap=cap, **parameters)
            scores.update(number for number, _ in rows)
            sizes.update(rows)
            capped |= len(rows) == cap
        if scores:
            break
    return sorted(scores, key=lambda number: (-scores[number], sizes[number], number)), capped


def lemmas_by_words(
    view: View, text: str, statuses: Sequence[str], limit: int, offset: int, horizon: Horizon | None
) -> Page[Lemma]:
    """Returns a page of the records within the horizon that match the text, best first."""
    numbers, capped = _ranked(
        view, _LEMMAS, text, offset + limit, statuses=list(statuses), **bounds(horizon)
    )
    return view.page(numbers, limit, offset, capped)


def events_by_words(view: View, text: str | None, limit: int | None, offset: int) -> Page[Event]:
    """Returns a page of the events that match the text; with no text, of all in order."""
    if not text:
        query = "SELECT seq FROM events WHERE seq <= :seq LIMIT :most OFFSET :skipped"
        bound = min(view.seq, view.seq if limit is None else limit)
        page = [seq for (seq,) in view.select(query, most=bound, skipped=min(offset, view.seq))]
        query = "SELECT count(*) FROM events WHERE seq > :last AND seq <= :seq"
        more = view.select(query, last=page[-1])[0][0] if page else 0
        return Page(items=tuple(view.events(page)), more=more)
    seqs, capped = _ranked(view, _EVENTS, text, offset + (limit or 0))
    chosen = seqs[offset:][:limit]
    return Page(
        items=tuple(view.events(chosen)), more=len(seqs[offset:]) - len(chosen), capped=capped
    )


def conclusion_of(lemma: Lemma) -> Term:
    """Returns the lemma's conclusion as a pattern, which is empty if it has none."""
    return as_term(lemma.claims[0]) if lemma.claims else lemma.pattern or ()


def candidates(view: View, goal: Term) -> list[Lemma]:
    """Returns proved lemmas that match the goal or a part of it, the most useful first.

    It does not look at their hypotheses.
    """
    found: dict[int, None] = {}
    with view.store.locked() as archive:

        @cache
        def exists(prefix: str) -> bool:
            query = "SELECT 1 FROM paths WHERE path >= ? AND path < ? LIMIT 1"
            return bool(archive.db.execute(query, (prefix, f"{prefix[:-1]}!")).fetchone())

        for path in (path for part in subterms(goal) for path in paths_for(part, exists)):
            rows = view.select(
                "SELECT lemma FROM paths CROSS JOIN lemmas USING (lemma) CROSS JOIN versions USING (lemma) "
                f"WHERE path = :path AND {CURRENT} AND status = 'proved' AND {VISIBLE} LIMIT :cap",
                path=path,
                cap=_CANDIDATES,
            )
            found.update(dict.fromkeys(number for (number,) in rows))
            if len(found) >= _CANDIDATES:
                break
        lemmas = [lemma for lemma in view.records(found) if lemma.status == "proved"]
    fared = usefulness(view, list(found))
    fitting = (x for x in lemmas if next(matches(conclusion_of(x), goal), None) is not None)
    return sorted(fitting, key=lambda lemma: -fared.get(lemma.number, 0))


def usefulness(view: View, numbers: list[int]) -> dict[int, float]:
    """Returns log-odds by record number: below zero if searches are offered it and pass it by.

    A record that was never offered is left out.
    """
    query = (
        "SELECT lemma, count(*), sum(used) FROM json_each(:numbers) CROSS JOIN trials ON lemma = value "
        "WHERE seq <= :seq GROUP BY lemma"
    )
    return {
        number: log((used + 1) / (offered / _USUAL_OFFERS_FOR_A_USE + 1))
        for number, offered, used in view.select(query, numbers=numbers)
    }
