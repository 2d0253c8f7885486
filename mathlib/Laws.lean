import Mathlib.Analysis.Real.Pi.Bounds
import Mathlib.Analysis.SpecialFunctions.Log.Base
import Mathlib.Analysis.SpecialFunctions.Log.Deriv
import Mathlib.Analysis.SpecialFunctions.Trigonometric.ArctanDeriv
import ResiMind.Laws
/-!
# The table of laws is true of the real numbers

Mathlib's `ℝ` is an instance of `ResiMind.Reals`, so what is proved for every instance holds of `ℝ`.
The theorems after the instance show that each function of `Reals/Functions.lean` is, on its domain,
the function that Mathlib knows by that name.
-/
namespace ResiMind

private theorem sq_le_of_abs_le {a b : ℝ} (h : |a| ≤ b) : a ^ 2 ≤ b ^ 2 :=
  sq_le_sq.mpr (h.trans (le_abs_self b))

private theorem exp_near {a : ℝ} (h : |a| ≤ 1) :
    |Real.exp a - (1 + a + a ^ 2 / 2 + a ^ 3 / 6)| ≤ a ^ 4 / 16 := by
  have bound := Real.exp_bound h (n := 4) (by norm_num)
  rw [Even.pow_abs (by decide)] at bound
  norm_num [Finset.sum_range_succ, Nat.factorial] at bound
  linarith [show 0 ≤ a ^ 4 by positivity]

private theorem sin_near {a : ℝ} (h : |a| ≤ 1) : |Real.sin a - (a - a ^ 3 / 6)| ≤ a ^ 4 / 16 := by
  have : |a| ^ 5 ≤ |a| ^ 4 := pow_le_pow_of_le_one (abs_nonneg a) h (by norm_num)
  rw [Even.pow_abs (n := 4) (by decide)] at this
  linarith [Real.sin_bound h, show 0 ≤ a ^ 4 by positivity]

private theorem arctan_near (a b : ℝ) : |Real.arctan a - Real.arctan b| ≤ |a - b| := by
  have slope (x : ℝ) : ‖deriv Real.arctan x‖ ≤ 1 := by
    rw [Real.deriv_arctan, Real.norm_of_nonneg (by positivity), div_le_one (by positivity)]
    linarith [sq_nonneg x]
  simpa using convex_univ.norm_image_sub_le_of_norm_deriv_le
    (fun x _ => Real.differentiableAt_arctan x) (fun x _ => slope x) (Set.mem_univ b)
    (Set.mem_univ a)

noncomputable instance real : Reals ℝ where
  toField := Field.toGrindField
  toOrderedRing := inferInstance
  whole a := ⌊a⌋
  whole_le := Int.floor_le
  lt_whole_add_one := Int.lt_floor_add_one
  exp := Real.exp
  exp_add := Real.exp_add
  add_one_le_exp := Real.add_one_le_exp
  exp_near a h := sq_le_of_abs_le (exp_near ((sq_le_one_iff_abs_le_one a).mp h))
  ln := Real.log
  exp_ln _ := Real.exp_log
  ln_neg := Real.log_neg_eq_log
  pi := Real.pi
  pi_gt := show (314159265358979323846 : ℝ) < Real.pi * 10 ^ 20 by linarith [Real.pi_gt_d20]
  pi_lt := show Real.pi * 10 ^ 20 < (314159265358979323847 : ℝ) by linarith [Real.pi_lt_d20]
  sin := Real.sin
  cos := Real.cos
  cos_sub := Real.cos_sub
  cos_zero := Real.cos_zero
  cos_complement := Real.cos_pi_div_two_sub
  sin_neg := Real.sin_neg
  sin_pos _ := Real.sin_pos_of_pos_of_lt_pi
  sin_near a h := sq_le_of_abs_le (sin_near ((sq_le_one_iff_abs_le_one a).mp h))
  arctan := Real.arctan
  arctan_range := Real.arctan_mem_Ioo
  sin_arctan a := by rw [Real.sin_arctan, Real.cos_arctan, mul_one_div]
  arctan_near a b := sq_le_sq.mpr (arctan_near a b)
  HasSlope x f d := HasDerivAt f d x
  derivative x f := deriv f x
  derivative_eq := HasDerivAt.deriv
  slope_const := hasDerivAt_const
  slope_id := hasDerivAt_id'
  slope_add := HasDerivAt.add
  slope_mul := HasDerivAt.mul
  slope_comp hg hf := hf.comp _ hg
  slope_inv x h := show HasDerivAt (fun y : ℝ => 1 / y) (-1 / x ^ 2) x by
    simpa only [one_div, neg_div] using hasDerivAt_inv h
  slope_exp := Real.hasDerivAt_exp
  slope_ln x h := show HasDerivAt Real.log (1 / x) x from one_div x ▸ Real.hasDerivAt_log h
  slope_sin := Real.hasDerivAt_sin
  slope_arctan := Real.hasDerivAt_arctan
  slope_nearby hg positive same hh :=
    hh.congr_of_eventuallyEq ((hg.continuousAt.eventually (lt_mem_nhds positive)).mono same)

