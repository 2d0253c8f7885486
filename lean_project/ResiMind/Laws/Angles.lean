import ResiMind.Laws.Powers
/-!
# Laws of angles

Sines, cosines and arctangents.
-/
namespace ResiMind.Law
open Lean.Grind Reals Lemma
attribute [local instance] Ring.intCast
variable {α : Type} [Reals α]

theorem _root_.ResiMind.Lemma.pi_pos : (0 : α) < pi := by have := pi_gt (α := α); grind

theorem sin_neg (a : α) : sin (-a) = -sin a := Reals.sin_neg a
theorem cos_zero : cos (0 : α) = 1 := Reals.cos_zero
theorem cos_complement (a : α) : cos (pi / 2 - a) = sin a := Reals.cos_complement a
theorem sin_zero : sin (0 : α) = 0 := by
  have := sin_neg (0 : α)
  rw [AddCommGroup.neg_zero] at this
  grind
theorem cos_neg (a : α) : cos (-a) = cos a := by
  rw [show -a = 0 - a by grind, cos_sub, cos_zero, sin_zero]; grind
theorem sin_complement (a : α) : sin (pi / 2 - a) = cos a := by
  rw [← cos_complement]; congr 1; grind
theorem cos_add (a b : α) : cos (a + b) = cos a * cos b - sin a * sin b := by
  rw [show a + b = a - -b by grind, cos_sub, cos_neg, sin_neg]; grind
theorem sin_add (a b : α) : sin (a + b) = sin a * cos b + cos a * sin b := by
  rw [← cos_complement, show pi / 2 - (a + b) = pi / 2 - a - b by grind, cos_sub, cos_complement,
    sin_complement]
theorem pythagoras (a : α) : sin a ^ 2 + cos a ^ 2 = 1 := by
  rw [← cos_zero, ← AddCommGroup.sub_self a, cos_sub]; grind

private theorem sin_add_pi (a : α) : sin (a + pi) = -sin a := by
  rw [show a + pi = pi / 2 - -(pi / 2 - -a) by grind, sin_complement, cos_neg, cos_complement,
    sin_neg]
theorem sin_turns (a n : α) : floor n = n → sin (a + n * pi) = pow (-1) n * sin a := fun h => by
  have natural (a : α) (k : Nat) : sin (a + OfNat.ofNat k * pi) = (-1) ^ k * sin a := by
    induction k with
    | zero => rw [Semiring.zero_mul, Semiring.add_zero, Semiring.pow_zero, Semiring.one_mul]
    | succ k ih =>
      rw [Semiring.ofNat_succ, Semiring.right_distrib, Semiring.one_mul, ← Semiring.add_assoc,
        sin_add_pi, ih, Semiring.pow_succ, ← Ring.neg_eq_mul_neg_one, Ring.neg_mul]
  obtain ⟨n, rfl⟩ := exists_int h
  obtain ⟨k, rfl | rfl⟩ := Int.eq_nat_or_neg n
  · rw [cast_nat, pow_num, natural]
  · rw [Ring.intCast_neg, cast_nat, pow_neg, pow_num, one_div, ← inv_npow, Field.inv_neg,
      Field.inv_one, ← AddCommGroup.neg_neg a, Ring.neg_mul, ← AddCommGroup.neg_add, sin_neg,
      natural, sin_neg (-a), Ring.mul_neg]
theorem cos_turns (a n : α) : floor n = n → cos (a + n * pi) = pow (-1) n * cos a := fun h => by
  rw [← cos_neg, ← cos_neg a, ← sin_complement, ← sin_complement, ← sin_turns _ n h]
  congr 1; grind

theorem cos_product (t : α) (j k s d : Nat) : (Nat.beq (Nat.add j k) s && Nat.beq (Nat.add j d) k) = true →
    2 * (cos (OfNat.ofNat j * t) * cos (OfNat.ofNat k * t)) =
      cos (OfNat.ofNat s * t) + cos (OfNat.ofNat d * t) := by
  simp only [Bool.and_eq_true, Nat.beq_eq, Nat.add_eq]
  rintro ⟨sum, difference⟩
  have plus : (OfNat.ofNat s : α) * t = OfNat.ofNat k * t + OfNat.ofNat j * t := by
    rw [← sum, Semiring.ofNat_add]; grind
  have minus : (OfNat.ofNat d : α) * t = OfNat.ofNat k * t - OfNat.ofNat j * t := by
    rw [← difference, Semiring.ofNat_add]; grind
  rw [plus, minus, cos_add, Reals.cos_sub]
  grind
