"""The library under real git. Most records are made directly, so that no Lean is needed."""

import os
import random
import shutil
import subprocess
from itertools import count
from pathlib import Path

import pytest

from resimind_lean import Lemma, Library, Session
from resimind_lean.errors import InputError
from resimind_lean.memory.export import export
from resimind_lean.memory.loading import Support

LIBRARIES = Path(__file__).parents[1] / "libraries"
either_way = pytest.mark.parametrize("direction", [["merge side"], ["switch side", "merge main"]])


class Repository:
    def __init__(self, root):
        self.root, self.folder = root, root / "lemmas"
        self.log = self.folder / "events.jsonl"
        self.git("init", "-b", "main")
        self.commit()

    def git(self, *arguments, check=True):
        who = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org"]
        plain = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_EDITOR": "true"}
        done = subprocess.run(
            ["git", *who, *arguments],
            cwd=self.root,
            env=os.environ | plain,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "work")
        return self.git("rev-parse", "HEAD")

    def admit(self, name, *parents, statement=None):
        with Library(self.folder) as library:
            statement, ids = statement or name, tuple(library.get(x).id for x in parents)
            lemma = Lemma(
                name=name,
                statement=statement,
                key=statement,
                parents=ids,
                constants=(name,),
                source=f"theorem {name} := {' '.join(parents)}",
            )
            return library._admit([lemma], after_revocation=True)[0]

    def add(self, source):
        with Session(library=self.folder, jobs=1) as session:
            assert {x.status for x in session.memory.add(source)} == {"proved"}

    def verify(self, everything=False):
        with Session(library=self.folder, jobs=1) as session:
            return [(x.name, x.status) for x in session.memory.verify(everything=everything)]

    def revoke(self, name):
        with Library(self.folder) as library:
            library.revoke(name, "wrong")

    def diverge(self, ours, theirs):
        """Ends on `main`, with `side` still to be merged."""
        self.commit()
        self.git("switch", "-c", "side")
        theirs()
        self.commit()
        self.git("switch", "main")
        ours()
        self.commit()

    def do(self, commands):
        for command in commands:
            self.git(*command.split())

    def records(self, damage=()):
        """Read twice: through the folder's own index, and through one made from the log alone."""
        before = self.log.read_bytes()
        alone = self.root.parent / "alone"
        alone.mkdir(exist_ok=True)
        (alone / "events.jsonl").write_bytes(before)
        with Library(self.folder) as library, Library(alone, frozen=True) as afresh:
            records = library.records().items
            assert records == afresh.records().items
            assert damage is None or library.view().damage() == list(damage)
        assert self.log.read_bytes() == before
        return records

    def state(self, damage=()):
        records = self.records(damage)
        names = {x.id: x.name for x in records}
        assert len(set(names.values())) == len(records)
        return {x.name: (x.status, *(names.get(i) for i in x.parents)) for x in records}


@pytest.fixture
def repo(tmp_path):
    (tmp_path / "repository").mkdir()
    return Repository(tmp_path / "repository")


def both_sides_work(repo):
    def side(x):
        repo.admit(f"{x}1", "base")
        repo.admit(f"{x}2", f"{x}1")
        repo.admit(f"{x}3")
        repo.revoke(f"{x}3")
        with Library(repo.folder) as library:
            ids = [library.get(f"{x}2").id]
            library.note_search(x, offered=ids, used=ids, strategies={})

    repo.admit("base")
    repo.diverge(lambda: side("a"), lambda: side("b"))


BOTH = {
    "base": ("proved",),
    **{f"{x}1": ("proved", "base") for x in "ab"},
    **{f"{x}2": ("proved", f"{x}1") for x in "ab"},
    **{f"{x}3": ("revoked",) for x in "ab"},
}


