import ResiMind.Tactic.Statement
import ResiMind.Tactic.Quote
/-!
# Proofs from the lemmas of `Trace` and `Residue`

The two families have the same names and the same order of arguments. They differ in their leading
arguments, and in that `Trace` carries two sizes beside the value.
-/
namespace ResiMind.Unroll
open Lean

/-- One lemma's conclusion, and its proof. -/
structure Step where
  scale : Nat
  term : Expr
  sizes : Array Expr
  value : Expr
  proof : Expr
  /-- A negative value is stored as long as the modulus, so products of such need reducing. -/
  long : Bool := false
  deriving Inhabited

structure Family where
  (num reduce neg add sub mul pow div rescale finish modulus : Expr)
  sizes : Nat
  /-- The step for a variable, or for a power of it. -/
  var : Nat → Option Nat → Step
  deriving Inhabited

def Family.of (family : Name) (leading : Array Expr) (modulus : Expr) (sizes : Nat)
    (var : Nat → Option Nat → Step) : Family :=
  let rule (name : String) := mkAppN (mkConst (.str family name)) leading
  { num := rule "num", reduce := rule "reduce", neg := rule "neg", add := rule "add",
    sub := rule "sub", mul := rule "mul", pow := rule "pow", div := rule "div",
    rescale := rule "rescale", finish := rule "finish", modulus, sizes, var }

private def Step.feed (step : Step) (rule : Expr) : Expr :=
  mkApp2 (mkAppN (.app rule step.term) step.sizes) step.value step.proof

private def natAdd := mkApp2 (mkConst ``Nat.add)
private def natMul := mkApp2 (mkConst ``Nat.mul)
private def natPow := mkApp2 (mkConst ``Nat.pow)
private def natMod := mkApp2 (mkConst ``Nat.mod)

/-- The arguments `a b result` and the proof by computation that they are so related. -/
private def scales (rule : Expr) (a b result : Nat) : Expr :=
  mkApp4 rule (mkRawNatLit a) (mkRawNatLit b) (mkRawNatLit result) (computes result)

namespace Family
variable (f : Family)

private def negate (value : Expr) : Expr :=
  mkApp2 (mkConst ``Nat.sub) f.modulus (natMod value f.modulus)

private def scaleTo (scale : Nat) (a : Step) : Step :=
  if a.scale == scale then a else
  let factor := mkRawNatLit (scale / a.scale)
  { a with
    scale, sizes := a.sizes.map (natMul · factor), value := natMul a.value factor
    proof := a.feed (.app (scales f.rescale a.scale (scale / a.scale) scale) reflBoolTrue) }

private def sum (subtract : Bool) (a b : Step) : Step :=
  let scale := Nat.lcm a.scale b.scale
  let (a, b) := (f.scaleTo scale a, f.scaleTo scale b)
  let term := mkApp2 (if subtract then OverRat.sub else OverRat.add) a.term b.term
  -- The kernel would find each prefix of a long sum of numbers in its cache of the statement, by a
  -- comparison as long as the prefix. One inert mark makes all longer prefixes miss at once.
  let mark := !term.hasLooseBVars && a.term.approxDepth < 200 && term.approxDepth ≥ 200
  { scale, long := subtract || a.long || b.long, term := if mark then .mdata {} term else term
    sizes := a.sizes.zipWith natAdd b.sizes
    value := natAdd a.value (if subtract then f.negate b.value else b.value)
    proof := a.feed (b.feed (.app (if subtract then f.sub else f.add) (mkRawNatLit scale))) }

private def product (a b : Step) : Step :=
  let scale := a.scale * b.scale
  let step : Step :=
    { scale, long := a.long || b.long, term := mkApp2 OverRat.mul a.term b.term
      sizes := a.sizes.zipWith natMul b.sizes, value := natMul a.value b.value
      proof := a.feed (b.feed (scales f.mul a.scale b.scale scale)) }
  if a.long && b.long then
    { step with
      value := natMod step.value f.modulus, proof := step.feed (.app f.reduce (mkRawNatLit scale)) }
  else step

