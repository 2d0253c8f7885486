/-!
# Signs without `Int`

The kernel computes on `Nat` with GMP, but unfolds `Int` operations step by step. So the checkers
work modulo a number larger than anything they need to tell from zero.
-/
namespace ResiMind.Modular
open Lean.Grind
attribute [local instance] Semiring.natCast Ring.intCast

/-- A power of the representative nearest zero, since a negative number is as long as `modulus`. -/
noncomputable def pow (modulus a k : Nat) : Nat :=
  let a := Nat.mod a modulus
  let opposite := Nat.sub modulus a
  (Nat.ble a opposite).rec
    ((Nat.beq (Nat.mod k (nat_lit 2)) (nat_lit 0)).rec
      (Nat.sub modulus (Nat.mod (Nat.pow opposite k) modulus)) (Nat.pow opposite k))
    (Nat.pow a k)

variable {α : Type} [CommRing α] {modulus : Nat}

theorem cast_mod (zero : (modulus : α) = 0) (a : Nat) : (Nat.mod a modulus : α) = (a : α) := by
  change ((a % modulus : Nat) : α) = _
  have := congrArg (Nat.cast (R := α)) (Nat.div_add_mod a modulus)
  simp only [Semiring.natCast_add, Semiring.natCast_mul, zero] at this
  grind

theorem cast_negate (zero : (modulus : α) = 0) (positive : 0 < modulus) (a : Nat) :
    (Nat.sub modulus (Nat.mod a modulus) : α) = -(a : α) := by
  have sum : Nat.sub modulus (Nat.mod a modulus) + Nat.mod a modulus = modulus :=
    Nat.sub_add_cancel (Nat.le_of_lt (Nat.mod_lt a positive))
  have := congrArg (Nat.cast (R := α)) sum
  simp only [Semiring.natCast_add, cast_mod zero, zero] at this
  grind

theorem cast_pow (zero : (modulus : α) = 0) (positive : 0 < modulus) (a k : Nat) :
    (pow modulus a k : α) = (a : α) ^ k := by
  have parity (k : Nat) : (-(a : α)) ^ k = if k % 2 = 0 then (a : α) ^ k else -(a : α) ^ k := by
    induction k <;> simp only [Semiring.pow_zero, Semiring.pow_succ] <;> grind
  dsimp only [pow]
  cases Nat.ble (Nat.mod a modulus) (Nat.sub modulus (Nat.mod a modulus))
  · cases even : Nat.beq (Nat.mod k 2) 0 <;>
      simp only [cast_negate zero positive, Nat.pow_eq, Semiring.natCast_pow, parity]
    · rw [if_neg (show k % 2 ≠ 0 from Nat.ne_of_beq_eq_false even), AddCommGroup.neg_neg]
    · rw [if_pos (show k % 2 = 0 from Nat.eq_of_beq_eq_true even)]
  · simp only [Nat.pow_eq, Semiring.natCast_pow, cast_mod zero]

/-- `value` and `n` agree modulo `modulus`. -/
def Congruent (modulus value : Nat) (n : Int) : Prop :=
  ∀ (α : Type) [CommRing α], (modulus : α) = 0 → 0 < modulus → (value : α) = (n : α)

namespace Congruent
variable {a b : Nat} {m n : Int}

theorem refl (a : Nat) : Congruent modulus a a := fun _ _ _ _ => (Ring.intCast_natCast a).symm

theorem reduce (h : Congruent modulus a m) : Congruent modulus (Nat.mod a modulus) m :=
  fun α _ zero positive => by rw [cast_mod zero, h α zero positive]

theorem neg (h : Congruent modulus a m) :
    Congruent modulus (Nat.sub modulus (Nat.mod a modulus)) (-m) :=
  fun α _ zero positive => by rw [cast_negate zero positive, h α zero positive, Ring.intCast_neg]

theorem add (ha : Congruent modulus a m) (hb : Congruent modulus b n) :
    Congruent modulus (Nat.add a b) (m + n) := fun α _ zero positive => by
  rw [Ring.intCast_add, ← ha α zero positive, ← hb α zero positive]; exact Semiring.natCast_add ..

theorem mul (ha : Congruent modulus a m) (hb : Congruent modulus b n) :
    Congruent modulus (Nat.mul a b) (m * n) := fun α _ zero positive => by
  rw [Ring.intCast_mul, ← ha α zero positive, ← hb α zero positive]; exact Semiring.natCast_mul ..

theorem pow (h : Congruent modulus a m) (k : Nat) : Congruent modulus (pow modulus a k) (m ^ k) :=
  fun α _ zero positive => by rw [cast_pow zero positive, h α zero positive, Ring.intCast_pow]

end Congruent

/-- Lets a proof work in any ring where `modulus` is zero, in place of congruences. -/
theorem dvd_of_cast {n : Int} (positive : 0 < modulus)
    (h : ∀ (α : Type) [CommRing α], (modulus : α) = 0 → (n : α) = 0) : (modulus : Int) ∣ n := by
  have : NeZero modulus := ⟨by omega⟩
  have zero := h (Fin modulus) ((IsCharP.natCast_eq_zero_iff modulus modulus).mpr (Nat.mod_self _))
  exact Int.dvd_of_emod_eq_zero ((IsCharP.intCast_eq_zero_iff modulus n).mp zero)

theorem Congruent.dvd_iff {value : Nat} {n : Int} (h : Congruent modulus value n)
    (positive : 0 < modulus) : (modulus : Int) ∣ n ↔ Nat.mod value modulus = 0 := by
  have difference : (modulus : Int) ∣ n - value := dvd_of_cast positive fun α _ zero => by
    rw [Ring.intCast_sub, Ring.intCast_natCast, h α zero positive, AddCommGroup.sub_self]
  rw [Int.dvd_iff_dvd_of_dvd_sub difference, Int.natCast_dvd_natCast]
  exact Nat.dvd_iff_mod_eq_zero

end ResiMind.Modular
