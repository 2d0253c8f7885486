import ResiMind.Laws.Naturals
import ResiMind.Laws.Sums
/-!
# Laws of factorials and binomial coefficients

The upper number of a binomial coefficient may be any number.
-/
namespace ResiMind
open Lean.Grind Reals
open Naturals (rising)
attribute [local instance] Ring.intCast
variable {α : Type} [Reals α]

namespace Lemma
theorem product_ofNat (n : Nat) (f : α → α) : product 1 (OfNat.ofNat n) f = productOf 1 f n :=
  Law.product_unrolled _ _ f n (Semiring.add_comm _ _)
theorem productOf_id : ∀ n, productOf (1 : α) (fun k => k) n = OfNat.ofNat (rising 0 n)
  | 0 => rfl
  | n + 1 => by
    rw [productOf_succ, productOf_id n, Naturals.rising_succ, Semiring.ofNat_mul, Nat.zero_add,
      Semiring.ofNat_succ n, Semiring.add_comm]
theorem factorial_ofNat (n : Nat) : factorial (OfNat.ofNat n : α) = OfNat.ofNat (rising 0 n) := by
  rw [factorial, product_ofNat, productOf_id]

/-- The binomial coefficient, with a `Nat` below. -/
noncomputable def choose (a : α) (k : Nat) : α := productOf 1 (fun j => (a + 1 - j) / j) k

theorem binom_ofNat (a : α) (k : Nat) : binom a (OfNat.ofNat k) = choose a k := by
  rw [binom, if_neg (Std.not_lt.mpr (OrderedRing.ofNat_nonneg k)), product_ofNat, choose]
theorem one_add_ne_zero (k : Nat) : (1 + OfNat.ofNat k : α) ≠ 0 := by
  rw [Semiring.add_comm, ← Semiring.ofNat_succ]; exact ne_of_pos (ofNat_pos k.succ_pos)
theorem choose_succ (a : α) (k : Nat) :
    choose a (k + 1) = choose a k * (a - OfNat.ofNat k) / (1 + OfNat.ofNat k) := by
  rw [choose, productOf_succ, Field.mul_div, ← choose]
  generalize (OfNat.ofNat k : α) = j
  rw [show a + 1 - (1 + j) = a - j by grind]
theorem choose_succ_succ (a : α) (k : Nat) :
    choose (a + 1) (k + 1) = choose a k * (a + 1) / (1 + OfNat.ofNat k) := by
  induction k with
  | zero =>
    rw [choose_succ, Ring.sub_eq_add_neg, AddCommGroup.neg_zero, Semiring.add_zero (a + 1)]; rfl
  | succ k ih =>
    rw [choose_succ, ih, choose_succ, Semiring.ofNat_succ k]
    congr 1
    simp only [Field.div_eq_mul_inv]
    generalize (OfNat.ofNat k : α) = j, choose a k = c
    generalize (1 + j)⁻¹ = i
    grind
theorem pascal (a : α) (k : Nat) : choose (a + 1) (k + 1) = choose a (k + 1) + choose a k := by
  have nonzero := one_add_ne_zero (α := α) k
  rw [choose_succ_succ, choose_succ, Field.div_add nonzero]
  generalize (OfNat.ofNat k : α) = j
  congr 1
  clear nonzero
  grind
theorem choose_of_lt {n k : Nat} (h : n < k) : choose (OfNat.ofNat n : α) k = 0 := by
  induction h with
  | refl =>
    rw [choose_succ, AddCommGroup.sub_self, Semiring.mul_zero, Field.div_eq_mul_inv,
      Semiring.zero_mul]
  | step _ ih => rw [choose_succ, ih, Semiring.zero_mul, Field.div_eq_mul_inv, Semiring.zero_mul]
theorem whole_choose (k : Nat) (a : Int) : floor (choose (a : α) k) = choose (a : α) k := by
  induction k generalizing a with
  | zero => exact Law.whole_num 1
  | succ k ih =>
    let P (a : Int) := floor (choose (a : α) (k + 1)) = choose (a : α) (k + 1)
    have step (a : Int) : P (a + 1) ↔ P a := by
      simp only [P, cast_succ, pascal]
      refine ⟨fun h => ?_, fun h => Law.whole_add _ _ h (ih a)⟩
      simpa only [AddCommGroup.add_sub_cancel] using Law.whole_sub _ _ h (ih a)
    have steps (a : Int) (n : Nat) : P (a + n) ↔ P a := by
      induction n with
      | zero => rw [Int.natCast_zero, Int.add_zero]
      | succ n ih => rw [Int.natCast_succ, ← Int.add_assoc, step, ih]
    have zero : P 0 := by
      simp only [P, Ring.intCast_zero, choose_of_lt k.succ_pos, Law.whole_num 0]
    obtain ⟨n, rfl | rfl⟩ := Int.eq_nat_or_neg a
    · exact Int.zero_add n ▸ (steps 0 n).mpr zero
    · exact (steps (-n) n).mp (by rwa [Int.add_left_neg])
theorem choose_mul (m k : Nat) :
    choose (OfNat.ofNat (m + k) : α) k * OfNat.ofNat (rising 0 k) = OfNat.ofNat (rising m k) := by
  induction k with
  | zero => exact Semiring.one_mul _
  | succ k ih =>
    rw [Naturals.rising_succ, Naturals.rising_succ, Semiring.ofNat_mul, Semiring.ofNat_mul, ← ih,
      Nat.zero_add, ← Nat.add_assoc, Semiring.ofNat_succ (m + k), choose_succ_succ,
      Semiring.ofNat_succ k, Semiring.add_comm (OfNat.ofNat k), CommSemiring.mul_left_comm,
      Field.div_mul_cancel (one_add_ne_zero k), CommSemiring.mul_left_comm, Semiring.mul_assoc]