@pytest.mark.parametrize("autocrlf", ["false", "true"])
@pytest.mark.parametrize(
    ("commands", "keeps_its_ids"),
    [
        (["merge side"], "a"),
        (["switch side", "merge main"], "b"),
        (["merge --squash side"], "a"),
        (["cherry-pick side"], "a"),
        (["rebase side"], "b"),
        (["switch side", "rebase --apply main"], "a"),
    ],
)
def test_git_keeps_both_sides(repo, commands, keeps_its_ids, autocrlf):
    repo.git("config", "core.autocrlf", autocrlf)
    both_sides_work(repo)
    for command in commands:
        repo.git(*command.split())
    repo.commit()
    assert repo.state() == BOTH
    assert not repo.git("status", "--porcelain")
    with Library(repo.folder) as library:
        assert library.get("L3").name == f"{keeps_its_ids}2"
        assert library.get(f"{keeps_its_ids}3", as_of=4).status == "proved"
        searches = [event for event in library.log().items if event["kind"] == "searched"]
        assert {x["text"]: library.get(*x["used"]).name for x in searches} == {"a": "a2", "b": "b2"}
    assert repo.admit("c", "a2", "b2").id == "L12"
    repo.revoke("b1")
    assert repo.state() == BOTH | {
        "b1": ("revoked", "base"),
        "b2": ("suspect", "b1"),
        "c": ("suspect", "a2", "b2"),
    }


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_conflict_markers_are_passed_over(repo, style, line_end):
    (repo.root / ".git/info/attributes").write_text("events.jsonl merge=text\n")
    both_sides_work(repo)
    repo.git("-c", f"merge.conflictStyle={style}", "merge", "side", check=False)
    assert b"<<<<<<<" in repo.log.read_bytes()
    repo.log.write_bytes(repo.log.read_bytes().replace(b"\n", line_end))
    assert repo.state() == BOTH
    repo.admit("c", "b2")
    assert repo.state() == BOTH | {"c": ("proved", "b2")}


def test_both_branches_create_the_library(repo):
    repo.diverge(
        lambda: repo.admit("a2", repo.admit("a1").name),
        lambda: repo.admit("b2", repo.admit("b1").name),
    )
    repo.git("merge", "side")
    assert repo.state() == {
        "a1": ("proved",),
        "a2": ("proved", "a1"),
        "b1": ("proved",),
        "b2": ("proved", "b1"),
    }
    assert repo.git("ls-files").split() == ["lemmas/.gitattributes", "lemmas/events.jsonl"]


@either_way
def test_a_revocation_reaches_what_the_other_side_did(repo, direction):
    def ours():
        repo.admit("same")
        for name in ("base", "same", "mended"):
            repo.revoke(name)

    def theirs():
        repo.admit("built", "base")
        repo.admit("on_same", repo.admit("same").name)
        with Library(repo.folder) as library:
            library.doubt(library.get("mended"), "a new Lean")
            old = library.get("mended")
            library._restore(old, old.model_copy(update={"status": "proved"}))

    repo.admit("base")
    repo.admit("mended")
    repo.diverge(ours, theirs)
    for command in direction:
        repo.git(*command.split())
    assert repo.state() == {
        **dict.fromkeys(["base", "same", "mended"], ("revoked",)),
        "built": ("suspect", "base"),
        "on_same": ("suspect", "same"),
    }
    again = repo.admit("same")
    assert [x.id for x in repo.records() if x.status == "proved"] == [again.id]


@either_way
@pytest.mark.parametrize("name", ["s", "other"])
def test_a_revocation_wins_over_a_proof_that_had_not_seen_it(repo, direction, name):
    repo.admit("base")
    repo.diverge(
        lambda: repo.revoke(repo.admit("s").name),
        lambda: repo.admit("built", repo.admit(name, "base", statement="s").name),
    )
    repo.do(direction)
    found = sorted((x.statement, x.status, x.reason) for x in repo.records() if x.name != "built")
    assert found == [("base", "proved", None), *[("s", "revoked", "wrong")] * 2]
    assert Library(repo.folder).get("built").status == "suspect"
    again = repo.admit("s", "base")
    assert [x.id for x in repo.records() if x.status == "proved"] == ["L1", again.id]


@either_way
@pytest.mark.parametrize("revoked", ["L2", "L3"])
def test_whoever_sees_both_proofs_revokes_just_one(repo, direction, revoked):
    repo.admit("base")
    repo.diverge(lambda: repo.admit("s"), lambda: repo.admit("s", "base"))
    repo.do(direction)
    repo.revoke(revoked)
    assert [x.id for x in repo.records() if x.status != "proved"] == [revoked]
    assert Library(repo.folder).get("s").status == "proved"


