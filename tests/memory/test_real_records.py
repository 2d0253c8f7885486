"""The library keeps verdicts about the real numbers, and does not take them for ones about `Rat`."""

import pytest
from oracle import claim

from resimind_lean import Budget, Library

PROVED = [
    "sqrt(8) = 2*sqrt(2)",
    "sqrt(x)^2 = x",
    "x < 1 or x > 0",
    "n^3 ≡ n (mod 6)",
    "sum(2*k - 1, k, 1, n) = n^2",
    "log_2(32) = 5",
    "sin(x)^2 + cos(x)^2 = 1",
    "(1 + i)^2 = 2*i",
    "pi ≈ 3.14",
    "diff(x^3, x) = 3*x^2",
]


@pytest.fixture
def session(lean, tmp_path):
    with Library(tmp_path / "library") as library:
        yield lean.with_library(library)


def test_records_are_stored_and_found(session):
    library = session.library
    results = list(session.check_many(PROVED))
    stored = [library.get(result.records[0]) for result in results]
    assert [(x.statement, x.status) for x in stored] == [(text, "proved") for text in PROVED]
    assert [stored[n].hyps for n in (1, 3)] == [("x >= 0",), ("n ∈ ℤ",)]
    assert session.check("sqrt(t)^2 = t").records == results[1].records
    assert {x.statement for x in library.search("sqrt").items} == set(PROVED[:2])

    offered = session.memory.premises
    assert [x.id for x in offered("sqrt(t)^2 + 1 = t + 1", ["t >= 0"]).items] == [stored[1].id]
    assert not offered("sqrt(t)^2 + 1 = t + 1", ["t < 0"]).items


def test_records_are_checked_again_and_their_export_builds(session, run, lake, tmp_path):
    list(session.check_many([*PROVED, "sqrt(x^2) = x", "x^2 = 2 => x = 1"]))
    where = ["--library", session.library.folder]
    rechecked = run("memory", "verify", "--all", "--json", *where)
    assert [row["status"] for row in rechecked.rows] == ["proved"] * len(PROVED) + ["refuted"] * 2

    assert run("memory", "export", tmp_path / "out", *where).returncode == 0
    source = "".join(path.read_text() for path in (tmp_path / "out" / "Library").glob("*.lean"))
    assert source.count("\ntheorem ") == len(PROVED)
    built = lake(tmp_path / "out", "build")
    assert built.returncode == 0, built.stdout


def test_a_record_whose_claim_was_altered_does_not_pass_again(session):
    library = session.library
    true = library.get(session.check("sqrt(4) = 2").records[0])
    altered = {"key": "k", "statement": "sqrt(4) = 3", "claims": (claim("sqrt(4) = 3"),)}
    library._admit([true.model_copy(update=altered)])
    assert [x.status for x in session.memory.verify(everything=True)] == ["proved", "suspect"]


def test_an_irrational_counterexample_refutes_no_goal_about_the_rationals(session):
    result = session.check("x = 1", hyps=["x^2 = 2"])
    assert session.library.get(result.records[0]).counterexample == {"x": "sqrt(2)"}
    proof = session.prove("∀ x : Rat, x^2 = 2 → x = 1", budget=Budget(attempts=2))
    assert (proof.status, proof.counterexample) == ("unknown", None)
