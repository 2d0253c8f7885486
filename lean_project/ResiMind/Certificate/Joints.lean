import ResiMind.Certificate.Proof
import ResiMind.Reals.Functions
/-! # What a derivation needs besides the laws: replacing equals, and citing algebra -/
namespace ResiMind

/-- A function type without a binder. A chain of binders could not share its tails, since a bound
type has another index under each. -/
abbrev Arrow (α β : Type) : Type := α → β

theorem Arrow.congr {α β : Type} (f g : Arrow α β) (same : f = g) (a b : α) (h : a = b) :
    f a = g b :=
  same ▸ h ▸ rfl

/-- `RArray.get` as an `abbrev`, so that the kernel looks an atom up before it unfolds one. -/
noncomputable abbrev atomAt {α : Type} (atoms : Lean.RArray α) (i : Nat) : α :=
  Lean.RArray.rec (fun a => a) (fun pivot _ _ low high => (Nat.ble pivot i).rec low high) atoms

theorem Refuted.sound_reals {α : Type} [Reals α] (atoms : Lean.RArray α) (hypotheses : List Claim)
    (goal : Claim) (h : Refuted (start hypotheses goal [])) :
    Claim.Follows (atomAt atoms) hypotheses goal :=
  sound _ hypotheses goal h

end ResiMind
