import ResiMind.Certificate.Ball.Basic
import ResiMind.Laws.Exponentials
/-! # The exponential of a ball: a cubic at each end, after `k` halvings, then `k` squarings -/
namespace ResiMind.Ball
open Lean.Grind
variable {α : Type} [Reals α] {x : Ball} {a : α}

/-- For `|h| ≤ 1`, where `h` is `(p - n) / d`, what the table's cubics need. -/
theorem small {p n d : Nat} {h v : α} (defined : d ≠ 0) (inside : gap p n ≤ d)
    (value : h * d = p - n) (near : h ^ 2 ≤ 1 → v ^ 2 ≤ (h ^ 4 / 16) ^ 2) :
    (gap p n : α) ^ 2 = (h * d) ^ 2 ∧
      Within (v * (48 * (d : α) ^ 4)) (3 * ((gap p n : α) ^ 2) ^ 2) := by
  have square : (gap p n : α) ^ 2 = (h * d) ^ 2 := by rw [cast_gap, Law.abs_square, value]
  have positive := cast_pos (α := α) defined
  have unit : Within h 1 := .cancel positive <| by
    have := Within.gap (α := α) p n; have := cast_le (α := α) inside
    rw [value]; clear value square near; grind
  refine ⟨square, ?_⟩
  rw [square]; clear square value
  have error := Within.of_square (near (Semiring.one_pow (α := α) 2 ▸ unit.square))
    (by have := @OrderedRing.sq_nonneg α _ _ _ _ _ _ (h ^ 2); clear near; grind)
  have := error.scale (Preorder.le_of_lt (Lemma.pow_pos positive 4))
  clear near error; grind

/-- `exp ((p - n) / d)` for a small argument. -/
noncomputable def expNear (p n d : Nat) : Ball :=
  let square := gap p n ^ₙ #2
  let slope := #48 *ₙ d ^ₙ #3 +ₙ #8 *ₙ d *ₙ square
  let one := #48 *ₙ d ^ₙ #4
  provided (Nat.ble (gap p n) d)
    ⟨one +ₙ #24 *ₙ d ^ₙ #2 *ₙ square +ₙ slope *ₙ p, slope *ₙ n, #3 *ₙ square ^ₙ #2, one⟩

theorem Has.expNear (p n d : Nat) : Has (expNear p n d) (Reals.exp ((p - n) / d : α)) :=
  .provided fun inside => ⟨fun defined => by
    have defined : d ≠ 0 := fun zero => defined (by subst zero; rfl)
    have value := Field.div_mul_cancel (x := (p - n : α)) (Lemma.ne_of_pos (cast_pos defined))
    generalize ((p - n) / d : α) = h at value
    have ⟨square, error⟩ := small defined (Nat.le_of_ble_eq_true inside) value (Reals.exp_near h)
    push_casts
    refine Eq.mp (congrArg (Within · _) ?_) error
    clear error; grind⟩

noncomputable def squaresDown (s start k : Nat) : Nat := k.rec start fun _ y => y ^ₙ #2 /ₙ s
noncomputable def squaresUp (s start k : Nat) : Nat := k.rec start fun _ y => y ^ₙ #2 /ₙ s +ₙ #1

private theorem exp_double (h : α) (k : Nat) :
    Reals.exp (h * 2 ^ (k + 1)) = Reals.exp (h * 2 ^ k) ^ 2 := by
  rw [Semiring.pow_two, ← Law.exp_add, Semiring.pow_succ]; congr 1; grind

private theorem squaresDown_le {s start : Nat} {h : α} (defined : s ≠ 0)
    (first : start ≤ Reals.exp h * s) :
    ∀ k, squaresDown s start k ≤ Reals.exp (h * 2 ^ k) * s
  | 0 => by rwa [Semiring.pow_zero, Semiring.mul_one]
  | k + 1 => by
    have earlier := squaresDown_le defined first k
    change ((squaresDown s start k ^ 2 / s : Nat) : α) ≤ _
    rw [exp_double]
    generalize squaresDown s start k = y, Reals.exp (h * 2 ^ k) = v at earlier ⊢
    have := Within.square (a := (y : α)) ⟨by have := cast_nonneg (α := α) y; grind, earlier⟩
    have rounded := (cast_div (α := α) (y ^ 2) defined).1
    push_casts at rounded
    exact le_of_mul (cast_pos defined) (by grind)

