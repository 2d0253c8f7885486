import ResiMind.Laws.Angles
/-!
# Laws of derivatives

Each rule has the chain rule built in.
-/
namespace ResiMind.Law
open Lean.Grind Reals Lemma
variable {α : Type} [Reals α]

private theorem restate {x d e : α} {f g : α → α} (h : HasSlope x f d) (same : ∀ y, f y = g y)
    (slope : d = e) : HasSlope x g e := funext same ▸ slope ▸ h

theorem derivative_eq (x : α) (f : α → α) (d : α) : HasSlope x f d → derivative x f = d :=
  Reals.derivative_eq
theorem slope_const (x c : α) : HasSlope x (fun _ => c) 0 := Reals.slope_const x c
theorem slope_id (x : α) : HasSlope x (fun y => y) 1 := Reals.slope_id x

variable (x : α) (f : α → α) (d : α)

private theorem slope_times (c : α) (h : HasSlope x f d) : HasSlope x (fun y => f y * c) (d * c) :=
  restate (slope_mul h (slope_const x c)) (fun _ => rfl)
    (by rw [Semiring.mul_zero, Semiring.add_zero])
theorem slope_neg : HasSlope x f d → HasSlope x (fun y => -f y) (-d) := fun h => by
  simpa only [← Ring.neg_eq_mul_neg_one] using slope_times x f d (-1) h
/-- The exponent is `n`, and `k` is one less. -/
theorem slope_pow (k n : Nat) : Nat.beq (Nat.succ k) n = true → HasSlope x f d →
    HasSlope x (fun y => f y ^ n) ((OfNat.ofNat n : α) * f x ^ k * d) := fun hn h => by
  obtain rfl : k + 1 = n := Nat.eq_of_beq_eq_true hn
  clear hn
  induction k with
  | zero =>
    exact restate h (fun _ => (Semiring.pow_one _).symm)
      (by rw [Semiring.pow_zero, Semiring.mul_one]; exact (Semiring.one_mul d).symm)
  | succ k ih =>
    refine restate (slope_mul ih h) (fun _ => (Semiring.pow_succ _ _).symm) ?_
    rw [Semiring.ofNat_succ (k + 1), Semiring.pow_succ]
    clear ih h
    generalize (OfNat.ofNat (k + 1) : α) = n, f x ^ k = p
    grind
theorem slope_exp : HasSlope x f d → HasSlope x (fun y => exp (f y)) (exp (f x) * d) :=
  fun h => slope_comp h (Reals.slope_exp _)
theorem slope_sin : HasSlope x f d → HasSlope x (fun y => sin (f y)) (cos (f x) * d) :=
  fun h => slope_comp h (Reals.slope_sin _)
theorem slope_cos : HasSlope x f d → HasSlope x (fun y => cos (f y)) (-sin (f x) * d) := fun h => by
  simpa only [← Ring.sub_eq_add_neg (pi / 2 : α), sin_complement, cos_complement,
    AddCommMonoid.zero_add, Ring.neg_mul, Ring.mul_neg]
    using slope_sin x _ _ (slope_add (slope_const x (pi / 2)) (slope_neg x f d h))
theorem slope_ln : HasSlope x f d → f x ≠ 0 → HasSlope x (fun y => ln (f y)) (d / f x) :=
  fun h nonzero => restate (slope_comp h (Reals.slope_ln _ nonzero)) (fun _ => rfl)
    (by rw [Field.div_mul, Semiring.one_mul])
theorem slope_arctan : HasSlope x f d → HasSlope x (fun y => arctan (f y)) (d / (1 + f x ^ 2)) :=
  fun h => restate (slope_comp h (Reals.slope_arctan _)) (fun _ => rfl)
    (by rw [Field.div_mul, Semiring.one_mul])
theorem slope_abs : HasSlope x f d → f x ≠ 0 →
    HasSlope x (fun y => abs (f y)) (d * (f x / abs (f x))) := fun h nonzero => by
  refine slope_nearby (slope_times x f d (f x) h)
    (Semiring.pow_two (f x) ▸ OrderedRing.sq_pos nonzero) (fun y positive => ?_)
    (slope_times x f d (f x / abs (f x)) h)
  rcases OrderedRing.mul_pos_iff.mp positive with ⟨hy, hx⟩ | ⟨hy, hx⟩
  · rw [abs_of_nonneg _ (Std.le_of_lt hy), abs_of_nonneg _ (Std.le_of_lt hx),
      Field.div_eq_mul_inv, Field.mul_inv_cancel nonzero, Semiring.mul_one]
  · rw [abs_of_nonpos _ (Std.le_of_lt hy), abs_of_nonpos _ (Std.le_of_lt hx),
      Field.div_eq_mul_inv, Field.inv_neg, Ring.mul_neg, Field.mul_inv_cancel nonzero,
      Ring.mul_neg, Semiring.mul_one]
theorem slope_same (g : α → α) : HasSlope x f d → (∀ y, g y = f y) → HasSlope x g d :=
  fun h same => restate h (fun y => (same y).symm) rfl
