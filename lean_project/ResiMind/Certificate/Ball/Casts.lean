import ResiMind.Laws.Signs
/-!
# The kernel's arithmetic, seen from the real numbers

The kernel is quick only with `Nat`, so a signed number is a pair of them, read as a difference.
-/
namespace ResiMind.Ball
open Lean.Grind
attribute [scoped instance] Semiring.natCast

-- The primitives by name, since an instance costs the kernel more than the operation does.
scoped infixl:65 " +ₙ " => Nat.add
scoped infixl:65 " -ₙ " => Nat.sub
scoped infixl:70 " *ₙ " => Nat.mul
scoped infixl:70 " /ₙ " => Nat.div
scoped infixr:75 " ^ₙ " => Nat.pow
scoped macro:max "#" n:num : term => `(nat_lit $n)

/-- The absolute value of `p - n`. -/
def gap (p n : Nat) : Nat := (p -ₙ n) +ₙ (n -ₙ p)

/-- 1 if `(p - n) ^ k` is negative, and otherwise 0. -/
def flips (p n k : Nat) : Nat := Nat.mod k #2 -ₙ (#1 -ₙ (n -ₙ p))

variable {α : Type} [Reals α]

theorem div_eq (m n : Nat) : m /ₙ n = m / n := rfl

theorem cast_literal (n : Nat) : ((no_index (OfNat.ofNat n) : Nat) : α) = OfNat.ofNat n :=
  Semiring.natCast_eq_ofNat n

/-- Moves casts inwards, as far as subtractions and divisions. -/
scoped macro "push_casts" location:(Lean.Parser.Tactic.location)? : tactic =>
  `(tactic| simp only [Nat.add_eq, Nat.mul_eq, Nat.sub_eq, Nat.pow_eq, div_eq,
    Nat.reduceSub, Semiring.natCast_add, Semiring.natCast_mul, Semiring.natCast_pow, cast_literal]
    $[$location]?)

theorem cast_nonneg (n : Nat) : (0 : α) ≤ n := OrderedRing.natCast_nonneg
theorem cast_pos {n : Nat} (h : n ≠ 0) : (0 : α) < n :=
  OrderedRing.pos_natCast_of_pos n (Nat.pos_of_ne_zero h)
theorem cast_le {m n : Nat} (h : m ≤ n) : (m : α) ≤ n := OrderedRing.natCast_le_natCast_of_le m n h
theorem cast_lt {m n : Nat} (h : m < n) : (m : α) < n := OrderedRing.natCast_lt_natCast_of_lt m n h

theorem cast_sub {p n : Nat} (h : n ≤ p) : ((p - n : Nat) : α) = p - n := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le h
  rw [Nat.add_sub_cancel_left, Semiring.natCast_add]; grind

theorem cast_sub_cases (p n : Nat) :
    (n : α) ≤ p ∧ ((p - n : Nat) : α) = p - n ∨ (p : α) ≤ n ∧ ((p - n : Nat) : α) = 0 :=
  (Nat.le_total n p).imp (fun h => ⟨cast_le h, cast_sub h⟩)
    fun h => ⟨cast_le h, Nat.sub_eq_zero_of_le h ▸ Semiring.natCast_zero⟩

theorem sub_le_cast (p n : Nat) : (p - n : α) ≤ (p - n : Nat) := by
  have := cast_sub_cases (α := α) p n; grind

theorem cast_div (x : Nat) {d : Nat} (h : d ≠ 0) :
    ((x / d : Nat) : α) * d ≤ x ∧ (x : α) ≤ ((x / d : Nat) + 1) * d := by
  have low := cast_le (α := α) (Nat.div_mul_le_self x d)
  have high := cast_le (α := α) (Nat.le_of_lt (Nat.lt_mul_div_succ x (Nat.pos_of_ne_zero h)))
  rw [Nat.mul_comm] at high
  push_casts at low high
  exact ⟨low, high⟩

theorem cast_gap (p n : Nat) : (gap p n : α) = Reals.abs (p - n : α) := by
  have := cast_sub_cases (α := α) p n
  have := cast_sub_cases (α := α) n p
  unfold gap Reals.abs; push_casts; grind

theorem cast_pow (p n k : Nat) : (p - n : α) ^ k =
    (gap p n ^ₙ k *ₙ (#1 -ₙ flips p n k) : Nat) - (gap p n ^ₙ k *ₙ flips p n k : Nat) := by
  have flipped : flips p n k = k % 2 - (1 - (n - p)) := rfl
  have unsigned (h : flips p n k = 0) (same : (p - n : α) ^ k = (gap p n : α) ^ k) :
      (p - n : α) ^ k =
        (gap p n ^ₙ k *ₙ (#1 -ₙ flips p n k) : Nat) - (gap p n ^ₙ k *ₙ flips p n k : Nat) := by
    rw [h, same]; push_casts; grind
  by_cases order : n ≤ p
  · refine unsigned (by omega) ?_
    have := cast_le (α := α) order
    rw [cast_gap, Law.abs_of_nonneg _ (by grind)]
  · have negative : (p - n : α) = -(gap p n : α) := by
      have := cast_lt (α := α) (Nat.lt_of_not_le order)
      rw [cast_gap, Law.abs_of_nonpos _ (by grind), AddCommGroup.neg_neg]
    by_cases odd : k % 2 = 1
    · rw [show flips p n k = 1 by omega, negative, Lemma.neg_npow_odd _ odd]
      push_casts; grind
    · refine unsigned (by omega) ?_
      rw [negative, show k = 2 * (k / 2) by omega, Lemma.npow_mul, Lemma.npow_mul]
      congr 1; grind

theorem sub_mul (a b c : α) : (a - b) * c = a * c - b * c := by grind

theorem le_of_mul {a b c : α} (positive : 0 < c) (h : a * c ≤ b * c) : a ≤ b :=
  (Field.IsOrdered.mul_le_mul_iff_of_pos_right positive).mp h

theorem lt_of_mul {a b c : α} (positive : 0 < c) (h : a * c < b * c) : a < b :=
  (Field.IsOrdered.mul_lt_mul_iff_of_pos_right positive).mp h

end ResiMind.Ball
