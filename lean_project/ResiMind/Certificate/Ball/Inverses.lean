import ResiMind.Certificate.Ball.Sin
/-!
# Logarithms, roots and arctangents of a ball

Each is given a guess `(p - n) / d`, which becomes the centre. The radius comes from how far the
guess is from solving the function's equation, so a bad guess gives a wide ball.
-/
namespace ResiMind.Ball
open Lean.Grind OrderedRing
variable {α : Type} [Reals α] {x : Ball} {a : α}

/-- The guess, give or take the largest absolute value in `error`. -/
noncomputable def around (p n d : Nat) (error : Ball) : Ball :=
  provided error.defined ⟨p, n, (error.size +ₙ error.rad) *ₙ d /ₙ error.den +ₙ #1, d⟩

private theorem Has.around {p n d : Nat} {v : α} (error : Has x v)
    (bound : d ≠ 0 → ∀ t, Within v t → Within (a - (p - n) / d) t) : Has (around p n d x) a :=
  .provided fun defined => ⟨fun scale => by
    have defined := den_ne_zero defined
    replace scale : d ≠ 0 := scale
    have value := Field.div_mul_cancel (x := (p - n : α)) (Lemma.ne_of_pos (cast_pos scale))
    have largest : Reals.abs v * x.den ≤ (x.size +ₙ x.rad : Nat) := by
      have := error.abs.near defined
      unfold Ball.abs at this; push_casts at this ⊢; clear value bound; grind
    have := le_quotient defined largest d
    have near := (bound scale _ (.abs v)).scale (cast_nonneg d)
    rw [sub_mul, value] at near
    dsimp only; clear value bound largest; grind⟩