theorem cos_supplement (j k n : Nat) : (Nat.beq (Nat.add j k) n && Nat.ble 1 n) = true →
    cos (OfNat.ofNat j * (pi / OfNat.ofNat n) : α) = -cos (OfNat.ofNat k * (pi / OfNat.ofNat n)) := by
  simp only [Bool.and_eq_true, Nat.beq_eq, Nat.add_eq, Nat.ble_eq]
  rintro ⟨sum, positive⟩
  have whole : (OfNat.ofNat n : α) * (pi / OfNat.ofNat n) = pi := by
    rw [CommSemiring.mul_comm, Field.div_mul_cancel (ne_of_pos (ofNat_pos positive))]
  generalize (pi / OfNat.ofNat n : α) = t at whole
  rw [← sum, Semiring.ofNat_add, Semiring.right_distrib] at whole
  have turned : (OfNat.ofNat j : α) * t = pi / 2 - (OfNat.ofNat k * t - pi / 2) := by grind
  have back : (OfNat.ofNat k : α) * t - pi / 2 = -(pi / 2 - OfNat.ofNat k * t) := by grind
  rw [turned, cos_complement, back, sin_neg, sin_complement]
theorem sin_pos (a : α) : 0 < a → a < pi → 0 < sin a := Reals.sin_pos a
theorem cos_pos (a : α) : -(pi / 2) < a → a < pi / 2 → 0 < cos a := fun _ _ =>
  sin_complement a ▸ sin_pos _ (by grind) (by grind)
theorem sin_nonneg (a : α) : 0 ≤ a → a ≤ pi → 0 ≤ sin a := fun low high => by
  rcases PartialOrder.le_iff_lt_or_eq.mp low with low | rfl
  · rcases PartialOrder.le_iff_lt_or_eq.mp high with high | rfl
    · exact Preorder.le_of_lt (sin_pos a low high)
    · rw [← AddCommMonoid.zero_add (pi : α), sin_add_pi, sin_zero]; grind
  · rw [sin_zero]; grind
theorem cos_nonneg (a : α) : -(pi / 2) ≤ a → a ≤ pi / 2 → 0 ≤ cos a := fun _ _ =>
  sin_complement a ▸ sin_nonneg _ (by grind) (by grind)

private theorem half_sqrt {s n : α} (nonneg : 0 ≤ s) (h : (2 * s) ^ 2 = n) : s = sqrt n / 2 := by
  rw [sqrt, root_eq 2 n (2 * s) rfl (by clear h; grind) h]; clear h; grind
private theorem cos_eq_sin : cos (pi / 4 : α) = sin (pi / 4) := by
  rw [← cos_complement]; congr 1; grind
theorem sin_pi_div_4 : sin (pi / 4 : α) = sqrt 2 / 2 := by
  have := pi_pos (α := α)
  refine half_sqrt (sin_nonneg _ (by grind) (by grind)) ?_
  have := pythagoras (pi / 4 : α)
  rw [cos_eq_sin] at this
  grind
theorem cos_pi_div_4 : cos (pi / 4 : α) = sqrt 2 / 2 := cos_eq_sin.trans sin_pi_div_4
theorem sin_pi_div_6 : sin (pi / 6 : α) = 1 / 2 := by
  have nonzero : cos (pi / 6 : α) ≠ 0 :=
    have := pi_pos (α := α)
    ne_of_pos (cos_pos _ (by grind) (by grind))
  have double := sin_complement (pi / 6 : α)
  rw [show (pi / 2 - pi / 6 : α) = pi / 6 + pi / 6 by grind, sin_add] at double
  grind
theorem cos_pi_div_6 : cos (pi / 6 : α) = sqrt 3 / 2 := by
  have := pi_pos (α := α)
  refine half_sqrt (cos_nonneg _ (by grind) (by grind)) ?_
  have := pythagoras (pi / 6 : α)
  rw [sin_pi_div_6] at this
  grind

/-- An angle that is known to be small is zero if its sine is. -/
theorem eq_of_sin (a b : α) : -pi < a - b → a - b < pi → sin (a - b) = 0 → a = b := by
  have above := sin_pos (a - b)
  have below := sin_pos (-(a - b))
  rw [sin_neg] at below
  grind
theorem arctan_range (a : α) : -(pi / 2) < arctan a ∧ arctan a < pi / 2 := Reals.arctan_range a
theorem sin_arctan (a : α) : sin (arctan a) = a * cos (arctan a) := Reals.sin_arctan a
theorem arctan_eq (a t : α) :
    -(pi / 2) < t → t < pi / 2 → sin t = a * cos t → arctan a = t := fun low high => by
  have := arctan_range a
  refine fun h => eq_of_sin _ _ (by clear h; grind) (by clear h; grind) ?_
  rw [Ring.sub_eq_add_neg, sin_add, sin_neg, cos_neg, sin_arctan, h]
  clear this low high h
  grind
theorem arctan_neg (a : α) : arctan (-a) = -arctan a := by
  have := arctan_range a
  refine arctan_eq _ _ (by grind) (by grind) ?_
  rw [sin_neg, cos_neg, sin_arctan, Ring.neg_mul]

end ResiMind.Law
