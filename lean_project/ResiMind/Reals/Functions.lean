import ResiMind.Reals.Table
/-!
# What each function means

These definitions are trusted. Like Lean's division they give some value everywhere, so a statement
also has to show that each argument is in its function's domain; `terms/domain.py` says what that is.
-/
namespace ResiMind.Reals
open Lean.Grind Classical
attribute [local instance] Ring.intCast
noncomputable section
variable {α : Type} [Reals α]

def floor (a : α) : α := (whole a : α)
def abs (a : α) : α := if 0 ≤ a then a else -a
def sgn (a : α) : α := if 0 < a then 1 else if a < 0 then -1 else 0
abbrev ceil (a : α) : α := -floor (-a)
abbrev min (a b : α) : α := (a + b - abs (a - b)) / 2
abbrev max (a b : α) : α := (a + b + abs (a - b)) / 2
/-- How far `a` is from the decimal `b` that is given for it. -/
abbrev error (a b : α) : α := abs (a - b)

abbrev mod (a m : α) : α := a - m * floor (a / m)
/-- Zero just if `a` divides `b`. -/
abbrev divides (a b : α) : α := mod b a
/-- Zero just if `a` and `b` are congruent modulo `m`. -/
abbrev congruence (a b m : α) : α := mod (a - b) m
def gcd (a b : α) : α := OfNat.ofNat (Int.gcd (whole a) (whole b))
def lcm (a b : α) : α := OfNat.ofNat (Int.lcm (whole a) (whole b))

def sumOf (low : α) (f : α → α) (count : Nat) : α :=
  Nat.rec 0 (fun i total => total + f (low + OfNat.ofNat i)) count
def productOf (low : α) (f : α → α) (count : Nat) : α :=
  Nat.rec 1 (fun i total => total * f (low + OfNat.ofNat i)) count
def sum (low high : α) (f : α → α) : α := sumOf low f (whole high + 1 - whole low).toNat
def product (low high : α) (f : α → α) : α := productOf low f (whole high + 1 - whole low).toNat
def factorial (n : α) : α := product 1 n fun k => k
def binom (a k : α) : α := if k < 0 then 0 else product 1 k fun j => (a + 1 - j) / j

abbrev e : α := exp 1
abbrev log (a base : α) : α := ln a / ln base
/-- The `n`-th root, which is negative for a negative number. -/
def root (n a : α) : α := sgn a * exp (ln a / n)
abbrev sqrt (a : α) : α := root 2 a
/-- A whole exponent multiplies any base. Another needs a base that is not negative. -/
def pow (a b : α) : α := if floor b = b then a ^ whole b else sgn a * exp (b * ln a)
/-- `a` to the power `p / q`, in lowest terms. -/
abbrev radical (a p q : α) : α := pow (root q a) p
abbrev sinh (a : α) : α := (exp a - exp (-a)) / 2
abbrev cosh (a : α) : α := (exp a + exp (-a)) / 2
abbrev tanh (a : α) : α := sinh a / cosh a
abbrev coth (a : α) : α := cosh a / sinh a

abbrev degree : α := pi / 180
abbrev tan (a : α) : α := sin a / cos a
abbrev cot (a : α) : α := cos a / sin a
abbrev sec (a : α) : α := 1 / cos a
abbrev csc (a : α) : α := 1 / sin a
abbrev arcsin (a : α) : α := 2 * arctan (a / (1 + sqrt (1 - a ^ 2)))
abbrev arccos (a : α) : α := pi / 2 - arcsin a

structure Complex (α : Type) where
  (first second : α)

abbrev re (z : Complex α) : α := z.first
abbrev im (z : Complex α) : α := z.second
abbrev i : Complex α := ⟨0, 1⟩
abbrev conj (z : Complex α) : Complex α := ⟨re z, -im z⟩

namespace Complex
abbrev of (a : α) : Complex α := ⟨a, 0⟩
abbrev abs (z : Complex α) : α := sqrt (re z ^ 2 + im z ^ 2)
abbrev neg (z : Complex α) : Complex α := ⟨-re z, -im z⟩
abbrev add (z w : Complex α) : Complex α := ⟨re z + re w, im z + im w⟩
abbrev sub (z w : Complex α) : Complex α := ⟨re z - re w, im z - im w⟩
abbrev mul (z w : Complex α) : Complex α := ⟨re z * re w - im z * im w, re z * im w + im z * re w⟩
abbrev div (z w : Complex α) : Complex α :=
  ⟨(re z * re w + im z * im w) / (re w ^ 2 + im w ^ 2),
    (im z * re w - re z * im w) / (re w ^ 2 + im w ^ 2)⟩
abbrev exp (z : Complex α) : Complex α :=
  ⟨Reals.exp (re z) * cos (im z), Reals.exp (re z) * sin (im z)⟩
/-- The exponent is a natural number. -/
def pow (z : Complex α) (n : α) : Complex α := Nat.rec (of 1) (fun _ w => mul w z) (whole n).toNat
end Complex

end
end ResiMind.Reals