theorem rising_ne_zero (m k : Nat) : (OfNat.ofNat (rising m k) : α) ≠ 0 :=
  ne_of_pos (ofNat_pos (Naturals.rising_pos m k))
theorem choose_factorials (m k : Nat) : choose (OfNat.ofNat (m + k) : α) k =
    OfNat.ofNat (rising 0 (m + k)) / (OfNat.ofNat (rising 0 k) * OfNat.ofNat (rising 0 m)) := by
  rw [Naturals.rising_add, Nat.zero_add, Nat.mul_comm, Semiring.ofNat_mul, ← choose_mul m k,
    Semiring.mul_assoc, ← Field.div_mul,
    Field.div_mul_cancel (mul_ne_zero (rising_ne_zero 0 k) (rising_ne_zero 0 m))]
theorem choose_shuffles (m k : Nat) :
    choose (OfNat.ofNat (m + k) : α) k = OfNat.ofNat (Naturals.shuffles m k) := by
  obtain ⟨c, hc⟩ := exists_int (whole_choose (α := α) k (m + k : Nat))
  have product := congrArg whole (choose_mul (α := α) m k)
  rw [cast_nat] at hc
  rw [hc, ← cast_nat (rising 0 k), ← Ring.intCast_mul, whole_cast, whole_ofNat] at product
  rw [hc, ← cast_nat, Naturals.shuffles, Naturals.factorial, Naturals.halves_eq, Naturals.halves_eq]
  change _ = (((rising m k : Int) / (rising 0 k : Int) : Int) : α)
  rw [← product, Int.mul_ediv_cancel _ (by have := Naturals.rising_pos 0 k; omega)]
end Lemma

namespace Law
open Lemma
theorem whole_factorial (n : α) : floor (factorial n) = factorial n := by
  rw [factorial, product, productOf_id, whole_num]
theorem one_le_factorial (n : α) : 1 ≤ factorial n := by
  rw [factorial, product, productOf_id, ← cast_nat (rising _ _)]
  exact Std.le_trans (Std.le_of_eq (cast_nat 1).symm)
    (cast_le.mpr (Int.ofNat_le.mpr (Naturals.rising_pos _ _)))
theorem factorial_num (n r : Nat) : Nat.beq (Naturals.factorial n) r = true →
    factorial (OfNat.ofNat n : α) = (OfNat.ofNat r : α) := fun h => by
  rw [factorial_ofNat, ← Nat.eq_of_beq_eq_true h, Naturals.factorial, Naturals.halves_eq]
theorem factorial_succ (n : α) :
    floor n = n → 0 ≤ n → factorial (n + 1) = (n + 1) * factorial n := fun hn nonneg => by
  rw [factorial, product_last _ _ _ (whole_num 1) (whole_add n 1 hn (whole_num 1)) (by grind),
    AddCommGroup.add_sub_cancel, CommSemiring.mul_comm, factorial]

theorem factorial_pos (n : α) : 0 < factorial n := by have := one_le_factorial n; grind
theorem factorial_pred (n : α) :
    floor n = n → 0 ≤ n → factorial n = factorial (n + 1) / (n + 1) := fun whole nonneg => by
  have : n + 1 ≠ 0 := by grind
  rw [factorial_succ n whole nonneg]
  grind
theorem binom_product (a k : α) : 0 ≤ k → binom a k = product 1 k fun j => (a + 1 - j) / j :=
  fun h => if_neg (Std.not_lt.mpr h)
theorem binom_of_neg (a k : α) : k < 0 → binom a k = 0 := fun h => if_pos h
theorem whole_binom (a k : α) : floor a = a → floor (binom a k) = binom a k := fun h => by
  obtain ⟨a, rfl⟩ := exists_int h
  unfold binom
  split
  · exact whole_num 0
  · exact whole_choose _ a
theorem binom_factorials (n k : α) : floor n = n → floor k = k → 0 ≤ k → k ≤ n →
    binom n k = factorial n / (factorial k * factorial (n - k)) := fun hn hk nonneg h => by
  obtain ⟨m, rfl⟩ := exists_steps hk hn h
  obtain ⟨k, rfl⟩ := exists_nat hk nonneg
  rw [Semiring.add_comm, AddCommGroup.add_sub_cancel, ← Semiring.ofNat_add, binom_ofNat,
    choose_factorials, factorial_ofNat, factorial_ofNat, factorial_ofNat]
theorem binom_num (n k r : Nat) : Nat.beq (Naturals.binom n k) r = true →
    binom (OfNat.ofNat n : α) (OfNat.ofNat k : α) = (OfNat.ofNat r : α) := fun h => by
  rw [← Nat.eq_of_beq_eq_true h, binom_ofNat, Naturals.binom]
  cases within : Nat.ble k n
  · exact choose_of_lt (Nat.lt_of_not_le (Nat.not_le_of_not_ble_eq_true (by simp [within])))
  · obtain ⟨m, rfl⟩ := Nat.exists_eq_add_of_le' (Nat.le_of_ble_eq_true within)
    rw [Nat.sub_eq, Nat.add_sub_cancel]
    cases Nat.ble k m
    · refine Eq.trans ?_ (choose_shuffles k m)
      rw [choose_factorials, choose_factorials, Nat.add_comm, CommSemiring.mul_comm]
    · exact choose_shuffles m k
end Law

end ResiMind