theorem slope_root (n : α) : HasSlope x f d → f x ≠ 0 →
    HasSlope x (fun y => root n (f y)) (root n (f x) * d / (n * f x)) := fun h nonzero => by
  have same_sign (y : α) (positive : 0 < f y * f x) : sgn (f y) = sgn (f x) := by
    rcases OrderedRing.mul_pos_iff.mp positive with ⟨hy, hx⟩ | ⟨hy, hx⟩
    · rw [Lemma.sgn_of_pos hy, Lemma.sgn_of_pos hx]
    · rw [Lemma.sgn_of_neg hy, Lemma.sgn_of_neg hx]
  refine slope_nearby (slope_times x f d (f x) h)
    (Semiring.pow_two (f x) ▸ OrderedRing.sq_pos nonzero) (fun y positive => ?_)
    (restate (slope_times x _ _ (sgn (f x))
      (slope_exp x _ _ (slope_times x _ _ n⁻¹ (slope_ln x f d h nonzero)))) (fun _ => rfl) ?_)
  · rw [root, same_sign y positive, Field.div_eq_mul_inv, CommSemiring.mul_comm]
  · simp only [root, Field.div_eq_mul_inv, Field.inv_mul]
    clear same_sign h nonzero
    generalize n⁻¹ = i, (f x)⁻¹ = j
    grind

variable (g : α → α) (e : α)

theorem slope_add : HasSlope x f d → HasSlope x g e → HasSlope x (fun y => f y + g y) (d + e) :=
  Reals.slope_add
theorem slope_sub : HasSlope x f d → HasSlope x g e → HasSlope x (fun y => f y - g y) (d - e) :=
  fun hf hg => by
    simpa only [Ring.sub_eq_add_neg] using Reals.slope_add hf (slope_neg x g e hg)
theorem slope_mul : HasSlope x f d → HasSlope x g e →
    HasSlope x (fun y => f y * g y) (d * g x + f x * e) := Reals.slope_mul
theorem slope_div : HasSlope x f d → HasSlope x g e → g x ≠ 0 →
    HasSlope x (fun y => f y / g y) ((d * g x - f x * e) / g x ^ 2) := fun hf hg nonzero => by
  refine restate (Reals.slope_mul hf (slope_comp hg (slope_inv _ nonzero)))
    (fun _ => by rw [Field.mul_div, Semiring.mul_one]) ?_
  have cancel := Field.mul_inv_cancel nonzero
  simp only [Field.div_eq_mul_inv, ← inv_npow]
  clear hf hg nonzero
  generalize (g x)⁻¹ = i at *
  grind
theorem slope_power : HasSlope x f d → HasSlope x g e → 0 < f x →
    HasSlope x (fun y => pow (f y) (g y)) (pow (f x) (g x) * (e * ln (f x) + g x * d / f x)) :=
  fun hf hg positive => by
    rw [pow_exp _ _ positive, ← Field.mul_div]
    exact Reals.slope_nearby hf positive (fun y => pow_exp (f y) (g y))
      (slope_exp x _ _ (Reals.slope_mul hg (slope_ln x f d hf (ne_of_pos positive))))
theorem slope_nearby (h : α → α) : HasSlope x g e → g x ≠ 0 → (∀ y, g y ≠ 0 → f y = h y) →
    HasSlope x h d → HasSlope x f d := fun hg nonzero same =>
  Reals.slope_nearby (Reals.slope_mul hg hg) (Semiring.pow_two (g x) ▸ OrderedRing.sq_pos nonzero)
    fun y positive => same y fun zero => ne_of_pos positive (by rw [zero, Semiring.mul_zero])
theorem slope_arcsin : HasSlope x f d → 0 < 1 - f x ^ 2 →
    HasSlope x (fun y => arcsin (f y)) (d / sqrt (1 - f x ^ 2)) := fun h inside => by
  have positive : 0 < sqrt (1 - f x ^ 2) := root_pos 2 _ inside
  have square : sqrt (1 - f x ^ 2) ^ 2 = 1 - f x ^ 2 := root_pow 2 _ rfl (Std.le_of_lt inside)
  have below : 1 + sqrt (1 - f x ^ 2) ≠ 0 := by grind only
  have radicand := slope_sub x _ _ _ _ (slope_const x 1) (slope_pow x f d 1 2 rfl h)
  have divisor := slope_add x _ _ _ _ (slope_const x 1)
    (slope_root x _ _ 2 radicand (ne_of_pos inside))
  refine restate (slope_mul x _ _ _ _ (slope_const x 2)
    (slope_arctan x _ _ (slope_div x _ _ _ _ h divisor below))) (fun _ => rfl) ?_
  have nonzero := ne_of_pos positive
  simp only [sqrt] at *
  clear radicand divisor h positive inside
  generalize root 2 (1 - f x ^ 2) = s at *
  generalize f x = a at *
  have sum : 1 + (a / (1 + s)) ^ 2 = 2 / (1 + s) := by grind only
  have inner : s * (0 - 2 * a ^ 1 * d) / (2 * (1 - a ^ 2)) = -(a * d / s) := by
    rw [← square]; clear square sum; grind only
  have above : d * (1 + s) - a * (0 + -(a * d / s)) = d * (1 + s) / s := by clear sum inner; grind only
  rw [sum, inner, above, Semiring.zero_mul]
  clear sum inner above square
  generalize 1 + s = t at *
  grind only

end ResiMind.Law