@either_way
def test_a_name_that_two_records_hold_is_ambiguous(repo, run, direction, tmp_path):
    repo.diverge(lambda: repo.admit("foo", statement="A"), lambda: repo.admit("foo", statement="B"))
    repo.do(direction)
    message = "the name foo is ambiguous: L1 and L2 hold it; revoke one by its id, and add it again"
    listed = run("memory", "list", "--library", repo.folder, "--json")
    assert [(x["name"], x["status"]) for x in listed.rows] == [("foo", "proved")] * 2
    assert listed.stderr.count(message) == 1
    log = repo.log.read_bytes()
    for command in (["show", "foo"], ["revoke", "foo", "--reason=x"], ["export", tmp_path / "out"]):
        assert run("memory", *command, "--library", repo.folder).stderr.count(message) == 2
    assert (repo.log.read_bytes(), (tmp_path / "out").exists()) == (log, False)
    repo.revoke("L2")
    shown = run("memory", "show", "foo", "--library", repo.folder, "--json")
    assert ([x["id"] for x in shown.rows], shown.stderr) == (["L1"], "")
    with pytest.raises(InputError, match="taken by L1"):
        repo.admit("foo", statement="C")


def test_an_id_means_the_same_record_in_every_clone(repo):
    repo.diverge(lambda: repo.admit("foo", statement="A"), lambda: repo.admit("foo", statement="B"))
    ours = repo.git("rev-parse", "main")
    repo.git("merge", "side")
    repo.admit("on_a", "L1")
    repo.commit()
    repo.do(["switch side", f"merge {ours}", "cherry-pick main"])
    stated = {x.statement: x for x in repo.records()}
    assert (stated["A"].id, stated["on_a"].parents) == ("L2", ("L2",))
    assert stated["on_a"].source == "theorem on_a := L1"


def test_revert_undoes_only_the_end_of_the_log(repo):
    commits = [(repo.admit(name), repo.commit())[1] for name in ("a", "b", "c")]
    repo.git("revert", "--no-edit", commits[1], check=False)
    assert list(repo.state()) == ["a", "b", "c"]
    repo.revoke("a")
    repo.git("revert", "--no-edit", repo.commit())
    assert repo.state() == dict.fromkeys("abc", ("proved",))


def test_a_cherry_pick_may_bring_earlier_events(repo):
    repo.admit("base")
    repo.diverge(
        lambda: repo.admit("ours"),
        lambda: (repo.admit("earlier"), repo.commit(), repo.revoke("base")),
    )
    repo.git("cherry-pick", "side")
    assert repo.state() == {"base": ("revoked",), "ours": ("proved",), "earlier": ("proved",)}


def test_a_checkout_is_no_damage_and_reading_writes_nothing(repo, run):
    both_sides_work(repo)
    with Library(repo.folder) as open_throughout:
        for place, names in [("side", "b"), ("main~1", ""), ("main", "a"), ("side", "b")]:
            repo.git("checkout", place)
            expected = {x: BOTH[x] for x in BOTH if x == "base" or (names and x[:-1] == names)}
            assert [x.name for x in open_throughout.records().items] == list(expected)
            assert repo.state() == expected
    repo.git("checkout", "main")
    listed = run("memory", "list", "--library", repo.folder, "--json")
    assert ([x["status"] for x in listed.rows], listed.stderr) == ([*["proved"] * 3, "revoked"], "")
    assert not repo.git("status", "--porcelain")


@pytest.mark.parametrize(
    ("tamper", "changes"),
    [
        (lambda x: [y.replace('"statement":"b1"', '"statement":"0"') for y in x],
         {"b1": ("quarantined", "base"), "b2": ("suspect", "b1")}),
        (lambda x: x[:6] + x[7:], {"b1": None, "b2": ("quarantined", None)}),
        (lambda x: x[:9] + x[10:], {"b3": ("quarantined",)}),
    ],
    ids=["edited", "dropped", "revocation dropped"],
)  # fmt: skip
def test_damage_is_still_found_after_a_merge(repo, tamper, changes):
    both_sides_work(repo)
    repo.git("merge", "side")
    repo.log.write_text("".join(tamper(repo.log.read_text().splitlines(keepends=True))))
    assert repo.state(None) == {name: x for name, x in (BOTH | changes).items() if x}
    assert len(Library(repo.folder).view().damage()) == 1


