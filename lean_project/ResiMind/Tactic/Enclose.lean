import ResiMind.Tactic.Formula
import ResiMind.Tactic.Value
/-!
# Proofs of comparisons between closed terms

Untrusted. Each call but `pi` comes with a hint and a scale, which is the working precision. For
`exp`, `sin` and `cos` the hint is how often to halve the argument, and for `ln`, `root` and
`arctan` it is the value times the scale.
-/
namespace ResiMind.Enclose
open Lean OverReals Ball

private def hint : StateT (List Json) (Except String) (Int × Nat) := do
  let .arr #[.str hint, .str scale] :: rest ← get | throw "a call lacks its hint and scale"
  set rest
  let size : Int ← Decode.natural (hint.dropPrefix "-").toString
  return (if hint.startsWith "-" then -size else size, ← Decode.natural scale)

/-- More steps than any precision calls for. -/
private def stepLimit : Nat := 2 ^ 20

private def call (o : Operations) (name : String) (degree : Option Nat) (a : Value) (hint : Int)
    (scale : Nat) : Except String Value := do
  let apply (function lemma ball : Name) (numbers : Array Nat) :=
    let head := mkApp2 (mkConst function) o.type o.reals
    a.through o lemma ball (.app (degree.elim head (.app head <| o.num ·)) a.term) numbers
  let (pos, neg) := (hint.toNat, (-hint).toNat)
  let halvings := if pos ≤ stepLimit then pure pos else throw s!"too many halvings for {name}"
  let magnitude := hint.natAbs / scale + 1
  match name, degree with
  | "abs", _ => return a.abs o
  | "exp", _ => return apply ``Reals.exp ``Has.exp ``Ball.exp #[← halvings, scale]
  -- A third in place of each half leaves the same error, though each step may multiply it by 9.
  | "sin", _ =>
    let k := (← halvings) + 2
    return apply ``Reals.sin ``Has.sin ``Ball.sin #[k, scale <<< (2 * k)]
  | "cos", _ =>
    let k := (← halvings) + 2
    return apply ``Reals.cos ``Has.cos ``Ball.cos #[k, scale <<< (2 * k)]
  | "ln", _ =>
    if magnitude > stepLimit then throw "the hint for ln is too large"
    let k := scale.log2 / 6 + 4 * (magnitude.log2 + 1) / 3 + 1
    let finer := scale <<< (k + if hint > 0 then 2 * magnitude else 0)
    return apply ``Reals.ln ``Has.ln ``Ball.ln #[pos, neg, scale, k, finer]
  | "arctan", _ =>
    let k := scale.log2 / 5 + 2
    return apply ``Reals.arctan ``Has.arctan ``Ball.arctan #[pos, neg, scale, k, scale <<< (3 * k)]
  | "root", some k =>
    Value.checkPower (max pos scale) k
    return apply ``Reals.root ``Has.root ``Ball.root #[k, pos, scale]
  | _, _ => throw s!"{name} cannot be bounded"

private def value (o : Operations) (tokens : Array String) :
    StateT (List Json) (Except String) Value := do
  let mut stack : List Value := []
  for token in tokens do
    stack ← match token.front, stack with
      | '+', b :: a :: below => pure (a.sum o false b :: below)
      | '-', b :: a :: below => pure (a.sum o true b :: below)
      | '*', b :: a :: below => pure (a.mul o b :: below)
      | '/', b :: a :: below => pure ((← a.div o b) :: below)
      | '~', a :: below => pure (a.neg o :: below)
      | '^', a :: below => pure ((← a.pow o (← Decode.natural (token.drop 1).toString)) :: below)
      | '@', _ => match token.splitOn ":", stack with
        | ["@0", "pi"], below => pure (.pi o :: below)
        | ["@1", name], a :: below => do
          let (hint, scale) ← hint
          pure ((← call o name none a hint scale) :: below)
        | ["@2", "root"], a :: degree :: below => do
          let (hint, scale) ← hint
          let .natural _ k := degree.form | throw "the degree of a root is a numeral"
          pure ((← call o "root" k a hint scale) :: below)
        | _, _ => throw s!"{token} cannot be bounded"
      | _, below => pure (.num o (← Decode.natural token) :: below)
  let [result] := stack | throw "the tokens do not make one term"
  return result

def compare (o : Operations) (relation : String) (lhs rhs : Array String) (hints : List Json) :
    Except String Expr := do
  let prove (o : Operations) := do
    let ((a, b), []) ← (do return (← value o lhs, ← value o rhs) : StateT ..).run hints
      | throw "there are more hints than calls"
    a.compare o relation b
  if lhs.size + rhs.size < 200 then return ← prove o
  -- If the kernel has met a long sum before, it finds each prefix in its cache, by a comparison as
  -- long as the prefix. Under binders of its own the sum is new.
  let body ← prove (.of (.bvar 1) (.bvar 0))
  let general :=
    .lam `α (mkSort 1) (.lam `r (.app (mkConst ``Reals) (.bvar 0)) body .default) .default
  return mkApp2 general o.type o.reals

end ResiMind.Enclose
