import ResiMind.Laws.Exponentials
import ResiMind.Laws.Integers
import ResiMind.Laws.Naturals
/-!
# Laws of powers

Powers whose exponent is any number: a whole exponent multiplies, and another goes through `exp`.
-/
namespace ResiMind
open Lean.Grind Reals
attribute [local instance] Ring.intCast
variable {α : Type} [Reals α]

namespace Lemma
theorem pow_cast (a : α) (n : Int) : pow a (n : α) = a ^ n := by
  rw [pow, if_pos (floor_cast n), whole_cast]
theorem inv_npow (a : α) : ∀ k : Nat, a⁻¹ ^ k = (a ^ k)⁻¹
  | 0 => by rw [Semiring.pow_zero, Semiring.pow_zero, Field.inv_one]
  | k + 1 => by rw [Semiring.pow_succ, Semiring.pow_succ, Field.inv_mul, inv_npow a k]
end Lemma

namespace Law
open Lemma
theorem pow_num (a : α) (k : Nat) : pow a (OfNat.ofNat k : α) = a ^ k := by
  rw [← cast_nat, pow_cast, Field.zpow_natCast]
theorem pow_neg (a b : α) : pow a (-b) = 1 / pow a b := by
  rw [one_div]
  by_cases h : floor b = b
  · obtain ⟨b, rfl⟩ := exists_int h
    rw [← Ring.intCast_neg, pow_cast, pow_cast, Field.zpow_neg]
  · have opposite : floor (-b) ≠ -b := fun whole =>
      h (AddCommGroup.neg_neg b ▸ whole_neg _ whole)
    rw [pow, pow, if_neg h, if_neg opposite, Ring.neg_mul, exp_neg, one_div, Field.inv_mul]
    rcases sgn_cases a with ⟨_, h⟩ | ⟨_, h⟩ | ⟨_, h⟩ <;>
      simp only [h, Field.inv_neg, Field.inv_one, Field.inv_zero]
theorem pow_exp (a b : α) : 0 < a → pow a b = exp (b * ln a) := fun ha => by
  by_cases h : floor b = b
  · obtain ⟨b, rfl⟩ := exists_int h
    obtain ⟨k, rfl | rfl⟩ := Int.eq_nat_or_neg b
    · rw [cast_nat, pow_num, exp_times, Reals.exp_ln a ha]
    · rw [Ring.intCast_neg, cast_nat, pow_neg, pow_num, Ring.neg_mul, exp_neg, exp_times,
        Reals.exp_ln a ha]
  · rw [pow, if_neg h, Lemma.sgn_of_pos ha, Semiring.one_mul]
theorem zero_pow (b : α) : 0 < b → pow 0 b = 0 := fun hb => by
  by_cases h : floor b = b
  · obtain ⟨k, rfl⟩ := exists_nat h (Preorder.le_of_lt hb)
    rw [pow_num, zero_npow (Nat.pos_of_ne_zero fun zero => ne_of_pos hb (by rw [zero]))]
  · rw [pow, if_neg h, sgn_zero, Semiring.zero_mul]
theorem pow_root (a : α) (k : Nat) (q : α) :
    0 ≤ a → 0 < q → pow a ((OfNat.ofNat k : α) / q) = root q a ^ k := fun ha hq => by
  rcases PartialOrder.le_iff_lt_or_eq.mp ha with ha | rfl
  · rw [pow_exp _ _ ha, root_exp _ _ ha, ← exp_times, Field.div_mul, Field.mul_div]
  · rcases Nat.eq_zero_or_pos k with rfl | hk
    · rw [root_zero, Field.div_eq_mul_inv, Semiring.zero_mul, pow_num 0 0]
    · rw [root_zero, zero_npow hk, zero_pow _ (div_pos (ofNat_pos hk) hq)]
theorem pow_add (a m n : α) : floor m = m → floor n = n → a ≠ 0 ∨ (0 ≤ m ∧ 0 ≤ n) →
    pow a (m + n) = pow a m * pow a n := by
  rintro hm hn (ha | ⟨m0, n0⟩)
  · obtain ⟨m, rfl⟩ := exists_int hm
    obtain ⟨n, rfl⟩ := exists_int hn
    rw [← Ring.intCast_add, pow_cast, pow_cast, pow_cast, Field.zpow_add ha]
  · obtain ⟨m, rfl⟩ := exists_nat hm m0
    obtain ⟨n, rfl⟩ := exists_nat hn n0
    rw [← Semiring.ofNat_add, pow_num, pow_num, pow_num, Semiring.pow_add]
theorem pow_mul (a m n : α) :
    floor m = m → floor n = n → pow a (m * n) = pow (pow a m) n := fun hm hn => by
  obtain ⟨m, rfl⟩ := exists_int hm
  obtain ⟨n, rfl⟩ := exists_int hn
  rw [← Ring.intCast_mul, pow_cast, pow_cast, pow_cast]
  obtain ⟨m, rfl | rfl⟩ := Int.eq_nat_or_neg m <;> obtain ⟨n, rfl | rfl⟩ := Int.eq_nat_or_neg n <;>
    simp only [Int.neg_mul, Int.mul_neg, Field.zpow_neg, ← Int.natCast_mul, Field.zpow_natCast,
      npow_mul, inv_npow]
