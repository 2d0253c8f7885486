import ResiMind.Certificate.Ball.Exact
import ResiMind.Certificate.Ball.Within
/-!
# Ball arithmetic

Nothing here rounds. An operation that cannot bound its result gives a ball with denominator zero,
which holds every number and decides no comparison.
-/
namespace ResiMind

/-- The numbers within `rad / den` of `(pos - neg) / den`. -/
structure Ball where
  (pos neg rad den : Nat)

namespace Ball
open Lean.Grind
variable {α : Type} [Reals α] {x y : Ball} {a b : α}

structure Has (x : Ball) (a : α) : Prop where
  near : x.den ≠ 0 → Within (a * x.den - (x.pos - x.neg)) x.rad

def defined (x : Ball) : Bool := Nat.ble #1 x.den
def size (x : Ball) : Nat := gap x.pos x.neg
noncomputable def provided (c : Bool) (x : Ball) : Ball := c.rec ⟨#0, #0, #0, #0⟩ x

theorem den_ne_zero (h : x.defined = true) : x.den ≠ 0 := Nat.ne_of_gt (Nat.le_of_ble_eq_true h)

theorem Has.provided : ∀ {c : Bool}, (c = true → Has x a) → Has (provided c x) a
  | false, _ => ⟨fun h => (h rfl).elim⟩
  | true, h => h rfl

theorem Exact.ball (a : α) (p n d : Nat) (h : Exact a p n d) : Has ⟨p, n, #0, d⟩ a :=
  ⟨fun defined => by have := h.eq defined; push_casts; grind⟩

theorem Has.fraction (p n d : Nat) : Has ⟨p, n, #0, d⟩ ((p - n) / d : α) :=
  Exact.ball _ _ _ _ ⟨fun h => by have := Lemma.ne_of_pos (cast_pos (α := α) h); grind⟩

def negate (x : Ball) : Ball := ⟨x.neg, x.pos, x.rad, x.den⟩
def abs (x : Ball) : Ball := ⟨x.size, #0, x.rad, x.den⟩

noncomputable def add (x y : Ball) : Ball :=
  (Nat.beq x.den y.den).rec
    ⟨x.pos *ₙ y.den +ₙ y.pos *ₙ x.den, x.neg *ₙ y.den +ₙ y.neg *ₙ x.den,
      x.rad *ₙ y.den +ₙ y.rad *ₙ x.den, x.den *ₙ y.den⟩
    ⟨x.pos +ₙ y.pos, x.neg +ₙ y.neg, x.rad +ₙ y.rad, y.den⟩

noncomputable def sub (x y : Ball) : Ball := x.add y.negate

def mul (x y : Ball) : Ball :=
  ⟨x.pos *ₙ y.pos +ₙ x.neg *ₙ y.neg, x.pos *ₙ y.neg +ₙ x.neg *ₙ y.pos,
    x.size *ₙ y.rad +ₙ y.size *ₙ x.rad +ₙ x.rad *ₙ y.rad, x.den *ₙ y.den⟩

noncomputable def inv (x : Ball) : Ball :=
  provided x.defined
    ⟨x.pos *ₙ x.den, x.neg *ₙ x.den, x.rad *ₙ x.den, (x.size -ₙ x.rad) *ₙ (x.size +ₙ x.rad)⟩