/-- `k` and `s` are for the exponential. -/
noncomputable def ln (x : Ball) (p n d k s : Nat) : Ball :=
  let ratio := x.mul (exp (negate ⟨p, n, #0, d⟩) k s)
  provided x.isPositive (around p n d (ratio.sub ratio.inv))

theorem Has.ln (h : Has x a) (p n d k s : Nat) : Has (x.ln p n d k s) (Reals.ln a) :=
  .provided fun positive => by
    have ratio := h.mul ((Has.fraction p n d).neg.exp k s)
    refine (ratio.sub ratio.inv).around fun _ t error => ?_
    clear ratio
    generalize ((p - n) / d : α) = m at error ⊢
    have positive := h.positive positive
    have factor := Law.exp_pos (-m)
    rw [Ring.sub_eq_add_neg, ← Law.ln_exp (-m),
      ← Law.ln_mul _ _ (Lemma.ne_of_pos positive) (Lemma.ne_of_pos factor)]
    have positive := mul_pos positive factor
    generalize a * Reals.exp (-m) = q at error positive ⊢
    have inverse := Lemma.div_pos zero_lt_one positive
    have above := Law.ln_le q positive
    have below := Law.ln_le _ inverse
    rw [Law.ln_div _ _ (Lemma.ne_of_pos zero_lt_one) (Lemma.ne_of_pos positive), Law.ln_one]
      at below
    have product := Field.div_mul_cancel (x := (1 : α)) (Lemma.ne_of_pos positive)
    generalize 1 / q = r at *
    have large (h : 1 ≤ q) := mul_le_mul_of_nonneg_left h (Preorder.le_of_lt inverse)
    have small (h : q ≤ 1) := mul_le_mul_of_nonneg_left h (Preorder.le_of_lt inverse)
    rw [product, Semiring.mul_one] at large small
    clear product; grind

/-- The root of degree `k`. -/
noncomputable def root (x : Ball) (k p d : Nat) : Ball :=
  provided (Nat.ble #1 (k *ₙ p) && x.isNonneg)
    (around p #0 d ((x.mul (pow ⟨d, #0, #0, p⟩ (k -ₙ #1))).sub ⟨p, #0, #0, d⟩))

private theorem one_le_pow {q : α} (h : 1 ≤ q) : ∀ k : Nat, 1 ≤ q ^ k
  | 0 => by rw [Semiring.pow_zero]; exact Std.le_refl _
  | k + 1 => by
    have := mul_le_mul_of_nonneg_right (one_le_pow h k) (c := q) (by grind)
    rw [Semiring.pow_succ]; generalize q ^ k = r at *; grind

private theorem pow_le_one {q : α} (low : 0 ≤ q) (h : q ≤ 1) : ∀ k : Nat, q ^ k ≤ 1
  | 0 => by rw [Semiring.pow_zero]; exact Std.le_refl _
  | k + 1 => by
    have := mul_le_mul_of_nonneg_right (pow_le_one low h k) low
    rw [Semiring.pow_succ]; generalize q ^ k = r at *; grind

theorem Has.root (h : Has x a) (k p d : Nat) :
    Has (x.root k p d) (Reals.root (OfNat.ofNat k) a) := .provided fun both => by
  have ⟨product, nonneg⟩ := (Bool.and_eq_true ..).mp both
  have ⟨degree, guess⟩ := Nat.mul_ne_zero_iff.mp (Nat.ne_of_gt (Nat.le_of_ble_eq_true product))
  have nonneg := h.nonneg nonneg
  have power := Law.root_pow k a (Nat.ble_eq_true_of_le (Nat.pos_of_ne_zero degree)) nonneg
  have nonneg := Law.root_nonneg (OfNat.ofNat k) a nonneg
  generalize Reals.root (OfNat.ofNat k) a = r at power nonneg ⊢
  refine ((h.mul ((Has.fraction d 0 p).pow _)).sub (Has.fraction p 0 d)).around fun scale t => ?_
  obtain ⟨k, rfl⟩ := Nat.exists_eq_succ_of_ne_zero degree
  have subtracted (c : α) : c - (0 : Nat) = c := by push_casts; grind only
  have inverse := Lemma.div_pos (cast_pos (α := α) scale) (cast_pos guess)
  have one : (p / d : α) * (d / p) = 1 := by
    have := Lemma.ne_of_pos (cast_pos (α := α) scale)
    have := Lemma.ne_of_pos (cast_pos (α := α) guess)
    clear power subtracted; grind
  change Within (a * _ ^ k - _) t → Within (r - (p - (0 : Nat)) / d) t
  rw [subtracted, subtracted, ← power, Semiring.pow_succ, CommSemiring.mul_comm _ r,
    Semiring.mul_assoc, ← CommSemiring.mul_pow]
  clear power subtracted both product
  generalize (p / d : α) = m, (d / p : α) = w at *
  have inverse := Preorder.le_of_lt inverse
  have large (h : m ≤ r) := mul_le_mul_of_nonneg_left
    (one_le_pow (one ▸ mul_le_mul_of_nonneg_right h inverse) k) nonneg
  have small (h : r ≤ m) := mul_le_mul_of_nonneg_left
    (pow_le_one (mul_nonneg nonneg inverse) (one ▸ mul_le_mul_of_nonneg_right h inverse) k) nonneg
  clear one
  generalize (r * w) ^ k = q at *
  grind

/-- `k` and `s` are for the sine and cosine. -/
noncomputable def arctan (x : Ball) (p n d k s : Nat) : Ball :=
  let guess : Ball := ⟨p, n, #0, d⟩
  provided (pi.sub (guess.add guess).abs).isPositive
    (around p n d (x.sub ((guess.sin k s).mul (guess.cos k s).inv)))

theorem Has.arctan (h : Has x a) (p n d k s : Nat) : Has (x.arctan p n d k s) (Reals.arctan a) :=
  .provided fun inside => by
    have guess := Has.fraction (α := α) p n d
    have inside := (Has.pi.sub (guess.add guess).abs).positive inside
    refine (h.sub ((guess.sin k s).div (guess.cos k s).inv)).around fun _ t error => ?_
    clear guess
    generalize ((p - n) / d : α) = m at error inside ⊢
    have nonneg : 0 ≤ t := by grind
    have error := error.square
    have ⟨low, high⟩ : -(Reals.pi / 2) < m ∧ m < Reals.pi / 2 := by
      have := Within.abs (m + m); clear error; grind
    have undone := Law.arctan_eq (Reals.sin m / Reals.cos m) m low high
      (Field.div_mul_cancel (Lemma.ne_of_pos (Law.cos_pos m low high))).symm
    exact .of_square (undone ▸ Std.le_trans (Reals.arctan_near ..) error) nonneg

end ResiMind.Ball
