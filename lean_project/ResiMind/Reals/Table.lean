/-!
# The table of laws

Core Lean has no real numbers. A statement about roots, logarithms or angles is therefore made for
every type that obeys this table. The table is trusted to be true of the real numbers, and
`mathlib/Laws.lean` proves that it is.
-/
namespace ResiMind
open Lean.Grind Std
attribute [local instance] Ring.intCast

class Reals (α : Type) extends Field α, LE α, LT α, LawfulOrderLT α, IsLinearOrder α,
    OrderedRing α where
  /-- The greatest integer that is not above the number. -/
  whole : α → Int
  whole_le (a : α) : (whole a : α) ≤ a
  lt_whole_add_one (a : α) : a < (whole a : α) + 1

  exp : α → α
  exp_add (a b : α) : exp (a + b) = exp a * exp b
  add_one_le_exp (a : α) : a + 1 ≤ exp a
  exp_near (a : α) : a ^ 2 ≤ 1 → (exp a - (1 + a + a ^ 2 / 2 + a ^ 3 / 6)) ^ 2 ≤ (a ^ 4 / 16) ^ 2

  /-- The logarithm of the absolute value, as in Mathlib. A claim must show its argument positive. -/
  ln : α → α
  exp_ln (a : α) : 0 < a → exp (ln a) = a
  ln_neg (a : α) : ln (-a) = ln a

  pi : α
  pi_gt : 314159265358979323846 < pi * 10 ^ 20
  pi_lt : pi * 10 ^ 20 < 314159265358979323847

  sin : α → α
  cos : α → α
  cos_sub (a b : α) : cos (a - b) = cos a * cos b + sin a * sin b
  cos_zero : cos 0 = 1
  cos_complement (a : α) : cos (pi / 2 - a) = sin a
  sin_neg (a : α) : sin (-a) = -sin a
  sin_pos (a : α) : 0 < a → a < pi → 0 < sin a
  sin_near (a : α) : a ^ 2 ≤ 1 → (sin a - (a - a ^ 3 / 6)) ^ 2 ≤ (a ^ 4 / 16) ^ 2

  arctan : α → α
  arctan_range (a : α) : -(pi / 2) < arctan a ∧ arctan a < pi / 2
  sin_arctan (a : α) : sin (arctan a) = a * cos (arctan a)
  arctan_near (a b : α) : (arctan a - arctan b) ^ 2 ≤ (a - b) ^ 2

  /-- `HasSlope x f d` says that `f` has the derivative `d` at `x`. -/
  HasSlope : α → (α → α) → α → Prop
  derivative : α → (α → α) → α
  derivative_eq {x f d} : HasSlope x f d → derivative x f = d
  slope_const (x c : α) : HasSlope x (fun _ => c) 0
  slope_id (x : α) : HasSlope x (fun y => y) 1
  slope_add {x f g d e} : HasSlope x f d → HasSlope x g e → HasSlope x (fun y => f y + g y) (d + e)
  slope_mul {x f g d e} :
    HasSlope x f d → HasSlope x g e → HasSlope x (fun y => f y * g y) (d * g x + f x * e)
  slope_comp {x f g d e} :
    HasSlope x g e → HasSlope (g x) f d → HasSlope x (fun y => f (g y)) (d * e)
  slope_inv (x : α) : x ≠ 0 → HasSlope x (fun y => 1 / y) (-1 / x ^ 2)
  slope_exp (x : α) : HasSlope x exp (exp x)
  slope_ln (x : α) : x ≠ 0 → HasSlope x ln (1 / x)
  slope_sin (x : α) : HasSlope x sin (cos x)
  slope_arctan (x : α) : HasSlope x arctan (1 / (1 + x ^ 2))
  /-- Functions have the same slope where they agree nearby, namely wherever `g` is positive. -/
  slope_nearby {x f g h d e} : HasSlope x g e → 0 < g x → (∀ y, 0 < g y → f y = h y) →
    HasSlope x h d → HasSlope x f d

end ResiMind