theorem mul_pow (a b n : α) : floor n = n → pow (a * b) n = pow a n * pow b n := fun hn => by
  obtain ⟨n, rfl⟩ := exists_int hn
  obtain ⟨n, rfl | rfl⟩ := Int.eq_nat_or_neg n <;>
    simp only [pow_cast, Field.zpow_neg, Field.zpow_natCast, CommSemiring.mul_pow, Field.inv_mul]
theorem pow_ne_zero (a b : α) : a ≠ 0 → pow a b ≠ 0 := fun ha => by
  unfold pow
  split
  · obtain ⟨n, h | h⟩ := Int.eq_nat_or_neg (whole b) <;>
      simp only [h, Field.zpow_neg, Field.zpow_natCast, ne_eq, Field.inv_eq_zero_iff] <;>
      exact fun zero => ha (Field.of_pow_eq_zero a n zero)
  · exact mul_ne_zero (by have := sgn_cases a; grind) (ne_of_pos (exp_pos _))
theorem neg_one_pow (n : α) : floor n = n → pow (-1) n = 1 - 2 * mod n 2 := fun hn => by
  have hq := whole_floor (n / 2)
  have low := floor_le (n / 2)
  have high := lt_floor_add_one (n / 2)
  unfold mod
  generalize floor (n / 2) = q at *
  have twice := whole_mul 2 q (whole_num 2) hq
  have even : pow (-1) (2 * q) = 1 := by
    rw [pow_mul _ _ _ (whole_num 2) hq, pow_num _ 2, show (-1 : α) ^ 2 = 1 by grind,
      pow_exp _ _ OrderedRing.zero_lt_one, ln_one, Semiring.mul_zero, exp_zero]
  have parity : n = 2 * q ∨ n = 2 * q + 1 := by
    have := gap n _ hn twice
    have := gap n _ hn (whole_add _ 1 twice (whole_num 1))
    clear even twice hq hn
    grind
  rcases parity with rfl | rfl
  · rw [even]; grind
  · rw [pow_add _ _ _ twice (whole_num 1) (.inl (by grind)), even, pow_num _ 1]; grind

theorem whole_power (a n : α) :
    floor a = a → floor n = n → 0 ≤ n → floor (pow a n) = pow a n := fun ha hn nonneg => by
  obtain ⟨n, rfl⟩ := exists_nat hn nonneg
  rw [pow_num, whole_pow a n ha]
/-- `(a ^ n - b ^ n) / m` is whole if `(a - b) / m` is. -/
theorem whole_pow_sub (a b m n : α) : floor a = a → floor b = b → floor n = n → 0 ≤ n →
    floor ((a - b) / m) = (a - b) / m →
    floor ((pow a n - pow b n) / m) = (pow a n - pow b n) / m := by
  have step (x y : α) : (x * a - y * b) / m = (x - y) / m * a + y * ((a - b) / m) := by
    simp only [Field.div_eq_mul_inv]; generalize m⁻¹ = i; grind
  intro ha hb hn nonneg h
  obtain ⟨k, rfl⟩ := exists_nat hn nonneg
  rw [pow_num, pow_num]
  clear hn nonneg
  induction k with
  | zero =>
    rw [Semiring.pow_zero, Semiring.pow_zero, AddCommGroup.sub_self, Field.div_eq_mul_inv,
      Semiring.zero_mul, whole_num 0]
  | succ k ih =>
    rw [Semiring.pow_succ, Semiring.pow_succ, step]
    exact whole_add _ _ (whole_mul _ _ ih ha) (whole_mul _ _ (whole_pow b k hb) h)
/-- A power is its residue plus a multiple of the modulus. -/
theorem pow_residue (a n m r : Nat) (h : Nat.beq (Nat.mod (Naturals.powMod a n m) m) r = true) :
    floor ((pow (OfNat.ofNat a : α) (OfNat.ofNat n) - OfNat.ofNat r) / OfNat.ofNat m) =
      (pow (OfNat.ofNat a : α) (OfNat.ofNat n) - OfNat.ofNat r) / OfNat.ofNat m := by
  have residue : Naturals.powMod a n m % m = r := Nat.eq_of_beq_eq_true h
  rw [Naturals.powMod_eq, Nat.mod_mod] at residue
  rcases Nat.eq_zero_or_pos m with rfl | positive
  · rw [Field.div_zero, whole_num 0]
  · rw [pow_num, ← cast_nat a, ← Ring.intCast_pow, ← Int.natCast_pow, cast_nat,
      ← Nat.div_add_mod' (a ^ n) m, residue, Semiring.ofNat_add, AddCommGroup.add_sub_cancel,
      Semiring.ofNat_mul, ← Field.div_mul, Field.div_mul_cancel (ne_of_pos (ofNat_pos positive)),
      whole_num]
end Law

end ResiMind
