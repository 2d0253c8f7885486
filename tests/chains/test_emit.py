import json

ROWS = [
    {"id": "plain", "text": "(x + y)^2 = x^2 + 2xy + y^2 = (y + x)^2"},
    {"id": "-/\n#eval 1", "text": "(x - 0.5)^2 = x^2 - x"},
    {"id": "keywords", "text": "fun*(at + Rat) = at*fun + Rat*fun + 0*Nat*λ"},
    {"id": "conditional", "text": "1/x - 1/(x + 1) = 1/(x^2 + x)"},
    {"id": "undefined", "text": "1/(x - x) = 0"},
    {"id": "wrong fraction", "text": "1/a + 1/b = 2/(a + b)"},
    {"id": "calls", "text": "sin(x + pi) + f(x, y) = f(x, y) + sin(pi + x)"},
    {"id": "squares", "text": "a^3 + b^3 >= a*b*(a + b)", "hyps": ["a > 0", "b > 0"]},
    {"id": "cofactors", "text": "2x + 1 = 7 => x = 3"},
    {"id": "sparse", "text": "(a+b+c+d+u+v+w+x+y+z)^2 = (z+y+x+w+v+u+d+c+b+a)^2"},
]
ABOUT_REALS = {
    "x^2 > 1 => x < -1 or x > 1": "proved",
    "sqrt(3 + 2*sqrt(2)) = 1 + sqrt(2)": "proved",
    "sqrt(x)^2 = x": "conditional",
    "x^2 = 2 => x = sqrt(2)": "refuted",
    "sqrt(x) = -1 => x = 1": "vacuous",
    "ln(0) = 1": "undefined",
    "max(a, b) + floor(7/2) >= a + |-3|": "proved",
    "gcd(12, 18) + binom(5, 2) + 3! = 22": "proved",
    "n^3 ≡ n (mod 6)": "proved",
    "sum(2k - 1, k, 1, n) = n^2": "proved",
    "log_2(32)*2^x = 5*2^x": "proved",
    "sin(2x) = 2 sin(x) cos(x)": "proved",
    "cos(60°) = 1/2": "proved",
    "e < pi": "proved",
    "(1 + i)^2 = 2i": "proved",
    "z^2 = -1 => z = i": "refuted",
    "sqrt(2) ≈ 1.414": "proved",
    "d/dx(1/x) = -1/x^2": "conditional",
    "f(sqrt(4)) = f(2)": "proved",
}
BY_HAND = """import Chains
example (a b : Int) : (a + b)^2 = a^2 + 2*a*b + b^2 := by resimind
example {R : Type} [Lean.Grind.CommRing R] (a b : R) : (a + b)*(a - b) = a^2 - b^2 := by resimind
example (x : Rat) (h : x ≠ 0) : x / x = 1 := by resimind
example (x : Rat) : x / x = x / x + 0 * x ∨ x / x = 1 := by
  fail_if_success (right; resimind)
  left; grind
#print axioms chain1_link1_proved
"""


def test_stock_lake_rechecks_what_is_emitted(run, lake, tmp_path):
    folder = tmp_path / "out"
    rows = "\n".join(map(json.dumps, [*ROWS, *({"text": text} for text in ABOUT_REALS)]))
    results = run("check", "-", "--json", "--emit", folder, input=rows).rows
    assert not {"unknown", "invalid"} & {row["status"] for row in results}
    assert [row["status"] for row in results[len(ROWS) :]] == list(ABOUT_REALS.values())
    module = folder / "Chains" / "Part1.lean"
    assert module.read_text().count("\ntheorem ") == 14 + len(ABOUT_REALS)
    built = lake(folder, "build")
    assert built.returncode == 0, built.stdout
    assert "sorry" not in built.stdout

    (folder / "ByHand.lean").write_text(BY_HAND)
    by_hand = lake(folder, "env", "lean", "ByHand.lean")
    assert by_hand.returncode == 0, by_hand.stdout
    assert by_hand.stdout.endswith("[propext, Classical.choice, Quot.sound]\n")

    module.write_text(module.read_text().replace("(2 : Rat) * x * y", "(3 : Rat) * x * y"))
    assert "the kernel did not accept" in lake(folder, "build").stdout


def test_a_folder_with_other_files_is_left_alone(run, tmp_path):
    (tmp_path / "lakefile.toml").write_text("mine")
    assert run("check", "-e", "1 = 1", "--emit", tmp_path).returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