def step : Term → Step
  | .num n =>
    let value := mkRawNatLit n
    { scale := 1, term := OverRat.num n, sizes := .replicate f.sizes value, value
      proof := .app f.num value }
  | .var i => f.var i none
  | .pow (.var i) k => f.var i k
  | .neg a =>
    let a := step a
    { a with
      long := true, term := .app OverRat.neg a.term, value := f.negate a.value
      proof := a.feed (.app f.neg (mkRawNatLit a.scale)) }
  | .add a b => f.sum false (step a) (step b)
  | .sub a b => f.sum true (step a) (step b)
  | .mul a b => f.product (step a) (step b)
  | .div a b =>
    let a := step a
    let n := if let .num n := b then n else 0
    { a with
      scale := a.scale * n, term := mkApp2 OverRat.div a.term (OverRat.num n)
      proof := a.feed (.app (scales f.div a.scale n (a.scale * n)) reflBoolTrue) }
  | .pow a k =>
    let a := step a
    { a with
      scale := a.scale ^ k, term := mkApp2 OverRat.pow a.term (mkNatLit k)
      sizes := a.sizes.map (natPow · (mkRawNatLit k))
      value := mkApp3 (mkConst ``Modular.pow) f.modulus a.value (mkRawNatLit k)
      proof := a.feed (scales f.pow a.scale k (a.scale ^ k)) }

/-- The proof of `finish` for the two sides, and their common denominator. -/
private def conclude (lhs rhs : Term) : Expr × Nat :=
  let (lhs, rhs) := (f.step lhs, f.step rhs)
  let difference := f.sum true lhs rhs
  let rule := mkApp2 f.finish (mkRawNatLit difference.scale) lhs.term
  (.app ({ difference with term := rhs.term }.feed rule) eagerReflBoolTrue, difference.scale)

end Family

/-- A proof that the sides are equal, if `bounds` are right. -/
def equal (atoms : Array Expr) (bounds : Bounds) (lhs rhs : Term) : Expr :=
  let leading := #[quoteAtoms OverRat.type (OverRat.num 0) atoms, bounds.quote]
  let bounds := leading[1]!
  let var (i : Nat) (exponent : Option Nat) : Step :=
    let (atom, i) := (atoms[i]!, mkRawNatLit i)
    let found := mkApp2 (mkConst ``Eq.refl [1]) OverRat.type atom
    let weight := mkApp2 (mkConst ``Bounds.weigh) bounds i
    let point := mkApp2 (mkConst ``Dense.point) bounds i
    match exponent with
    | none =>
      { scale := 1, term := atom, sizes := #[mkRawNatLit 1, weight], value := point
        proof := mkApp3 (mkAppN (mkConst ``Trace.var) leading) i atom found }
    | some k =>
      { scale := 1, term := mkApp2 OverRat.pow atom (mkNatLit k)
        sizes := #[mkRawNatLit 1, natPow weight (mkRawNatLit k)], value := natPow point (mkRawNatLit k)
        proof := mkApp4 (mkAppN (mkConst ``Trace.varPow) leading) i atom found (mkRawNatLit k) }
  ((Family.of ``Trace leading (.app (mkConst ``Dense.modulus) bounds) 2 var).conclude lhs rhs).1

/-- A proof that two terms without variables differ, unless the modulus happens to hide it. -/
def different? (lhs rhs : Term) : Option Expr := do
  guard (lhs.dividesByNumerals && rhs.dividesByNumerals)
  let prime := 2 ^ 61 - 1
  let family := Family.of ``Residue #[mkRawNatLit prime] (mkRawNatLit prime) 0 default
  let (proof, scale) := family.conclude lhs rhs
  let difference : Rat := (Term.sub lhs rhs).denote fun _ => 0
  guard ((difference * scale).num % prime != 0)
  return proof

end ResiMind.Unroll
