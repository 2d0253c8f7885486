"""A library made by a release must open, whole, in every later one. Never remake these fixtures."""

import shutil
from pathlib import Path

from resimind_lean import Session


def test_a_library_of_0_1_0_opens_whole(tmp_path):
    folder = shutil.copytree(
        Path(__file__).parents[1] / "libraries" / "0.1.0", tmp_path / "library"
    )
    with Session(library=folder) as lean:
        library = lean.library
        assert not library.view().damage()
        assert [lemma.status for lemma in library.records().items] == [
            *["proved"] * 3, "revoked", "suspect", "proved", "proved", "refuted", "proved", "dead_end", "candidate"
        ]  # fmt: skip
        assert [lemma.name for lemma in library.support("twice_even")] == ["twice", "twice_eq"]
        assert library.get("swapped", as_of=5).status == "proved"
        assert lean.expand("(3t + 1)^2", by="rules").rules == ("rule_9",)
        assert {lemma.status for lemma in lean.memory.verify(everything=True)} == {
            "proved",
            "refuted",
        }
