import Std.Data.HashMap
import ResiMind.Certificate.Kronecker
/-!
# Choosing a checker and its bounds

Untrusted: a bad choice is slow or refused. Costs are microseconds of kernel time.
-/
namespace ResiMind

inductive Method where
  | dense (bounds : Bounds)
  | sparse (bounds : Bounds)
  deriving Inhabited

structure Shape where
  size : Nat
  degree : Nat := 0
  count : Nat := 0
  /-- Estimated monomials after collecting. -/
  monomials : Float := 1
  deriving Inhabited

namespace Shape

/-- How many monomials there are of at most this degree. -/
private def capacity (count degree : Nat) : Float :=
  (min count degree).fold (init := 1) fun i _ product =>
    product * (count + degree - i).toFloat / (i + 1).toFloat

private structure Survey where
  seen : Std.HashMap USize Shape := {}
  merges : Float := 0

private def charge (merges : Float) : StateM Survey Unit :=
  modify fun s => { s with merges := s.merges + merges }

private def make (size degree count : Nat) (monomials : Float) : Shape :=
  let small := monomials ≤ (max count degree).toFloat + 1
  { size, degree, count, monomials := if small then monomials else min monomials (capacity count degree) }

/-- Cleared fractions share subterms, so shapes are remembered by address. -/
private unsafe def survey (t : Term) : StateM Survey Shape := do
  if let some shape := (← get).seen[ptrAddrUnsafe t]? then return shape
  let shape ← match t with
    | .num n => pure { size := n }
    | .var i => pure { size := 1, degree := 1, count := i + 1 }
    | .div .. => pure { size := 0 }
    | .neg a => survey a
    | .add a b | .sub a b => do
      let a ← survey a; let b ← survey b
      charge (b.monomials * (2 + Float.log2 (1 + a.monomials / b.monomials)))
      pure (make (a.size + b.size) (max a.degree b.degree) (max a.count b.count) (a.monomials + b.monomials))
    | .mul a b => do
      let a ← survey a; let b ← survey b
      charge (a.monomials * b.monomials * (1 + Float.log2 b.monomials))
      pure (make (a.size * b.size) (a.degree + b.degree) (max a.count b.count) (a.monomials * b.monomials))
    | .pow a k => do
      let a ← survey a
      let shape := make (a.size ^ k) (a.degree * k) a.count (capacity (a.monomials - 1).toUInt32.toNat k)
      if a.monomials > 1 then charge (k.toFloat / 2 * shape.monomials * a.monomials)
      pure shape
  modify fun s => { s with seen := s.seen.insert (ptrAddrUnsafe t) shape }
  return shape

/-- The shape, the number of nodes, and the steps that the sparse checker would take. -/
unsafe def of (t : Term) : Shape × Float × Float :=
  let (shape, state) := Id.run ((survey t).run {})
  (shape, state.seen.size.toFloat, state.merges)

end Shape

/-- The kernel keeps every intermediate number until it has finished. -/
def denseMemoryLimit : Float := 1e9

/-- About a minute of the sparse checker's work, and several gigabytes. -/
def sparseStepLimit : Float := 5e6

def Method.plan (t : Term) : Except String Method := do
  let ({ size, degree, count, .. }, nodes, merges) := unsafe Shape.of t
  let digitBits := size.log2 + 1
  let base := 2 ^ digitBits
  let digits := Float.pow (degree + 1).toFloat count.toFloat
  let words := digits * digitBits.toFloat / 64
  let denseCost := nodes * (20 + 0.0002 * Float.pow words 1.4)
  let sparseCost := nodes * 80 + merges * 25
  if denseCost < sparseCost && nodes * words * 8 < denseMemoryLimit && digits < 1e7 then
    return .dense { count, radix := degree + 1, base, weight := base }
  -- The estimate ignores cancellation, so it is given some slack.
  if merges > 4 * sparseStepLimit then
    throw "the identity is too large: multiplying it out would take millions of steps"
  -- Keys may be generous, so the lightest weight will do. An odd radix keeps their hashes apart.
  return .sparse { count, radix := (degree + digitBits + 1) ||| 1, base := max 2 base, weight := 2 }

end ResiMind
