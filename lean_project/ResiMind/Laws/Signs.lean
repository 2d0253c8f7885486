import ResiMind.Reals.Functions
/-!
# Laws of signs

Absolute values and signs, after a few facts about ordered fields that core Lean lacks.
-/
namespace ResiMind
open Lean.Grind Reals
variable {α : Type} [Reals α]

namespace Lemma
theorem trichotomy (a b : α) : a < b ∨ a = b ∨ b < a := by grind
theorem ne_of_pos {a : α} (h : 0 < a) : a ≠ 0 := by grind
theorem div_pos {a b : α} (ha : 0 < a) (hb : 0 < b) : 0 < a / b := by
  rw [Field.div_eq_mul_inv]; exact OrderedRing.mul_pos ha (Field.IsOrdered.inv_pos_iff.mpr hb)
theorem one_div (a : α) : 1 / a = a⁻¹ := by rw [Field.div_eq_mul_inv, Semiring.one_mul]
theorem mul_ne_zero {a b : α} (ha : a ≠ 0) (hb : b ≠ 0) : a * b ≠ 0 :=
  fun h => (Field.of_mul_eq_zero h).elim ha hb
theorem pow_pos {a : α} (h : 0 < a) : ∀ k : Nat, 0 < a ^ k
  | 0 => by rw [Semiring.pow_zero]; exact OrderedRing.zero_lt_one
  | k + 1 => by rw [Semiring.pow_succ]; exact OrderedRing.mul_pos (pow_pos h k) h
theorem zero_npow : ∀ {k : Nat}, 0 < k → (0 : α) ^ k = 0
  | _ + 1, _ => by rw [Semiring.pow_succ, Semiring.mul_zero]
theorem npow_mul (a : α) (m : Nat) : ∀ n : Nat, a ^ (m * n) = (a ^ m) ^ n
  | 0 => by rw [Nat.mul_zero, Semiring.pow_zero, Semiring.pow_zero]
  | n + 1 => by rw [Nat.mul_succ, Semiring.pow_add, Semiring.pow_succ, npow_mul a m n]
theorem neg_npow_odd (a : α) {k : Nat} (h : k % 2 = 1) : (-a) ^ k = -a ^ k := by
  have square : (-a) ^ 2 = a ^ 2 := by grind
  rw [← Nat.div_add_mod k 2, h, Semiring.pow_succ, Semiring.pow_succ, npow_mul, npow_mul, square,
    Ring.mul_neg]
theorem ofNat_pos {k : Nat} (h : 0 < k) : (0 : α) < OfNat.ofNat k := by
  rw [Semiring.ofNat_eq_natCast k]; exact OrderedRing.pos_natCast_of_pos k h

theorem sgn_of_pos {a : α} (h : 0 < a) : sgn a = 1 := if_pos h
theorem sgn_of_neg {a : α} (h : a < 0) : sgn a = -1 := by unfold sgn; grind
theorem sgn_zero : sgn (0 : α) = 0 := by unfold sgn; grind
theorem sgn_neg (a : α) : sgn (-a) = -sgn a := by unfold sgn; grind
theorem abs_neg (a : α) : abs (-a) = abs a := by unfold abs; grind
theorem abs_pos {a : α} (h : a ≠ 0) : 0 < abs a := by unfold abs; grind
theorem abs_cases (a : α) : abs a = a ∨ abs a = -a := by unfold abs; split <;> simp
theorem sgn_cases (a : α) :
    (0 < a ∧ sgn a = 1) ∨ ((a < 0 ∧ sgn a = -1) ∨ (a = 0 ∧ sgn a = 0)) := by
  rcases trichotomy a 0 with h | rfl | h
  · exact .inr (.inl ⟨h, sgn_of_neg h⟩)
  · exact .inr (.inr ⟨rfl, sgn_zero⟩)
  · exact .inl ⟨h, sgn_of_pos h⟩
end Lemma

namespace Law
open Lemma
theorem abs_of_nonneg (a : α) : 0 ≤ a → abs a = a := fun h => if_pos h
theorem abs_of_nonpos (a : α) : a ≤ 0 → abs a = -a := by unfold abs; grind
theorem abs_nonneg (a : α) : 0 ≤ abs a := by unfold abs; grind
theorem abs_square (a : α) : abs a ^ 2 = a ^ 2 := by unfold abs; grind
theorem abs_mul (a b : α) : abs (a * b) = abs a * abs b := by
  rw [← abs_of_nonneg _ (OrderedRing.mul_nonneg (abs_nonneg a) (abs_nonneg b))]
  rcases abs_cases a with ha | ha <;> rcases abs_cases b with hb | hb <;>
    simp only [ha, hb, Ring.neg_mul, Ring.mul_neg, abs_neg]
theorem abs_div (a b : α) : abs (a / b) = abs a / abs b := by
  have inverse : abs b⁻¹ = (abs b)⁻¹ := by
    unfold abs; rw [Field.IsOrdered.inv_nonneg_iff]; split <;> simp only [Field.inv_neg]
  rw [Field.div_eq_mul_inv, Field.div_eq_mul_inv, abs_mul, inverse]
theorem abs_pow (a : α) (k : Nat) : abs (a ^ k) = abs a ^ k := by
  induction k with
  | zero => rw [Semiring.pow_zero, Semiring.pow_zero, abs_of_nonneg _ OrderedRing.zero_le_one]
  | succ k ih => rw [Semiring.pow_succ, Semiring.pow_succ, abs_mul, ih]
theorem le_of_squares (a b : α) : 0 ≤ b → a ^ 2 ≤ b ^ 2 → a ≤ b := fun hb h => by
  have := OrderedRing.mul_pos (a := a - b) (b := a + b)
  grind
theorem lt_of_squares (a b : α) : 0 ≤ b → a ^ 2 < b ^ 2 → a < b := fun hb h => by
  have := le_of_squares a b hb (Std.le_of_lt h)
  grind
theorem eq_of_squares (a b : α) : 0 ≤ a → 0 ≤ b → a ^ 2 = b ^ 2 → a = b := fun ha hb h =>
  Std.le_antisymm (le_of_squares a b hb (h ▸ Std.le_refl _))
    (le_of_squares b a ha (h ▸ Std.le_refl _))
theorem sgn_of_pos (a : α) : 0 < a → sgn a = 1 := Lemma.sgn_of_pos
theorem sgn_of_neg (a : α) : a < 0 → sgn a = -1 := Lemma.sgn_of_neg
theorem sgn_of_zero (a : α) : a = 0 → sgn a = 0 := fun h => by rw [h, sgn_zero]
end Law

end ResiMind
