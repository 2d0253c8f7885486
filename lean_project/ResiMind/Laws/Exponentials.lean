import ResiMind.Laws.Signs
/-!
# Laws of exponentials, logarithms and roots

`ln` is even, and nothing is known of `ln 0`.
-/
namespace ResiMind.Law
open Lean.Grind Reals Lemma
variable {α : Type} [Reals α]

theorem exp_add (a b : α) : exp (a + b) = exp a * exp b := Reals.exp_add a b
theorem add_one_le_exp (a : α) : a + 1 ≤ exp a := Reals.add_one_le_exp a
theorem exp_zero : exp (0 : α) = 1 := by
  have square := exp_add (0 : α) 0
  have nonzero : exp (0 : α) ≠ 0 := by have := add_one_le_exp (0 : α); clear square; grind
  rw [Semiring.add_zero] at square
  grind
private theorem exp_mul_exp_neg (a : α) : exp (-a) * exp a = 1 := by
  rw [← exp_add, Ring.neg_add_cancel, exp_zero]
theorem exp_neg (a : α) : exp (-a) = 1 / exp a := by
  rw [one_div]; exact Field.eq_inv_of_mul_eq_one (exp_mul_exp_neg a)
theorem exp_pos (a : α) : 0 < exp a := by
  have nonzero : exp (a / 2) ≠ 0 := by have := exp_mul_exp_neg (a / 2); grind
  rw [show a = a / 2 + a / 2 by grind, exp_add, ← Semiring.pow_two]
  exact OrderedRing.sq_pos nonzero
theorem exp_mul_le_one (a : α) : exp a * (1 - a) ≤ 1 := by
  have := OrderedRing.mul_le_mul_of_nonneg_left (Reals.add_one_le_exp (-a)) (Std.le_of_lt (exp_pos a))
  rwa [← Reals.exp_add, AddCommGroup.add_neg_cancel, exp_zero, Semiring.add_comm,
    ← Ring.sub_eq_add_neg] at this
theorem exp_times (k : Nat) (a : α) : exp ((OfNat.ofNat k : α) * a) = exp a ^ k := by
  induction k with
  | zero => rw [Semiring.pow_zero, Semiring.zero_mul, exp_zero]
  | succ k ih =>
    rw [Semiring.ofNat_succ, Semiring.right_distrib, exp_add, ih, Semiring.one_mul,
      Semiring.pow_succ]
theorem exp_lt (a b : α) : a < b → exp a < exp b := fun h => by
  have above : 1 < exp (b - a) := by have := add_one_le_exp (b - a); grind
  have := OrderedRing.mul_lt_mul_of_pos_right above (exp_pos a)
  rwa [← exp_add, Semiring.one_mul, AddCommGroup.sub_add_cancel] at this
theorem exp_le (a b : α) : a ≤ b → exp a ≤ exp b := by have := exp_lt a b; grind
theorem exp_ne (a b : α) : a ≠ b → exp a ≠ exp b := by
  have := exp_lt a b; have := exp_lt b a; grind
private theorem exp_inj {a b : α} (h : exp a = exp b) : a = b :=
  Classical.byContradiction fun ne => exp_ne a b ne h

theorem ln_neg (a : α) : ln (-a) = ln a := Reals.ln_neg a
theorem ln_abs (a : α) : ln (abs a) = ln a := by
  rcases abs_cases a with h | h <;> simp only [h, ln_neg]
theorem exp_ln (a : α) : a ≠ 0 → exp (ln a) = abs a := fun h => by
  rw [← ln_abs, Reals.exp_ln _ (abs_pos h)]
theorem ln_exp (a : α) : ln (exp a) = a := exp_inj (Reals.exp_ln _ (exp_pos a))
theorem ln_one : ln (1 : α) = 0 := by rw [← exp_zero, ln_exp]
theorem ln_mul (a b : α) : a ≠ 0 → b ≠ 0 → ln (a * b) = ln a + ln b := fun ha hb =>
  exp_inj (by rw [exp_add, exp_ln _ ha, exp_ln _ hb, exp_ln _ (mul_ne_zero ha hb), abs_mul])
theorem ln_div (a b : α) : a ≠ 0 → b ≠ 0 → ln (a / b) = ln a - ln b := fun ha hb => by
  have := ln_mul (a / b) b (by grind) hb
  rw [Field.div_mul_cancel hb] at this
  rw [this, AddCommGroup.add_sub_cancel]
theorem ln_pow (a : α) (k : Nat) : a ≠ 0 → ln (a ^ k) = (OfNat.ofNat k : α) * ln a := fun h => by
  rw [← ln_abs, abs_pow, ← exp_ln a h, ← exp_times, ln_exp]
theorem ln_le (a : α) : 0 < a → ln a ≤ a - 1 := fun h => by
  have := add_one_le_exp (ln a)
  rw [Reals.exp_ln a h] at this
  grind
