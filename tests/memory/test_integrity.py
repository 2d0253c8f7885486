"""The log under edits, crashes and contention. Records are made directly, so no Lean is needed."""

import json
import multiprocessing
import os
import random
import resource
import signal
import sqlite3
import tempfile
import threading
from hashlib import sha256
from itertools import islice
from pathlib import Path
from time import sleep

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from resimind_lean import (
    Budget,
    InputError,
    Lemma,
    Library,
    NoAnswerError,
    Session,
    SetupError,
    StorageError,
)
from resimind_lean.lean.cancelling import cancelled_by

FORK = multiprocessing.get_context("fork")


def admit(library, name, *parents):
    return library._admit([Lemma(name=name, statement=name * 40, key=name, parents=parents)])[0]


def statuses(library, **options):
    return {lemma.name: lemma.status for lemma in library.records(**options).items}


@pytest.fixture
def log(tmp_path):
    """a, b on a, c, d, c revoked, e."""
    with Library(tmp_path) as library:
        admit(library, "b", admit(library, "a").id)
        admit(library, "c")
        admit(library, "d")
        library.revoke("c", "wrong")
        admit(library, "e")
    return tmp_path / "events.jsonl"


SOUND = {"a": "proved", "b": "proved", "c": "revoked", "d": "proved", "e": "proved"}


def rehashed(line):
    body = line.rpartition(',"hash":"')[0]
    return f'{body},"hash":"{sha256(body.encode()).hexdigest()}"}}\n'


@pytest.mark.parametrize(
    ("tamper", "changes"),
    [
        (lambda x: [x[0].replace("aaa", "aab", 1), *x[1:]], {"a": "quarantined", "b": "suspect"}),
        (
            lambda x: [rehashed(x[0].replace("aaa", "aab", 1)), *x[1:]],
            {"a": "quarantined", "b": "suspect"},
        ),
        (lambda x: [*x[:5], rehashed(x[5].replace("eee", "eef", 1))], {"e": "quarantined"}),
        (lambda x: x[1:], {"a": None, "b": "quarantined"}),
        (lambda x: [*x[:4], x[5]], {"c": "quarantined"}),
        (lambda x: x[:4], {"c": "quarantined", "e": None}),
        (lambda x: [*x[:4], "garbage\n", x[5]], {"c": "quarantined", "unreadable": "quarantined"}),
        (
            lambda x: [*x[:4], x[4].replace('"id":"L3"', '"id":"L4"'), x[5]],
            {"c": "quarantined", "d": "quarantined"},
        ),
        (lambda x: [*x[:2], x[3], x[2], *x[4:]], {"d": "quarantined"}),
    ],
    ids=[
        "edited",
        "rehashed",
        "last rehashed",
        "dropped",
        "revocation dropped",
        "cut",
        "garbled",
        "retargeted",
        "swapped",
    ],
)
def test_damage_is_found_and_only_what_it_touches_is_quarantined(log, tamper, changes):
    log.write_text("".join(tamper(log.read_text().splitlines(keepends=True))))
    expected = {name: status for name, status in (SOUND | changes).items() if status}
    for _ in range(2):
        library = Library(log.parent)
        assert statuses(library) == expected
        assert library.view().damage()
        (log.parent / "index.sqlite").unlink()
    assert admit(library, "f").number > 6


def test_a_torn_last_line_and_other_line_ends_lose_nothing(log):
    log.write_bytes(
        b"\xef\xbb\xbf" + log.read_bytes().replace(b"\n", b"\r\n") + b'{"format":1,"seq":7,"ti'
    )
    library = Library(log.parent)
    assert admit(library, "f").id == "L7"
    assert (statuses(library), library.view().damage()) == (SOUND | {"f": "proved"}, [])


def test_an_edited_index_proves_nothing(log):
    open_before = Library(log.parent)
    with sqlite3.connect(log.parent / "index.sqlite") as db:
        db.execute("UPDATE versions SET status = 'proved'")
    assert statuses(open_before) == statuses(Library(log.parent, frozen=True)) == SOUND
    (log.parent / "index.sqlite").write_text("not a database")
    assert statuses(Library(log.parent)) == SOUND


def test_a_newer_format_is_refused(log):
    log.write_text(log.read_text() + json.dumps({"format": 2, "seq": 7}) + "\n")
    with pytest.raises(InputError, match="format 2"):
        Library(log.parent)


def test_verify_believes_the_kernel_and_not_an_edit(lean, tmp_path):
    with Session(library=tmp_path) as session:
        list(session.check_many(["x + x = 2x", "x + 1 = 1 + x", "x*x = x^2"]))
        log = tmp_path / "events.jsonl"
        log.write_text(
            log.read_text()
            .replace('["2","$x","*"]', '["3","$x","*"]')
            .replace("x + 1 = 1 + x", "0 = 1")
        )
        checked = [(lemma.status, lemma.statement) for lemma in session.memory.verify()]
    assert checked == [("quarantined", "x + x = 2*x"), ("proved", "x + 1 = 1 + x")]


