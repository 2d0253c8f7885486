import pytest

from resimind_lean import Session
from resimind_lean.errors import InputError
from resimind_lean.lean.outline import is_lean, spellings
from resimind_lean.lean.scheduler import Role

FILE = """/- import Hidden -/ module
public meta import Init.Core import all /- why -/ Init.Data.Nat.Basic -- import Too
@[expose] public section
namespace A.B
open Nat List
local notation "⟪" x "⟫" => x + x
/-- Not a `theorem`, and no sorry (yet. -/
@[simp] protected theorem «a b».{u} {α : Type u} (a b : Nat) (h : a = b := by rfl) :
    let c := ⟪a⟫; c = ⟪b⟫ := by
  open Nat in
  sorry
def text := "theorem t : sorry" ++ s!"\\{{1}}" ++ toString '"'
def f : Nat → Nat
  | 0 => 1
  | _ => sorry
instance (priority := low) named : Inhabited Nat where default := 1
end A.B
"""


@pytest.fixture(scope="module")
def outline(lean):
    return lean.repl.outline


def test_the_header(outline):
    found = outline(FILE)
    assert found.header == [
        "module",
        "public meta import Init.Core",
        "import all Init.Data.Nat.Basic",
    ]
    assert found.imports == ["import Init.Core", "import Init.Data.Nat.Basic"]
    assert found.body().split("\n")[1].strip() == "-- import Too"
    assert list(map(len, found.body().split("\n"))) == list(map(len, FILE.split("\n")))
    assert outline(found.with_imports(["X"])).header[:2] == ["module", "import X"]
    with pytest.raises(InputError, match="without `module`"):
        outline("public import Init").body()


@pytest.mark.parametrize("elaborated", [False, True])
def test_commands_are_the_same_with_and_without_their_notation(lean, outline, elaborated):
    found = lean.run(outline(FILE).body()).outline() if elaborated else outline(FILE)
    parts = found.found.parts
    assert [(p.keyword, p.name and p.name.text, p.modifiers) for p in parts] == [
        ("section", None, ("@[", "public")),
        ("namespace", "A.B", ()),
        ("open", None, ()),
        ("notation", None, ("local",)),
        ("theorem", "«a b»", ("/--", "@[", "protected")),
        ("def", "text", ()),
        ("def", "f", ()),
        ("instance", "named", ()),
        ("end", "A.B", ()),
    ]
    values = [(p.value.start.line, found.text(p.value)) for p in parts if p.value]
    assert values == [(9, ":= by"), (12, ":="), (14, "|"), (16, "where")]
    assert [binder.names for binder in parts[4].binders] == [("α",), ("a", "b"), ("h",)]
    assert [hole.start.line for hole in found.found.holes] == [11, 15]
    assert {"List.toString", "A.B.f"} <= spellings(parts)
    assert "yet" not in spellings(parts)


@pytest.mark.parametrize(
    ("statement", "source"),
    [
        ("1 = 1 -- note", "theorem goal : 1 = 1 := by\n  sorry -- note"),
        ("import A\n∀ n, n", "import A\ntheorem goal : ∀ n, n := by\n  sorry"),
        ("theorem t : p :=", "theorem t : p := by\n  sorry"),
        ("theorem t : p := by -- sorry", "theorem t : p := by\n  sorry -- sorry"),
        ("lemma t : let x := 1; |x| = 1", "lemma t : let x := 1; |x| = 1 := by\n  sorry"),
        *(
            (head, f"{head} := by\n  sorry")
            for head in (
                "theorem t : Id.run do let mut x := 1; x := x + 1; return x = 2",
                "theorem t : Id.run do\n  let mut x := 1\n  x := x + 1\n  return x = 2",
            )
        ),
        ("theorem t : y = Id.run do\n  let x := 1\n  x := by sorry",) * 2,
        ("section example : p end", f"section example : p := by\n{' ' * 10}sorry end"),
        ("example (h : p := by simp) : p", "example (h : p := by simp) : p := by\n  sorry"),
        ("theorem t : p := rfl", None),
        ("theorem t : p := by\nopen Nat in\nsorry", None),
        ("theorem t : ∀ n, p n | 0 => a | _ => b", None),
    ],
)
def test_a_missing_proof_becomes_a_sorry(outline, statement, source):
    assert outline(statement).with_sorry() == (source or statement)


@pytest.mark.parametrize(
    "text", ['"' + '\\"' * 200_000, "«" * 200_000, "(" * 100_000, "/- a", "\t"]
)
def test_text_that_is_not_lean_is_outlined_too(outline, text):
    assert not outline(text).theorems


def test_a_script_is_cut_into_its_tactics(lean):
    script = (
        "have h : (let x := 1; x) = 1 := by\n  rfl\ncases n with\n| zero => simp\nexact ⟨1,\n2⟩"
    )
    (found,) = lean.repl.outlines([script], tactics=True)
    assert [part.keyword for part in found.found.parts] == ["have", "cases", "exact"]
    assert found.text(found.found.parts[0].value) == ":= by"


def test_an_outline_runs_nothing_and_imports_nothing(outline, tmp_path):
    source = f'import No.Such\n#eval IO.FS.writeFile "{tmp_path}/made" ""\ntheorem t : p := sorry'
    assert outline(source).declared == {"t"}
    assert not (tmp_path / "made").exists()


def test_a_remark_does_not_make_a_chain_lean(outline):
    assert not is_lean("(a + b)^2 = a^2 + 2ab + b^2  # for example: the binomial theorem", outline)
    assert is_lean("open Nat in theorem t : 1 = 1", outline)


def test_a_plain_chain_starts_no_worker_for_source():
    with Session(jobs=1, download=False) as lean:
        assert lean.prove("x + x = 2x")
        assert [role for role in Role if lean.scheduler[role].workers] == [Role.CERTIFICATES]