/-- info: 'ResiMind.real' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in
#print axioms real

namespace Agrees
variable (a b : ℝ)

/-- The numerals that statements use are Mathlib's. -/
theorem numeral (n : ℕ) : @OfNat.ofNat ℝ n (real.ofNat n) = n := real.ofNat_eq_natCast n

/-! ## Signs -/

theorem abs : Reals.abs a = |a| := by
  rcases le_total 0 a with h | h
  · rw [abs_of_nonneg h]; exact Law.abs_of_nonneg a h
  · rw [abs_of_nonpos h]; exact Law.abs_of_nonpos a h

theorem sgn : Reals.sgn a = SignType.sign a := by
  rcases lt_trichotomy a 0 with h | rfl | h
  · rw [sign_neg h]; exact Lemma.sgn_of_neg h
  · rw [sign_zero]; exact Lemma.sgn_zero
  · rw [sign_pos h]; exact Lemma.sgn_of_pos h

theorem min : Reals.min a b = Min.min a b := by
  change (a + b - Reals.abs (a - b)) / 2 = _
  linarith [abs (a - b), max_sub_min_eq_abs' a b, min_add_max a b]

theorem max : Reals.max a b = Max.max a b := by
  change (a + b + Reals.abs (a - b)) / 2 = _
  linarith [abs (a - b), max_sub_min_eq_abs' a b, min_add_max a b]

theorem error : Reals.error a b = |a - b| := abs _

/-! ## Integers -/

theorem floor : Reals.floor a = ⌊a⌋ := rfl

theorem whole (n : ℤ) : Reals.whole (n : ℝ) = n := Int.floor_intCast n

theorem ceil : Reals.ceil a = ⌈a⌉ := by
  change -(⌊-a⌋ : ℝ) = _
  rw [Int.floor_neg, Int.cast_neg, neg_neg]

theorem mod (n m : ℤ) (h : 0 < m) : Reals.mod (n : ℝ) m = (n % m : ℤ) := by
  change (n : ℝ) - m * ⌊(n : ℝ) / m⌋ = _
  rw [Int.floor_div_cast_of_nonneg h.le, Int.floor_intCast, Int.emod_def]
  push_cast; rfl

theorem divides (m n : ℤ) (h : m ≠ 0) : Reals.divides (m : ℝ) n = 0 ↔ m ∣ n := by
  change (n : ℝ) - m * ⌊(n : ℝ) / m⌋ = 0 ↔ _
  refine ⟨fun zero => ⟨⌊(n : ℝ) / m⌋, by exact_mod_cast sub_eq_zero.mp zero⟩, ?_⟩
  rintro ⟨q, rfl⟩
  simp [h]

theorem congruence (n k m : ℤ) (h : m ≠ 0) :
    Reals.congruence (n : ℝ) k m = 0 ↔ n ≡ k [ZMOD m] := by
  rw [Int.modEq_comm, Int.modEq_iff_dvd, ← divides _ _ h, Int.cast_sub]

theorem gcd (m n : ℤ) : Reals.gcd (m : ℝ) n = Int.gcd m n := by
  rw [Reals.gcd, numeral, whole, whole]

theorem lcm (m n : ℤ) : Reals.lcm (m : ℝ) n = Int.lcm m n := by
  rw [Reals.lcm, numeral, whole, whole]

/-! ## Sums and products -/

theorem sum (low high : ℤ) (f : ℝ → ℝ) :
    Reals.sum (low : ℝ) high f = ∑ k ∈ Finset.Icc low high, f k := by
  rw [Reals.sum, whole, whole, Int.Icc_eq_finset_map, Finset.sum_map]
  induction (high + 1 - low).toNat with
  | zero => rfl
  | succ n ih => rw [Lemma.sumOf_succ, Finset.sum_range_succ, ih, numeral]; simp

theorem product (low high : ℤ) (f : ℝ → ℝ) :
    Reals.product (low : ℝ) high f = ∏ k ∈ Finset.Icc low high, f k := by
  rw [Reals.product, whole, whole, Int.Icc_eq_finset_map, Finset.prod_map]
  induction (high + 1 - low).toNat with
  | zero => rfl
  | succ n ih => rw [Lemma.productOf_succ, Finset.prod_range_succ, ih, numeral]; simp

theorem factorial (n : ℕ) : Reals.factorial (n : ℝ) = n.factorial := by
  rw [← numeral n, Lemma.factorial_ofNat, numeral, Nat.cast_inj]
  induction n with
  | zero => rfl
  | succ n ih => rw [Naturals.rising_succ, ih, Nat.factorial_succ, zero_add, mul_comm]

theorem binom (n k : ℕ) : Reals.binom (n : ℝ) k = n.choose k := by
  rw [← numeral k, Lemma.binom_ofNat]
  induction n generalizing k with
  | zero =>
    rcases k with _ | k
    · exact Nat.cast_one.symm
    · rw [Nat.choose_zero_succ, Nat.cast_zero]; exact Lemma.choose_of_lt (n := 0) k.succ_pos
  | succ n ih =>
    rcases k with _ | k
    · exact Nat.cast_one.symm
    · rw [Nat.choose_succ_succ', Nat.cast_succ, Nat.cast_add, ← ih, ← ih,
        add_comm (Lemma.choose ..)]
      exact Lemma.pascal _ k

/-! ## Roots, powers and logarithms -/

theorem e : (Reals.e : ℝ) = Real.exp 1 := rfl

theorem log : Reals.log a b = Real.logb b a := rfl

theorem root (n : ℝ) (hn : n ≠ 0) (h : 0 ≤ a) : Reals.root n a = a ^ (1 / n) := by
  rcases h.eq_or_lt with rfl | h
  · rw [Real.zero_rpow (one_div_ne_zero hn)]; exact Lemma.root_zero n
  · rw [Real.rpow_def_of_pos h, mul_one_div]; exact Law.root_exp n a h

/-- Mathlib has no odd root of a negative number, but this equation has only one solution. -/
theorem root_odd (n : ℕ) (h : Odd n) : Reals.root (n : ℝ) a ^ n = a :=
  numeral n ▸ Law.root_pow_odd n a (Nat.beq_eq.mpr (Nat.odd_iff.mp h))

theorem sqrt (h : 0 ≤ a) : Reals.sqrt a = Real.sqrt a :=
  (root a 2 two_ne_zero h).trans (Real.sqrt_eq_rpow a).symm

theorem pow (h : 0 < a ∨ (a = 0 ∧ 0 < b)) : Reals.pow a b = a ^ b := by
  rcases h with h | ⟨rfl, h⟩
  · rw [Real.rpow_def_of_pos h, mul_comm]; exact Law.pow_exp a b h
  · rw [Real.zero_rpow h.ne']; exact Law.zero_pow b h

theorem pow_whole (n : ℤ) : Reals.pow a n = a ^ n := Lemma.pow_cast a n

theorem radical (p : ℤ) (q : ℝ) (hq : q ≠ 0) (h : 0 ≤ a) : Reals.radical a p q = a ^ (p / q) := by
  rw [Reals.radical, pow_whole, root a q hq h, ← Real.rpow_intCast, ← Real.rpow_mul h,
    one_div_mul_eq_div]

theorem sinh : Reals.sinh a = Real.sinh a := (Real.sinh_eq a).symm

theorem cosh : Reals.cosh a = Real.cosh a := (Real.cosh_eq a).symm

theorem tanh : Reals.tanh a = Real.tanh a := by rw [Real.tanh_eq_sinh_div_cosh, ← sinh, ← cosh]

theorem coth : Reals.coth a = Real.cosh a / Real.sinh a := by rw [← sinh, ← cosh]

/-! ## Angles -/

theorem degree : (Reals.degree : ℝ) = Real.pi / 180 := rfl

theorem tan : Reals.tan a = Real.tan a := (Real.tan_eq_sin_div_cos a).symm

theorem cot : Reals.cot a = Real.cot a := (Real.cot_eq_cos_div_sin a).symm

theorem sec : Reals.sec a = 1 / Real.cos a := rfl

theorem csc : Reals.csc a = 1 / Real.sin a := rfl

theorem arcsin (low : -1 ≤ a) (high : a ≤ 1) : Reals.arcsin a = Real.arcsin a := by
  change 2 * Real.arctan (a / (1 + Reals.sqrt (1 - a ^ 2))) = _
  rw [sqrt _ (by nlinarith), ← Real.cos_arcsin]
  obtain ⟨t, ht⟩ : ∃ t, Real.arcsin a = 2 * t := ⟨Real.arcsin a / 2, by ring⟩
  have range : t ∈ Set.Ioo (-(Real.pi / 2)) (Real.pi / 2) := by
    constructor <;>
      linarith [Real.neg_pi_div_two_le_arcsin a, Real.arcsin_le_pi_div_two a, Real.pi_pos]
  have nonzero := (Real.cos_pos_of_mem_Ioo range).ne'
  have half : a / (1 + Real.cos (2 * t)) = Real.tan t := by
    rw [← Real.sin_arcsin low high, ht, Real.sin_two_mul, Real.cos_two_mul, add_sub_cancel,
      Real.tan_eq_sin_div_cos]
    field_simp
  rw [ht, half, Real.arctan_tan range.1 range.2]

theorem arccos (low : -1 ≤ a) (high : a ≤ 1) : Reals.arccos a = Real.arccos a := by
  rw [Real.arccos_eq_pi_div_two_sub_arcsin, ← arcsin a low high]; rfl

/-! ## Complex numbers -/

/-- The complex number of Mathlib that has the same parts. -/
noncomputable def toComplex (z : Reals.Complex ℝ) : ℂ := ⟨Reals.re z, Reals.im z⟩

theorem toComplex_bijective : Function.Bijective toComplex :=
  Function.bijective_iff_has_inverse.mpr ⟨fun z => ⟨z.re, z.im⟩, fun _ => rfl, fun _ => rfl⟩

variable (z w : Reals.Complex ℝ)

theorem re : Reals.re z = (toComplex z).re := rfl

theorem im : Reals.im z = (toComplex z).im := rfl

theorem i : toComplex Reals.i = Complex.I := rfl

theorem conj : toComplex (Reals.conj z) = starRingEnd ℂ (toComplex z) := rfl

theorem complex_of : toComplex (.of a) = a := rfl

theorem complex_abs : z.abs = ‖toComplex z‖ :=
  (sqrt (Reals.re z ^ 2 + Reals.im z ^ 2) (by positivity)).trans
    (Complex.norm_eq_sqrt_sq_add_sq (toComplex z)).symm

theorem complex_neg : toComplex z.neg = -toComplex z := rfl

theorem complex_add : toComplex (z.add w) = toComplex z + toComplex w := rfl

theorem complex_sub : toComplex (z.sub w) = toComplex z - toComplex w := rfl

theorem complex_mul : toComplex (z.mul w) = toComplex z * toComplex w := rfl

theorem complex_div : toComplex (z.div w) = toComplex z / toComplex w := by
  apply Complex.ext
  · rw [Complex.div_re, ← add_div, Complex.normSq_apply, ← sq, ← sq]; rfl
  · rw [Complex.div_im, ← sub_div, Complex.normSq_apply, ← sq, ← sq]; rfl

theorem complex_exp : toComplex z.exp = Complex.exp (toComplex z) :=
  Complex.ext (Complex.exp_re (toComplex z)).symm (Complex.exp_im (toComplex z)).symm

theorem complex_pow (n : ℕ) : toComplex (z.pow n) = toComplex z ^ n := by
  rw [← numeral]
  induction n with
  | zero => exact congrArg toComplex (Lemma.complex_pow_zero z)
  | succ n ih => rw [Lemma.complex_pow_succ, complex_mul, ih, pow_succ]

end Agrees
end ResiMind
