"""The library under real git. Most records are made directly, so that no Lean is needed."""

import os
import random
import shutil
import subprocess
from itertools import count
from pathlib import Path

import pytest

from resimind_lean import Lemma, Library, Session
from resimind_lean.memory.loading import Support

LIBRARIES = Path(__file__).parents[1] / "libraries"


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


@pytest.mark.parametrize("direction", [["merge side"], ["switch side", "merge main"]])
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


def test_a_name_means_the_same_whichever_side_got_the_suffix(repo):
    repo.diverge(lambda: repo.admit("foo", statement="A"), lambda: repo.admit("foo", statement="B"))
    ours = repo.git("rev-parse", "main")
    repo.git("merge", "side")
    repo.admit("both", *(x.name for x in repo.records()))
    repo.commit()
    repo.git("switch", "side")
    repo.git("merge", ours)
    repo.git("cherry-pick", "main")
    named = {x.statement: x for x in repo.records()}
    assert named["B"].name == "foo" != named["A"].name
    assert named["both"].parents == (named["A"].id, named["B"].id)
    assert named["both"].source == f"theorem both := {named['A'].name} foo"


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
    assert (base.name, same.name, a.name, b.name[:4]) == ("base", "same", "foo", "foo_")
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


def test_namesakes_and_repeats_all_check_after_a_merge(lean, repo):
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
    assert len(named) == 13
    assert named["use2"].statement == "2 = Nat.scale 1"
    scale = next(name for name in named if name.startswith("Nat.scale_"))
    assert named["use3"].statement == f"3 = {scale} 1"
    log = repo.log.read_bytes()
    with Session(library=repo.folder, jobs=1) as session:
        assert [x.status for x in session.memory.verify(everything=True)] == ["proved"] * 13
        everything = Support(session.library.view(), named.values())
        assert not everything.run(session.repl, "example := And.intro use2 use3").errors
    assert repo.log.read_bytes() == log