def write(folder, prefix, count, acknowledged):
    library = Library(folder)
    for number in range(count):
        os.write(acknowledged, f"{admit(library, f'{prefix}_{number}').name}\n".encode())


def survivors(folder):
    library = Library(folder)
    assert not library.view().damage()
    return set(statuses(library))


def test_two_hundred_kills_lose_no_acknowledged_lemma(tmp_path):
    chance = random.Random(4)
    with open(tmp_path / "acknowledged", "ab") as acknowledged:
        for round_ in range(200):
            size = acknowledged.seek(0, os.SEEK_END)
            writer = FORK.Process(
                target=write, args=(tmp_path / "library", round_, 10**6, acknowledged.fileno())
            )
            writer.start()
            while round_ % 4 and acknowledged.seek(0, os.SEEK_END) == size:
                sleep(0.001)
            sleep(chance.random() * 0.005)
            writer.kill()
            writer.join()
    promised = set((tmp_path / "acknowledged").read_text().split())
    assert len(promised) >= 150
    assert promised <= survivors(tmp_path / "library")


def test_four_writers_at_once(tmp_path):
    with open(os.devnull, "wb") as nowhere:
        writers = [
            FORK.Process(target=write, args=(tmp_path, name, 60, nowhere.fileno()))
            for name in "abcd"
        ]
        for step in ("start", "join"):
            for writer in writers:
                getattr(writer, step)()
    assert len(survivors(tmp_path)) == 240


@pytest.mark.parametrize("limit", [3_000, 150_000])
def test_a_disk_that_fills_up_loses_no_acknowledged_lemma(tmp_path, limit):
    """A cap on file size makes writes fail part-way, as a full disk does."""
    reading, writing = os.pipe()

    def fill():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        with pytest.raises(StorageError):
            write(tmp_path, "n", 10**6, writing)

    writer = FORK.Process(target=fill)
    writer.start()
    writer.join()
    os.close(writing)
    with open(reading) as acknowledged:
        promised = set(acknowledged.read().split())
    assert writer.exitcode == 0
    assert promised
    assert promised == survivors(tmp_path)


def fold(events):
    """What the log says, worked out in the plainest way."""
    status, parents = {}, {}
    for event in events:
        if event["kind"] in ("admitted", "restored"):
            parents[event["id"]] = event["record"].get("parents", [])
            sound = all(status[parent] == "proved" for parent in parents[event["id"]])
            status[event["id"]] = "proved" if sound else "suspect"
        elif event["kind"] == "revoked":
            status[event["id"]] = "revoked"
            for _ in status:
                for lemma in status:
                    if status[lemma] == "proved" and any(
                        status[p] != "proved" for p in parents[lemma]
                    ):
                        status[lemma] = "suspect"
    return status


class Histories(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.library = Library(self.folder.name)

    def teardown(self):
        self.folder.cleanup()

    def having(self, *wanted):
        return list(self.library.records(wanted).items)

    def some(self, data, *wanted):
        lemmas = self.having(*wanted)
        return (
            tuple(
                data.draw(
                    st.lists(st.sampled_from([x.id for x in lemmas]), max_size=2, unique=True)
                )
            )
            if lemmas
            else ()
        )

    @rule(data=st.data())
    def add(self, data):
        admit(self.library, f"n{self.library.view().seq}", *self.some(data))

    @rule(data=st.data())
    def revoke(self, data):
        for lemma in self.some(data)[:1]:
            self.library.revoke(lemma, "reason")

    @precondition(lambda self: self.having("suspect"))
    @rule(data=st.data())
    def restore(self, data):
        old = self.having("suspect")[0]
        self.library._restore(
            old, old.model_copy(update={"status": "proved", "parents": self.some(data, "proved")})
        )

    @rule()
    def lose_the_index(self):
        (self.library.folder / "index.sqlite").unlink()

    @invariant()
    def agrees_with_the_fold_at_every_moment(self):
        log = self.library.folder / "events.jsonl"
        events = list(map(json.loads, log.read_text().splitlines())) if log.exists() else []
        for seq in range(len(events) + 1):
            assert {x.id: x.status for x in self.library.records(as_of=seq).items} == fold(
                events[:seq]
            )


TestHistories = Histories.TestCase
TestHistories.settings = settings(max_examples=25, stateful_step_count=20)


def test_reading_leaves_a_torn_or_cut_log_as_it_is(log):
    for content in (log.read_bytes() + b'{"format":1,"se', log.read_bytes()[:-700], b""):
        log.write_bytes(content)
        Library(log.parent).records()
        assert log.read_bytes() == content


def test_a_cut_goes_on_record_with_the_next_event(log):
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:4]))
    admit(Library(log.parent), "f")
    (log.parent / "seal.json").unlink()
    library = Library(log.parent)
    assert library.view().damage() == ["events 5 to 6 are missing"]
    assert (library.get("c").status, library.get("f").id) == ("quarantined", "L7")
    page = library.log(limit=2, offset=3)
    assert ([event["seq"] for event in page.items], page.more) == ([4, 7], 0)