@pytest.mark.parametrize("clones", ["one-clone", "two-clones"])
@pytest.mark.parametrize("order", [("a", "b"), ("b", "a")])
@pytest.mark.parametrize("markers", [True, False])
def test_branches_of_0_1_0_open_whole(repo, clones, order, markers):
    """In one clone, that release wrote a `damage` event at each switch of branch."""
    logs = LIBRARIES / "0.1.0-branches" / clones
    repo.folder.mkdir()
    shutil.copy(logs / "base.jsonl", repo.log)
    repo.diverge(*(lambda x=x: shutil.copy(logs / f"{x}.jsonl", repo.log) for x in order))
    repo.git("merge", "side", check=False)
    lines = repo.log.read_text().splitlines(keepends=True)
    repo.log.write_text("".join(x for x in lines if markers or x.startswith("{")))
    assert repo.state() == BOTH
    repo.admit("c", "a2", "b2")
    assert repo.state() == BOTH | {"c": ("proved", "a2", "b2")}


@pytest.mark.parametrize("order", [("a", "b"), ("b", "a")])
def test_namesakes_of_0_1_0_are_told_apart(tmp_path, order):
    logs = [(LIBRARIES / f"0.1.0-branches/namesakes/{x}.jsonl").read_text() for x in order]
    (tmp_path / "events.jsonl").write_text("".join(logs))
    library = Library(tmp_path)
    base, same, a, b = library.records(["proved"]).items
    assert (base.name, same.name, a.name, b.name) == ("base", "same", "foo", "foo")
    assert library.view().clashes() == {"foo": [a.id, b.id]}
    assert (a.statement, b.statement, library.view().damage()) == ("a", "b", [])


def expected(facts):
    """A branch is a set of facts, and a merge is their union."""
    parents = {fact[1]: fact[2:] for fact in facts if fact[0] == "admit"}

    def status(name):
        if ("revoke", name) in facts:
            return "revoked"
        return "proved" if all(status(x) == "proved" for x in parents[name]) else "suspect"

    return {name: (status(name), *parents[name]) for name in parents}


@pytest.mark.parametrize("seed", range(int(os.environ.get("RESIMIND_TEST_HISTORIES", "8"))))
def test_random_branch_histories(repo, seed):
    chance, fresh = random.Random(seed), count()
    repo.admit("base")
    start = repo.commit()
    facts = {name: frozenset({("admit", "base")}) for name in ("main", "x", "y")}
    past = [(start, facts["main"])]
    for name in ("x", "y"):
        repo.git("branch", name)
    for _ in range(40):
        here, there = chance.sample(sorted(facts), 2)
        repo.git("switch", here)
        known = expected(facts[here])
        match chance.choice(
            [*["admit"] * 4, "same", "revoke", "merge", "old", "old", "squash", "rebase"]
        ):
            case "admit":
                parents = chance.sample(sorted(known), min(len(known), chance.randrange(3)))
                new = {("admit", f"n{next(fresh)}", *parents)}
                repo.admit(*min(new)[1:])
            case "same":
                new = {("admit", f"same{chance.randrange(3)}")} - facts[here]
                for _, name in new:
                    repo.admit(name)
            case "revoke":
                new = {("revoke", chance.choice(sorted(known)))}
                repo.revoke(min(new)[1])
            case "old":  # An earlier commit of any branch, which makes for criss-cross merges.
                commit, new = chance.choice(past[-8:])
                repo.git("merge", commit)
            case how:
                new = facts[there]
                repo.git(*{"squash": ["merge", "--squash"]}.get(how, [how]), there)
        facts[here] |= new
        past.append((repo.commit(), facts[here]))
        assert repo.state() == expected(facts[here])


@pytest.mark.parametrize("seed", range(int(os.environ.get("RESIMIND_TEST_HISTORIES", "4"))))
def test_random_cherry_picks_point_at_nothing_wrong(repo, seed):
    """A picked lemma may lack its parent, but never gets another in its place."""
    chance, made, commits = random.Random(seed), {"base": ()}, []
    repo.admit("base")
    repo.commit()
    for name in ("x", "y"):
        repo.git("branch", name)
    for number in range(30):
        here, there = chance.sample(["main", "x", "y"], 2)
        repo.git("switch", here)
        wanted, action = set(repo.state(None)), chance.random()
        if action < 0.5 or not commits:
            made[f"n{number}"] = (chance.choice(sorted(wanted)),)
            repo.admit(f"n{number}", *made[f"n{number}"])
            commits.append((repo.commit(), f"n{number}"))
        elif action < 0.8:
            commit, name = chance.choice(commits)
            repo.git("cherry-pick", "--keep-redundant-commits", commit)
            wanted.add(name)
        else:
            repo.git("merge", there)
        state = repo.state(None)
        assert wanted <= set(state)
        for name, (status, *parents) in state.items():
            assert parents == [x if x in state else None for x in made[name]]
            assert (status == "quarantined") == (None in parents)


