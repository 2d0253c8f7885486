import ResiMind.Reals.Functions
/-!
# Laws of logic

The connectives, equality and the comparison of two numbers.
-/
namespace ResiMind.Law
-- Every law takes the type and its instance, so that all are applied alike.
variable {α : Type} [inst : Reals α]
set_option linter.unusedSectionVars false
include inst

theorem both (P Q : Prop) : P → Q → P ∧ Q := And.intro
theorem left (P Q : Prop) : P ∧ Q → P := And.left
theorem right (P Q : Prop) : P ∧ Q → Q := And.right
theorem or_left (P Q : Prop) : P → P ∨ Q := Or.inl
theorem or_right (P Q : Prop) : Q → P ∨ Q := Or.inr
theorem cases (P Q R : Prop) : P ∨ Q → (P → R) → (Q → R) → R := Or.elim
theorem excluded_and (P P' Q Q' : Prop) : P ∨ P' → Q ∨ Q' → (P ∧ Q) ∨ (P' ∨ Q')
  | .inl p, .inl q => .inl ⟨p, q⟩
  | .inr p, _ => .inr (.inl p)
  | _, .inr q => .inr (.inr q)
theorem excluded_or (P P' Q Q' : Prop) : P ∨ P' → Q ∨ Q' → (P ∨ Q) ∨ (P' ∧ Q')
  | .inr p, .inr q => .inr ⟨p, q⟩
  | .inl p, _ => .inl (.inl p)
  | _, .inl q => .inl (.inr q)
theorem forwards (P Q : Prop) : P = Q → P → Q := Eq.mp
theorem backwards (P Q : Prop) : P = Q → Q → P := Eq.mpr
theorem absurd (P : Prop) : (0 : α) = 1 → P := fun h => (Lean.Grind.Field.zero_ne_one h).elim
theorem eq_or_ne (a b : α) : a = b ∨ a ≠ b := Classical.em _
theorem ne_or_eq (a b : α) : a ≠ b ∨ a = b := (Classical.em _).symm
theorem lt_or_ge (a b : α) : a < b ∨ b ≤ a := by grind
theorem le_or_gt (a b : α) : a ≤ b ∨ b < a := (lt_or_ge b a).symm
theorem not_ne (a b : α) : a = b → a ≠ b → (0 : α) = 1 := fun h n => (n h).elim
theorem not_lt (a b : α) : a ≤ b → b < a → (0 : α) = 1 := by grind
theorem trichotomy (a : α) : 0 < a ∨ a < 0 ∨ a = 0 := by grind
theorem eq_of_sub (a b : α) : a - b = 0 → a = b := by grind
theorem refl (a : α) : a = a := rfl
theorem symm (a b : α) : a = b → b = a := Eq.symm
theorem trans (a b c : α) : a = b → b = c → a = c := Eq.trans

end ResiMind.Law