theorem le_ln (a : α) : 0 < a → a - 1 ≤ a * ln a := fun h => by
  have := OrderedRing.mul_le_mul_of_nonneg_right (add_one_le_exp (-ln a))
    (Preorder.le_of_lt (exp_pos (ln a)))
  rw [exp_mul_exp_neg, Reals.exp_ln a h] at this
  grind
theorem ln_lt_ln (a b : α) : 0 < a → a < b → ln a < ln b := fun ha h => by
  have := exp_le (ln b) (ln a)
  rw [Reals.exp_ln a ha, Reals.exp_ln b (Preorder.lt_trans ha h)] at this
  grind
theorem ln_le_ln (a b : α) : 0 < a → a ≤ b → ln a ≤ ln b := by have := ln_lt_ln a b; grind
theorem ln_ne_ln (a b : α) : 0 < a → 0 < b → a ≠ b → ln a ≠ ln b := fun ha hb ne h =>
  ne (by rw [← Reals.exp_ln a ha, h, Reals.exp_ln b hb])

theorem root_exp (n a : α) : 0 < a → root n a = exp (ln a / n) := fun h => by
  rw [root, Lemma.sgn_of_pos h, Semiring.one_mul]
theorem _root_.ResiMind.Lemma.root_zero (n : α) : root n 0 = 0 := by
  rw [root, sgn_zero, Semiring.zero_mul]
theorem root_pos (n a : α) : 0 < a → 0 < root n a := fun h => root_exp n a h ▸ exp_pos _
theorem root_nonneg (n a : α) : 0 ≤ a → 0 ≤ root n a := by
  have := root_pos n a; have := root_zero n; grind
theorem root_neg (n a : α) : root n (-a) = -root n a := by
  rw [root, root, sgn_neg, ln_neg, Ring.neg_mul]
theorem ln_root (n a : α) : a ≠ 0 → ln (root n a) = ln a / n := fun h => by
  have : ln (root n (abs a)) = ln (root n a) := by
    rcases abs_cases a with h | h <;> simp only [h, root_neg, ln_neg]
  rw [← this, root_exp n _ (abs_pos h), ln_exp, ln_abs]
theorem root_pow (k : Nat) (a : α) :
    Nat.ble 1 k = true → 0 ≤ a → root (OfNat.ofNat k : α) a ^ k = a := fun hk ha => by
  have hk := Nat.le_of_ble_eq_true hk
  rcases PartialOrder.le_iff_lt_or_eq.mp ha with ha | rfl
  · rw [root_exp _ a ha, ← exp_times, CommSemiring.mul_comm,
      Field.div_mul_cancel (ne_of_pos (ofNat_pos hk)), Reals.exp_ln a ha]
  · rw [root_zero, zero_npow hk]
theorem root_eq (k : Nat) (a s : α) :
    Nat.ble 1 k = true → 0 ≤ s → s ^ k = a → root (OfNat.ofNat k : α) a = s := by
  rintro hk hs rfl
  have hk := Nat.le_of_ble_eq_true hk
  rcases PartialOrder.le_iff_lt_or_eq.mp hs with hs | rfl
  · rw [root_exp _ _ (pow_pos hs k), ln_pow s k (ne_of_pos hs), CommSemiring.mul_comm,
      ← Field.div_mul, Field.div_mul_cancel (ne_of_pos (ofNat_pos hk)), Reals.exp_ln s hs]
  · rw [zero_npow hk, root_zero]
private theorem odd {k : Nat} (h : Nat.beq (Nat.mod k 2) 1 = true) :
    k % 2 = 1 ∧ Nat.ble 1 k = true :=
  have : k % 2 = 1 := Nat.eq_of_beq_eq_true h
  ⟨this, Nat.ble_eq_true_of_le (by omega)⟩
theorem root_pow_odd (k : Nat) (a : α) :
    Nat.beq (Nat.mod k 2) 1 = true → root (OfNat.ofNat k : α) a ^ k = a := fun hk => by
  have := root_pow k (abs a) (odd hk).2 (abs_nonneg a)
  rcases abs_cases a with h | h <;> rw [h] at this
  · exact this
  · rwa [root_neg, neg_npow_odd _ (odd hk).1, AddCommGroup.neg_eq_iff, AddCommGroup.neg_neg] at this
theorem root_eq_odd (k : Nat) (a s : α) :
    Nat.beq (Nat.mod k 2) 1 = true → s ^ k = a → root (OfNat.ofNat k : α) a = s := by
  rintro hk rfl
  have := root_eq k _ (abs s) (odd hk).2 (abs_nonneg s) rfl
  rcases abs_cases s with h | h <;> rw [h] at this
  · exact this
  · rwa [neg_npow_odd _ (odd hk).1, root_neg, AddCommGroup.neg_eq_iff, AddCommGroup.neg_neg] at this

end ResiMind.Law