@pytest.fixture
def numbered_names(monkeypatch):
    """Generated names are just numbered, as they are outside git and in logs that 0.1.0 wrote."""
    monkeypatch.setattr(Library, "new_suffix", lambda self, about, number: f"_{number}")


def test_two_branches_do_not_generate_one_name(lean, repo):
    def side(k):
        with Session(library=repo.folder, jobs=1) as session:
            list(session.check_many([f"x + {k} = {k} + x", f"x = {k}"]))
            assert session.prove(f"∀ n : Nat, n < n + {k}")

    repo.diverge(lambda: side(2), lambda: side(3))
    repo.git("merge", "side")
    assert len({x.name for x in repo.records()}) == len(repo.records()) == 6
    assert not Library(repo.folder).view().clashes()


def test_namesakes_and_repeats_all_check_after_a_merge(lean, repo, numbered_names):
    shared = "def Nat.twice (n : Nat) := n + n\ntheorem twice_zero : Nat.twice 0 = 0 := rfl\n"

    def side(k):
        with Session(library=repo.folder, jobs=1) as session:
            list(session.check_many([f"x + {k} = {k} + x", "x*x = x^2"]))
            source = (
                f"{shared}def Nat.scale (n : Nat) := {k} * n\n"
                f"theorem fact : (1 : Nat).scale = {k} := rfl\n"
                f"theorem use{k} : {k} = Nat.scale 1 := fact.symm\n"
                f"theorem cite{k} : (5 : Rat) + {k} = {k} + 5 := lemma_1 5"
            )
            assert {x.status for x in session.memory.add(source)} == {"proved"}

    repo.diverge(lambda: side(2), lambda: side(3))
    repo.git("merge", "side")
    named = {x.name: x for x in repo.records()}
    assert (len(repo.records()), len(named)) == (13, 10)
    assert [named[f"use{k}"].statement for k in "23"] == ["2 = Nat.scale 1", "3 = Nat.scale 1"]
    log = repo.log.read_bytes()
    with Session(library=repo.folder, jobs=1) as session:
        assert [x.status for x in session.memory.verify(everything=True)] == ["proved"] * 13
        both = Support(session.library.view(), [named["use2"], named["use3"]])
        with pytest.raises(InputError, match=r"Nat\.scale is ambiguous"):
            both.load(session.repl)
    assert repo.log.read_bytes() == log


def test_a_merge_changes_no_text(lean, repo, tmp_path):
    ours = [
        'def admin := "root"',
        "def size (l : List Nat) := l.length",
        "theorem «my lemma» (a : Nat) : a * 0 = 0 := by omega",
        'infixl:65 " +++ " => Nat.add',
        "theorem plus (a : Nat) : a +++ 0 = a := rfl",
    ]
    theirs = [
        'def admin := "admin"',
        'theorem admin_is : admin = "admin" := rfl',
        "def size (a : Array Nat) := a.size + 1",
        "theorem «my lemma» (a : Nat) : a * 1 = a := by omega",
        'infixl:65 " +++ " => Nat.mul',
        "theorem times (a : Nat) : a +++ 0 = 0 := rfl",
    ]
    repo.diverge(lambda: repo.add("\n".join(ours)), lambda: repo.add("\n".join(theirs)))
    repo.git("merge", "side")
    log = repo.log.read_bytes()
    assert [x.source for x in repo.records()] == ours + theirs
    assert [status for _, status in repo.verify(everything=True)] == ["proved"] * 11
    assert repo.log.read_bytes() == log
    library = Library(repo.folder)
    assert list(library.view().clashes()) == ["admin", "size", "«my lemma»", "«term_+++_»"]
    with pytest.raises(InputError, match="admin is ambiguous: L1 and L6"):
        export(library.view(), tmp_path / "out", "Library", "4.33.0")
    for number in (6, 8, 9, 10):
        repo.revoke(f"L{number}")
    with pytest.raises(InputError, match="still needs the revoked «term_"):
        export(library.view(), tmp_path / "out", "Library", "4.33.0")
    doubted = [name for name, status in repo.verify(everything=True) if status != "proved"]
    assert doubted == ["admin_is", "times"]
    assert [x.source for x in export(library.view(), tmp_path / "out", "Library", "4.33.0")] == ours


