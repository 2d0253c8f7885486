/-! # What is known of a number's sign, and how that carries through arithmetic -/
namespace ResiMind
open Lean.Grind Std

inductive Sign where
  | zero | positive | nonnegative | nonzero | unknown

namespace Sign

def add : Sign → Sign → Sign
  | zero, s | s, zero => s
  | positive, positive | positive, nonnegative | nonnegative, positive => positive
  | nonnegative, nonnegative => nonnegative
  | _, _ => unknown

def mul : Sign → Sign → Sign
  | zero, _ | _, zero => zero
  | positive, s | s, positive => s
  | nonnegative, nonnegative => nonnegative
  | nonzero, nonzero => nonzero
  | _, _ => unknown

def neg : Sign → Sign
  | zero => zero
  | positive | nonzero => nonzero
  | _ => unknown

def square : Sign → Sign
  | zero => zero
  | positive | nonzero => positive
  | _ => nonnegative

def excludesZero : Sign → Bool
  | positive | nonzero => true
  | _ => false

variable {α : Type} [Field α] [LE α] [LT α]

def Of : Sign → α → Prop
  | zero, a => a = 0
  | positive, a => 0 < a
  | nonnegative, a => 0 ≤ a
  | nonzero, a => a ≠ 0
  | unknown, _ => True

variable [LawfulOrderLT α] [IsLinearOrder α] [OrderedRing α] {s t : Sign} {a b : α}

theorem of_add (ha : s.Of a) (hb : t.Of b) : (s.add t).Of (a + b) := by
  cases s <;> cases t <;> simp only [add, Of] at * <;> grind

theorem of_neg (ha : s.Of a) : s.neg.Of (-a) := by
  cases s <;> simp only [neg, Of] at * <;> grind

theorem ne_zero (ha : s.Of a) (h : s.excludesZero = true) : a ≠ 0 := by
  cases s <;> simp only [excludesZero, Of] at * <;> grind

theorem of_mul (ha : s.Of a) (hb : t.Of b) : (s.mul t).Of (a * b) := by
  have nonzero (ha : a ≠ 0) (hb : b ≠ 0) : a * b ≠ 0 := fun h => (Field.of_mul_eq_zero h).elim ha hb
  cases s <;> cases t <;> simp only [mul, Of] at * <;> first
    | exact OrderedRing.mul_pos ha hb
    | exact OrderedRing.mul_nonneg (by grind) (by grind)
    | exact nonzero (by grind) (by grind)
    | simp only [ha, Semiring.zero_mul]
    | simp only [hb, Semiring.mul_zero]

theorem of_square (ha : s.Of a) : s.square.Of (a ^ 2) := by
  cases s <;> simp only [square, Of] at * <;> first
    | exact OrderedRing.sq_nonneg
    | exact OrderedRing.sq_pos (by grind)
    | grind

end Sign
end ResiMind