def pow (x : Ball) (k : Nat) : Ball :=
  ⟨x.size ^ₙ k *ₙ (#1 -ₙ flips x.pos x.neg k), x.size ^ₙ k *ₙ flips x.pos x.neg k,
    (x.size +ₙ x.rad) ^ₙ k -ₙ x.size ^ₙ k, x.den ^ₙ k⟩

def pi : Ball := ⟨#628318530717958647693, #0, #1, #200000000000000000000⟩

def isPositive (x : Ball) : Bool := Nat.ble (x.neg +ₙ x.rad +ₙ #1) x.pos && x.defined
def isNonneg (x : Ball) : Bool := Nat.ble (x.neg +ₙ x.rad) x.pos && x.defined

namespace Has

theorem pi : Has pi (Reals.pi : α) := ⟨fun _ => by
  have := Reals.pi_gt (α := α); have := Reals.pi_lt (α := α)
  unfold Ball.pi; push_casts; grind⟩

theorem neg (h : Has x a) : Has x.negate (-a) :=
  ⟨fun defined => by have := h.near defined; simp only [negate]; grind⟩

theorem abs (h : Has x a) : Has x.abs (Reals.abs a) := ⟨fun defined => by
  have := h.near defined
  have scaled := Law.abs_mul a x.den
  rw [Law.abs_of_nonneg _ (cast_nonneg x.den)] at scaled
  simp only [Ball.abs, size, cast_gap, ← scaled, cast_literal]
  generalize a * x.den = t at this ⊢
  clear scaled; unfold Reals.abs; grind⟩

theorem add (hx : Has x a) (hy : Has y b) : Has (x.add y) (a + b) := by
  unfold Ball.add
  cases alike : Nat.beq x.den y.den <;> refine ⟨fun defined => ?_⟩
  · have ⟨left, right⟩ := Nat.mul_ne_zero_iff.mp defined
    have := (hx.near left).scale (cast_nonneg y.den)
    have := (hy.near right).scale (cast_nonneg x.den)
    clear alike defined left right; push_casts; grind
  · have left := hx.near
    rw [Nat.eq_of_beq_eq_true alike] at left
    have := left defined; have := hy.near defined
    clear alike defined left; push_casts; grind

theorem sub (hx : Has x a) (hy : Has y b) : Has (x.sub y) (a - b) :=
  Ring.sub_eq_add_neg a b ▸ hx.add hy.neg

theorem mul (hx : Has x a) (hy : Has y b) : Has (x.mul y) (a * b) := ⟨fun defined => by
  have ⟨left, right⟩ := Nat.mul_ne_zero_iff.mp defined
  have := (hx.near left).product (hy.near right) (.gap ..) (.gap ..)
  clear defined left right; unfold Ball.mul size; push_casts; grind⟩

theorem inv (h : Has x a) : Has x.inv (1 / a) := .provided fun defined => ⟨fun apart => by
  have near := h.near (den_ne_zero defined)
  have positive := cast_pos (α := α) (den_ne_zero defined)
  have apart : x.rad < x.size := Nat.lt_of_sub_ne_zero (Nat.mul_ne_zero_iff.mp apart).1
  push_casts
  rw [cast_sub (Nat.le_of_lt apart)]
  have apart := cast_lt (α := α) apart
  rw [size, cast_gap] at apart ⊢
  generalize (x.pos : α) = p, (x.neg : α) = n, (x.rad : α) = r, (x.den : α) = d at *
  have nonzero := Lemma.ne_of_pos positive
  have cancels (c : α) : c / (a * d) * d = 1 / a * c := by
    simp only [Field.div_eq_mul_inv, Field.inv_mul]
    have := Field.mul_inv_cancel nonzero
    generalize a⁻¹ = u, d⁻¹ = v at *; grind
  have negates (c : α) : c / -(a * d) = -(c / (a * d)) := by
    simp only [Field.div_eq_mul_inv, Field.inv_neg, Ring.mul_neg]
  rw [← cancels]
  clear cancels
  rcases Lemma.abs_cases (p - n) with same | same <;> rw [same] at apart ⊢ <;> clear same
  · have := (near.inverse apart).scale (Preorder.le_of_lt positive)
    generalize (p - n - r) * (p - n + r) / (a * d) = q at this ⊢
    clear negates; grind
  · have := (Within.inverse (a := -(a * d)) (by clear negates; grind) apart).scale
      (Preorder.le_of_lt positive)
    rw [negates] at this
    generalize (-(p - n) - r) * (-(p - n) + r) / (a * d) = q at this ⊢
    clear negates; grind⟩

/-- The divisor comes inverted, since the inverse of a fraction needs no ball. -/
theorem div (hx : Has x a) (hy : Has y (1 / b)) : Has (x.mul y) (a / b) := by
  rw [Field.div_eq_mul_inv, ← Lemma.one_div]; exact hx.mul hy

theorem pow (h : Has x a) (k : Nat) : Has (x.pow k) (a ^ k) := ⟨fun defined => by
  simp only [Ball.pow, size, ← cast_pow]
  push_casts
  rw [cast_sub (Nat.pow_le_pow_left (Nat.le_add_right ..) k), ← CommSemiring.mul_pow]
  push_casts
  cases k with
  | zero => simp only [Semiring.pow_zero]; grind
  | succ k =>
    refine ((h.near fun zero => defined ?_).power (.gap ..) _).2
    exact Nat.mul_eq_zero.mpr (.inr zero)⟩

theorem positive (h : Has x a) (says : x.isPositive = true) : 0 < a := by
  have ⟨above, defined⟩ := (Bool.and_eq_true ..).mp says
  have := h.near (den_ne_zero defined)
  have above := cast_le (α := α) (Nat.le_of_ble_eq_true above)
  push_casts at above
  exact lt_of_mul (cast_pos (den_ne_zero defined)) (by grind)

theorem nonneg (h : Has x a) (says : x.isNonneg = true) : 0 ≤ a := by
  have ⟨above, defined⟩ := (Bool.and_eq_true ..).mp says
  have := h.near (den_ne_zero defined)
  have above := cast_le (α := α) (Nat.le_of_ble_eq_true above)
  push_casts at above
  exact le_of_mul (cast_pos (den_ne_zero defined)) (by grind)

theorem lt (hx : Has x a) (hy : Has y b) (h : (y.sub x).isPositive = true) : a < b := by
  have := (hy.sub hx).positive h; grind

theorem le (hx : Has x a) (hy : Has y b) (h : (y.sub x).isNonneg = true) : a ≤ b := by
  have := (hy.sub hx).nonneg h; grind

theorem different (hx : Has x a) (hy : Has y b) (h : (y.sub x).abs.isPositive = true) : a ≠ b := by
  have := (hy.sub hx).abs.positive h; unfold Reals.abs at this; grind

theorem equal (hx : Has x a) (hy : Has y b) (h : (y.sub x).abs.negate.isNonneg = true) : a = b := by
  have := (hy.sub hx).abs.neg.nonneg h; unfold Reals.abs at this; grind

end Has

/-- The ends of a ball of numbers that are not negative, in units of `1 / s`. -/
def lower (x : Ball) (s : Nat) : Nat := (x.pos -ₙ (x.neg +ₙ x.rad)) *ₙ s /ₙ x.den
def upper (x : Ball) (s : Nat) : Nat := (x.pos +ₙ x.rad -ₙ x.neg) *ₙ s /ₙ x.den +ₙ #1

theorem le_quotient {m d : Nat} (defined : d ≠ 0) (h : a * d ≤ m) (s : Nat) :
    a * s ≤ (m *ₙ s /ₙ d +ₙ #1 : Nat) := by
  have rounded := (cast_div (α := α) (m * s) defined).2
  have := OrderedRing.mul_le_mul_of_nonneg_right h (cast_nonneg s)
  push_casts at rounded ⊢
  exact le_of_mul (cast_pos defined) (by grind)

theorem quotient_le {m d : Nat} (defined : d ≠ 0) (h : m ≤ a * d) (s : Nat) :
    (m *ₙ s /ₙ d : Nat) ≤ a * s := by
  have rounded := (cast_div (α := α) (m * s) defined).1
  have := OrderedRing.mul_le_mul_of_nonneg_right h (cast_nonneg s)
  push_casts at rounded ⊢
  exact le_of_mul (cast_pos defined) (by grind)

theorem Has.lower_le (h : Has x a) (defined : x.den ≠ 0) (nonneg : 0 ≤ a) (s : Nat) :
    (x.lower s : α) ≤ a * s := by
  refine quotient_le defined ?_ s
  have := h.near defined
  have := OrderedRing.mul_nonneg nonneg (cast_nonneg x.den)
  have cases := cast_sub_cases (α := α) x.pos (x.neg + x.rad)
  push_casts at cases ⊢; grind

theorem Has.le_upper (h : Has x a) (defined : x.den ≠ 0) (s : Nat) : a * s ≤ x.upper s := by
  refine le_quotient defined ?_ s
  have := h.near defined
  have below := sub_le_cast (α := α) (x.pos + x.rad) x.neg
  push_casts at below ⊢; grind

end Ball
end ResiMind