private theorem le_squaresUp {s start : Nat} {h : α} (defined : s ≠ 0)
    (first : Reals.exp h * s ≤ start) :
    ∀ k, Reals.exp (h * 2 ^ k) * s ≤ squaresUp s start k
  | 0 => by rwa [Semiring.pow_zero, Semiring.mul_one]
  | k + 1 => by
    have earlier := le_squaresUp defined first k
    have positive := OrderedRing.mul_pos (Law.exp_pos (h * 2 ^ k)) (cast_pos defined)
    change _ ≤ ((squaresUp s start k ^ 2 / s + 1 : Nat) : α)
    rw [exp_double]
    generalize squaresUp s start k = y, Reals.exp (h * 2 ^ k) = v at earlier positive ⊢
    have := Within.square (a := v * s) ⟨by grind, earlier⟩
    have rounded := (cast_div (α := α) (y ^ 2) defined).2
    push_casts at rounded ⊢
    exact le_of_mul (cast_pos defined) (by grind)

/-- The ball from `low / s` to `high / s`. -/
def between (low high s : Nat) : Ball := ⟨high +ₙ low, #0, high -ₙ low, #2 *ₙ s⟩

/-- Works in units of `1 / s`. -/
noncomputable def exp (x : Ball) (k s : Nat) : Ball :=
  let low := expNear x.pos (x.neg +ₙ x.rad) (x.den *ₙ #2 ^ₙ k)
  let high := expNear (x.pos +ₙ x.rad) x.neg (x.den *ₙ #2 ^ₙ k)
  provided (Nat.ble #1 (x.den *ₙ low.den *ₙ high.den))
    (between (squaresDown s (low.lower s) k) (squaresUp s (high.upper s) k) s)

/-- Dividing by `c ^ k` and multiplying again. -/
theorem undivided {d : Nat} (defined : d ≠ 0) (m : α) (c k : Nat) (nonzero : c ≠ 0) :
    m / (d *ₙ c ^ₙ k : Nat) * (c : α) ^ k * d = m := by
  have := Lemma.ne_of_pos (cast_pos (α := α) defined)
  have := Lemma.ne_of_pos (Lemma.pow_pos (cast_pos (α := α) nonzero) k)
  push_casts
  generalize (c : α) ^ k = power at *; grind

theorem Has.exp (h : Has x a) (k s : Nat) : Has (x.exp k s) (Reals.exp a) :=
  .provided fun all => ⟨fun scale => by
    have scale := (Nat.mul_ne_zero_iff.mp scale).2
    have ⟨both, high⟩ := Nat.mul_ne_zero_iff.mp (Nat.ne_of_gt (Nat.le_of_ble_eq_true all))
    have ⟨defined, low⟩ := Nat.mul_ne_zero_iff.mp both
    have near := h.near defined
    have monotone {u v : α} (h : u * x.den ≤ v * x.den) : Reals.exp u * s ≤ Reals.exp v * s :=
      OrderedRing.mul_le_mul_of_nonneg_right (Law.exp_le _ _ (le_of_mul (cast_pos defined) h))
        (cast_nonneg s)
    have whole (m : α) := undivided defined m 2 k nofun
    rw [cast_literal] at whole
    have low := Std.le_trans (squaresDown_le scale
      ((Has.expNear (α := α) ..).lower_le low (Preorder.le_of_lt (Law.exp_pos _)) s) k)
      (monotone (v := a) (by rw [whole]; push_casts; clear whole monotone all both high low; grind))
    have high := Std.le_trans
      (monotone (u := a) (by rw [whole]; push_casts; clear whole monotone all both high low; grind))
      (le_squaresUp scale ((Has.expNear (α := α) ..).le_upper high s) k)
    have ends {l u : Nat} {v : α} (low : l ≤ v * s) (high : v * s ≤ u) :
        Within (v * (between l u s).den - ((between l u s).pos - (between l u s).neg))
          (between l u s).rad := by
      have := sub_le_cast (α := α) u l
      unfold between; push_casts; grind only
    exact ends low high⟩

end ResiMind.Ball