def test_generated_names_do_not_stop_an_export(lean, repo, tmp_path, numbered_names):
    def side(k):
        with Session(library=repo.folder, jobs=1) as session:
            list(session.check_many([f"x + {k} = {k} + x"]))

    repo.diverge(lambda: side(2), lambda: side(3))
    repo.git("merge", "side")
    written = export(Library(repo.folder).view(), tmp_path / "out", "Library", "4.33.0")
    assert [x.name for x in written] == ["lemma_1_L1", "lemma_1_L2"]


def test_namesakes_are_never_loaded_together(lean, repo):
    def side(k, stated):
        repo.add(
            f"def f (n : Nat) := n + {k}\ntheorem f_pos (n) : 0 < f n := by simp [f]\n"
            f"theorem {stated} := by have := f_pos a; omega"
        )

    repo.diverge(
        lambda: side(1, "one (a : Nat) : a ≤ a * a + 7 * a"),
        lambda: side(2, "two (a b : Nat) : a ≤ b + 7 * a"),
    )
    repo.git("merge", "side")
    goal = "theorem q (k : Nat) : k ≤ k * k + 7 * k"
    with Session(library=repo.folder, jobs=1) as session:
        assert [x.name for x in session.memory.premises(goal).items] in (["one"], ["two"])
        assert session.prove(goal).status == "proved"
        unclear = session.prove("theorem r : f 0 = 1")
        assert unclear.status == "invalid"
        assert "the name f is ambiguous: L1 and L4" in unclear.model_dump_json()
        again = "def f (n : Nat) := n + 1\ntheorem f_pos (n) : 0 < f n := by simp [f]"
        assert [x.id for x in session.memory.add(again)] == ["L1", "L2"]


def test_both_corrections_keep_their_restored_lemmas(lean, repo):
    def side(k):
        repo.revoke("f")
        repo.add(f"def f (n : Nat) := n + {k}")
        assert repo.verify() == [("f_pos", "proved")]
        repo.add(f"theorem use{k} : 0 < f {k} := f_pos {k}")

    def supports():
        with Library(repo.folder) as library:
            return {
                (x.name, x.status, *(y.source[-1] for y in library.support(x.id) if y.name == "f"))
                for x in repo.records()
                if x.name != "f"
            }

    repo.add("def f (n : Nat) := n + 1\ntheorem f_pos (n) : 0 < f n := by simp [f]")
    repo.diverge(lambda: side(2), lambda: side(3))
    ours = repo.git("rev-parse", "main")
    kept = {(name, "proved", k) for k in "23" for name in ("f_pos", f"use{k}")}
    for commands in (["merge side"], ["switch side", f"merge {ours}"]):
        repo.do(commands)
        assert supports() == kept
    assert [status for _, status in repo.verify(everything=True)] == ["proved"] * 6
    repo.revoke("L2")  # Here that is the one about `n + 3`, and on `main` the other.
    repo.commit()
    repo.do(["switch main", "merge side"])
    ours_alone = {x for x in kept if x[2] == "2"}
    assert supports() == ours_alone | {("f_pos", "revoked", "3"), ("use3", "suspect", "3")}


def test_settling_a_clash_moves_no_lemma_to_the_other_definition(lean, repo):
    repo.diverge(
        lambda: repo.add("def f (n : Nat) := n + 1\ntheorem f_pos (n) : 0 < f n := by simp [f]"),
        lambda: repo.add("def f (n : Nat) := 100"),
    )
    repo.git("merge", "side")
    repo.revoke("L1")
    assert repo.verify() == [("f_pos", "suspect")]


def test_a_statement_is_proved_anew_as_it_was_written(lean, repo):
    repo.add(
        "theorem h (a : Int) : a + -a = 0 := by omega\n"
        "namespace N\ntheorem z : (5:Int) / 2 = 2 := by have := h 1; decide\nend N"
    )
    repo.revoke("h")
    assert repo.verify() == [("N.z", "proved")]
    assert "theorem z : (5:Int) / 2 = 2 := by" in repo.records()[1].source
