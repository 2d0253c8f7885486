"""Whole answers through the session: rows, documents, row workers, the library and `emit`."""

import asyncio
import json

from resimind_lean import AsyncSession, Session, SolutionResult, check_solution
from resimind_lean.chains import dispatch
from resimind_lean.chains.entries import entries
from resimind_lean.chains.pending import unanswered
from resimind_lean.lean.scheduler import Role
from resimind_lean.project.chain_files import in_chains
from resimind_lean.reading.files import read_file
from resimind_lean.reading.rows import Row

STEPS = ["We must solve $6z - 4 = 20$.", "Note that $20 + 4 = 24$.", r"And $6 \cdot 4 = 26$."]


def test_every_door_of_the_python_api_takes_an_answer(lean):
    async def awaited():
        async with AsyncSession() as session:
            return await session.check_solution(STEPS)

    chain, among_chains = lean.check_many(["1 = 1", {"solution": STEPS}])
    results = [
        among_chains,
        lean.check({"solution": STEPS}),
        lean.check_solution("\n\n".join(STEPS), "Find $z$."),
        check_solution(STEPS),
        asyncio.run(awaited()),
    ]
    assert chain.status == "proved"
    assert {(type(each), each.first_error_step) for each in results} == {(SolutionResult, 3)}
    assert lean.check_solution([3]).status == "invalid"


def test_a_document_is_reported_formula_by_formula(lean, tmp_path):
    path, skipped = tmp_path / "a.md", []
    path.write_text("\n\n".join(STEPS))
    results = list(lean.check_file(path, on_skip=skipped.append))
    assert [(each.id, each.status) for each in results] == [
        (f"{path}:3:12", "proved"),
        (f"{path}:5:6", "refuted"),
    ]
    assert [each.skipped.partition(": ")[0] for each in skipped] == ["6z - 4 = 20"]


def test_a_document_that_was_not_checked_does_not_pass(lean, tmp_path):
    path = tmp_path / "a.md"
    path.write_text(STEPS[1], encoding="utf-16")
    assert [each.status for each in lean.check_file(path)] == ["invalid"]
    (entry,) = entries(unanswered(next(read_file(path)), "it timed out"))
    assert (entry.status, entry.residual.reason) == ("unknown", "it timed out")
    result = unanswered(Row({"solution": STEPS}), "it timed out")
    assert (type(result), result.status) == (SolutionResult, "unknown")


def test_answers_spread_over_row_workers(lean, monkeypatch):
    monkeypatch.setattr(dispatch, "_SECONDS_TO_START", 0.001)
    monkeypatch.setattr(dispatch, "_LARGEST_BATCH", 8)
    rows = [{"id": n, "solution": [*STEPS[:2], f"${n} + 1 = 8$"]} for n in range(60)]
    with Session(jobs=2) as session:
        results = list(session.check_many(rows))
        assert len(session.scheduler[Role.ROWS].workers) == 2
    assert [each.id for each in results if each] == [7]
    assert results[-1].steps[1:] == tuple(rows[-1]["solution"])


def test_only_claims_are_stored_and_emitted(lean, tmp_path):
    session = Session(library=tmp_path / "library")
    with session:
        rows = [Row({"solution": STEPS})]
        list(session.check_rows(rows, store=False))
        assert session.library.view().seq == 0
        (result,) = session.check_rows(rows, emit=tmp_path / "out")
        stored = [[session.library.get(i).status for i in f.records] for f in result.formulas]
    assert stored == [[], ["proved"], ["refuted"]]
    source = "".join(path.read_text() for path in (tmp_path / "out").rglob("*.lean"))
    assert "chain1_formula2_link1_proved" in source
    assert "chain1_formula3_link1_refuted" in source
    assert "formula1" not in source


def test_an_audit_names_the_line_of_a_wrong_formula(lean, tmp_path):
    (tmp_path / "a.md").write_text("\n\n".join(STEPS))
    (tmp_path / "b.jsonl").write_text("\n" + json.dumps({"solution": STEPS}))
    findings = in_chains(lean.pool, tmp_path, ["*"])
    assert [(each.file, each.line) for each in findings] == [("a.md", 5), ("b.jsonl", 2)]