def test_a_log_with_no_line_feeds_is_damaged_and_not_empty(log):
    log.write_bytes(content := log.read_bytes().replace(b"\n", b"\r"))
    assert Library(log.parent).view().damage() == ["event 1 was edited"]
    admit(Library(log.parent), "f")
    assert log.read_bytes().startswith(content)


def test_a_stray_line_moves_no_id(log):
    lines = log.read_text().splitlines(keepends=True)
    log.write_text("".join([lines[0], "a note\n", lines[0].replace("aaa", "b", 1), *lines[1:]]))
    library = Library(log.parent)
    assert (statuses(library), library.get("e").id) == (SOUND, "L6")
    assert library.view().damage() == ["2 of the lines cannot be read as events"]


ODD = [None, True, -1, 1.5, 2**70, "", "L2", [], [0], [[]], ["x"], {}, {"x": 1}, {"x": [1]}]


def test_a_seal_of_any_shape_is_ignored(log):
    path = log.parent / "seal.json"
    seal = json.loads(path.read_text())
    texts = [*map(json.dumps, ODD), "", "[" * 10**5, "\0"]
    for name in seal:
        texts += [(name, value) for value in ODD]
    for text in texts:
        if isinstance(text, tuple):
            text = json.dumps(json.loads(path.read_text()) | dict([text]))
        path.write_text(text)
        with Library(log.parent) as library:
            assert (statuses(library), library.view().damage()) == (SOUND, [])


@pytest.mark.parametrize("name", ["seal.json", "index.sqlite"])
def test_a_folder_in_a_cache_files_place_does_no_harm(log, name):
    (log.parent / name).unlink()
    (log.parent / name).mkdir()
    admit(Library(log.parent), "f")
    assert statuses(Library(log.parent)) == SOUND | {"f": "proved"}


def test_a_right_hash_on_a_wrong_shape_is_read_without_a_crash(tmp_path):
    lines = (Path(__file__).parents[1] / "libraries/0.1.0/events.jsonl").read_text().splitlines()
    extra = ["id", "by", "text", "record", "refs", "replaces", "prev_time", "offered"]
    for place in (1, 6, 10, 11, 13):
        event = json.loads(lines[place])
        record = event.get("record", {})
        changes = [{name: value} for name in {*event, *extra} - {"hash", "format"} for value in ODD]
        changes += [{"record": record | {name: value}} for name in record for value in ODD]
        for change in changes:
            line = rehashed(json.dumps(change | event | change, separators=(",", ":")))
            (tmp_path / "events.jsonl").write_text("\n".join([*lines[:place], line]))
            with Library(tmp_path, frozen=True) as library:
                assert library.get("twice").statement == "def twice (n : Nat) : Nat := n + n"
                for lemma in library.records().items:
                    assert "damaged" not in lemma.statement or lemma.status == "quarantined"
                for shown in library.log().items:
                    assert isinstance(shown["time"] + shown["kind"] + shown.get("text", ""), str)


@pytest.fixture
def stored(lean, tmp_path):
    """A certificate, a source, and the log that holds them."""
    with Session(library=tmp_path, jobs=1) as session:
        session.check("x + x = 2x")
        list(session.memory.add("theorem sound : 1 = 1 := rfl"))
        yield session, (tmp_path / "events.jsonl").read_bytes()


@pytest.mark.parametrize("done", [0, 1], ids=["certificate", "source"])
@pytest.mark.parametrize("how", ["cancelled", "closed"])
def test_a_verify_without_an_answer_changes_nothing(stored, how, done):
    session, before = stored
    cancel = threading.Event()
    with cancelled_by(cancel):
        checking = session.memory.verify(everything=True)
        assert [lemma.status for lemma in islice(checking, done)] == ["proved"] * done
        (cancel.set if how == "cancelled" else session.close)()
        with pytest.raises((NoAnswerError, SetupError)):
            next(checking)
    assert (session.library.folder / "events.jsonl").read_bytes() == before


def test_imports_that_are_not_here_are_reported_and_change_nothing(stored):
    library = stored[0].library
    elsewhere = {"name": "far", "key": "far", "constants": (), "imports": ("import Elsewhere",)}
    library._admit([library.get("sound").model_copy(update=elsewhere)])
    *_, far = stored[0].memory.verify(everything=True)
    assert "the imports cannot be loaded" in far.reason
    assert library.get("far").status == "proved"


def test_a_search_that_runs_out_of_time_stores_no_dead_end(stored):
    session, _ = stored
    goal = "∀ p : Prop, p"
    assert session.prove(goal, budget=Budget(seconds=0.001)).status == "unknown"
    assert not session.library.records(["dead_end"]).items
    session.prove(goal, budget=Budget(attempts=4))
    assert len(session.library.records(["dead_end"]).items) == 1
