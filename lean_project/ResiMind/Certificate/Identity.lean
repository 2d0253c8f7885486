import ResiMind.Certificate.Dense
import ResiMind.Certificate.Sparse
/-! # Polynomial identities, by either checker, in any commutative ring -/
namespace ResiMind
open Lean.Grind

inductive Method where
  | dense (bounds : Bounds)
  | sparse (bounds : Bounds)
  deriving Inhabited

noncomputable def Method.check (method : Method) (t : Term) : Bool :=
  Method.rec (fun b => Dense.check b t) (fun b => Sparse.check b t) method

theorem Method.sound {α : Type} [CommRing α] (x : Nat → α) {method : Method} {t : Term}
    (h : method.check t = true) : t.inRing x = 0 := by
  cases method
  · exact Dense.sound x h
  · exact Sparse.sound x h

theorem Method.equal {α : Type} [CommRing α] (x : Nat → α) (lhs rhs : Term) (method : Method)
    (h : method.check (.sub lhs rhs) = true) : lhs.inRing x = rhs.inRing x := by
  have : lhs.inRing x - rhs.inRing x = 0 := Method.sound x h
  grind

end ResiMind
