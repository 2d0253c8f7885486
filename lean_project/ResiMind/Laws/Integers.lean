import ResiMind.Laws.Signs
/-!
# Laws of integers

Floors, greatest common divisors and least common multiples. `floor a = a` says that `a` is an
integer.
-/
namespace ResiMind
open Lean.Grind Reals
attribute [local instance] Ring.intCast
variable {α : Type} [Reals α]

namespace Lemma
theorem cast_le {m n : Int} : (m : α) ≤ (n : α) ↔ m ≤ n := by
  refine ⟨OrderedRing.le_of_intCast_le_intCast m n, fun h => ?_⟩
  have := OrderedRing.nonneg_intCast_of_nonneg (R := α) (n - m) (by omega)
  rwa [Ring.intCast_sub, OrderedAdd.sub_nonneg_iff] at this
theorem cast_nonneg {n : Int} : 0 ≤ (n : α) ↔ 0 ≤ n := by rw [← Ring.intCast_zero, cast_le]
theorem cast_succ (n : Int) : ((n + 1 : Int) : α) = (n : α) + 1 := by
  rw [Ring.intCast_add, Ring.intCast_one]
theorem cast_nat (n : Nat) : ((n : Int) : α) = OfNat.ofNat n := Ring.intCast_ofNat n
theorem le_whole {a : α} {n : Int} (h : (n : α) ≤ a) : n ≤ whole a :=
  Int.le_of_lt_add_one <| OrderedRing.lt_of_intCast_lt_intCast (R := α) _ _ <|
    cast_succ (α := α) _ ▸ Preorder.lt_of_le_of_lt h (lt_whole_add_one a)
theorem whole_eq {a : α} {n : Int} (low : (n : α) ≤ a) (high : a < (n : α) + 1) : whole a = n :=
  Int.le_antisymm (Int.le_of_lt_add_one <| OrderedRing.lt_of_intCast_lt_intCast (R := α) _ _ <|
    cast_succ (α := α) _ ▸ Preorder.lt_of_le_of_lt (whole_le a) high) (le_whole low)
theorem whole_cast (n : Int) : whole (n : α) = n := whole_eq (by grind) (by grind)
theorem whole_ofNat (n : Nat) : whole (OfNat.ofNat n : α) = n := by rw [← cast_nat, whole_cast]
theorem whole_add_cast (a : α) (n : Int) : whole (a + (n : α)) = whole a + n := by
  apply whole_eq <;> rw [Ring.intCast_add]
  · exact OrderedAdd.add_le_left (whole_le a) _
  · have := lt_whole_add_one a; grind
theorem floor_cast (n : Int) : floor (n : α) = (n : α) := by rw [floor, whole_cast]
theorem exists_int {a : α} (h : floor a = a) : ∃ n : Int, a = (n : α) := ⟨_, h.symm⟩
theorem exists_nat {a : α} (h : floor a = a) (nonneg : 0 ≤ a) : ∃ n : Nat, a = OfNat.ofNat n := by
  obtain ⟨n, rfl⟩ := exists_int h
  obtain ⟨n, rfl⟩ := Int.eq_ofNat_of_zero_le (cast_nonneg.mp nonneg)
  exact ⟨n, cast_nat n⟩
theorem abs_cast (n : Int) : abs (n : α) = OfNat.ofNat n.natAbs := by
  rw [← cast_nat, abs, cast_nonneg]
  split
  · congr 1; omega
  · rw [← Ring.intCast_neg]; congr 1; omega
theorem natAbs_whole {a : α} {n : Nat} (h : abs a = OfNat.ofNat n) : (whole a).natAbs = n := by
  rcases abs_cases a with sign | sign <;> rw [sign] at h
  · rw [h, whole_ofNat]; rfl
  · rw [(AddCommGroup.neg_eq_iff _ _).mp h, ← cast_nat, ← Ring.intCast_neg, whole_cast]; omega
end Lemma

namespace Law
open Lemma
theorem floor_le (a : α) : floor a ≤ a := whole_le a
theorem lt_floor_add_one (a : α) : a < floor a + 1 := lt_whole_add_one a
theorem floor_eq (a n : α) : floor n = n → n ≤ a → a < n + 1 → floor a = n := fun h low high => by
  obtain ⟨n, rfl⟩ := exists_int h
  rw [floor, whole_eq low high]
theorem floor_add (a n : α) : floor n = n → floor (a + n) = floor a + n := fun h => by
  obtain ⟨n, rfl⟩ := exists_int h
  rw [floor, floor, whole_add_cast, Ring.intCast_add]
theorem whole_num (n : Nat) : floor (OfNat.ofNat n : α) = (OfNat.ofNat n : α) := by
  rw [← cast_nat, floor_cast]
theorem whole_floor (a : α) : floor (floor a) = floor a := floor_cast _
theorem whole_neg (a : α) : floor a = a → floor (-a) = -a := fun h => by
  obtain ⟨a, rfl⟩ := exists_int h
  rw [← Ring.intCast_neg, floor_cast]
theorem whole_add (a b : α) : floor a = a → floor b = b → floor (a + b) = a + b := fun ha hb => by
  rw [floor_add a b hb, ha]
theorem whole_sub (a b : α) : floor a = a → floor b = b → floor (a - b) = a - b := fun ha hb => by
  rw [Ring.sub_eq_add_neg, whole_add _ _ ha (whole_neg b hb)]
theorem whole_mul (a b : α) : floor a = a → floor b = b → floor (a * b) = a * b := fun ha hb => by
  obtain ⟨a, rfl⟩ := exists_int ha
  obtain ⟨b, rfl⟩ := exists_int hb
  rw [← Ring.intCast_mul, floor_cast]
theorem whole_pow (a : α) (k : Nat) : floor a = a → floor (a ^ k) = a ^ k := fun h => by
  obtain ⟨a, rfl⟩ := exists_int h
  rw [← Ring.intCast_pow, floor_cast]
theorem whole_of_eq (a b : α) : a = b → floor b = b → floor a = a := fun h hb => h ▸ hb
theorem whole_gcd (a b : α) : floor (gcd a b) = gcd a b := whole_num _
theorem whole_lcm (a b : α) : floor (lcm a b) = lcm a b := whole_num _
/-- There is no integer between two neighbours. -/
theorem gap (a n : α) : floor a = a → floor n = n → a ≤ n ∨ n + 1 ≤ a := fun ha hn => by
  obtain ⟨a, rfl⟩ := exists_int ha
  obtain ⟨n, rfl⟩ := exists_int hn
  rw [← cast_succ, cast_le, cast_le]; omega
theorem step (a n next : α) :
    floor a = a → floor n = n → n + 1 = next → n ≤ a → a = n ∨ next ≤ a := fun ha hn _ _ => by
  have := gap a n ha hn
  grind
theorem mod_zero (a : α) : mod a 0 = a := by rw [mod]; grind
theorem mod_add (a b m n : α) : m ≠ 0 → floor n = n → a = b + m * n → mod a m = mod b m := by
  intro hm hn h
  have : a / m = b / m + n := by grind
  rw [mod, mod, this, floor_add _ _ hn]
  grind
/-- Gives the quotient and the remainder names. -/
theorem residue (P : Prop) (a m : α) : floor a = a → floor m = m → 0 < m →
    (∀ q r : α, floor q = q → floor r = r → a = m * q + r → 0 ≤ r → r < m → P) → P := by
  intro ha hm pos each
  have low := OrderedRing.mul_le_mul_of_nonneg_left (floor_le (a / m)) (Std.le_of_lt pos)
  have high := OrderedRing.mul_lt_mul_of_pos_left (lt_floor_add_one (a / m)) pos
  have cancel : m * (a / m) = a := by have := ne_of_pos pos; grind
  rw [cancel] at low high
  rw [Semiring.left_distrib, Semiring.mul_one] at high
  exact each (floor (a / m)) (mod a m) (whole_floor _)
    (whole_sub _ _ ha (whole_mul _ _ hm (whole_floor _))) (by grind) (by grind) (by grind)
theorem gcd_num (a b : α) (m n g : Nat) : Nat.beq (Nat.gcd m n) g = true →
    abs a = (OfNat.ofNat m : α) → abs b = (OfNat.ofNat n : α) → gcd a b = (OfNat.ofNat g : α) :=
  fun h ha hb => by rw [gcd, Int.gcd, natAbs_whole ha, natAbs_whole hb, Nat.eq_of_beq_eq_true h]
theorem lcm_num (a b : α) (m n l : Nat) : Nat.beq (Nat.lcm m n) l = true →
    abs a = (OfNat.ofNat m : α) → abs b = (OfNat.ofNat n : α) → lcm a b = (OfNat.ofNat l : α) :=
  fun h ha hb => by rw [lcm, Int.lcm, natAbs_whole ha, natAbs_whole hb, Nat.eq_of_beq_eq_true h]
theorem gcd_comm (a b : α) : gcd a b = gcd b a := by rw [gcd, gcd, Int.gcd_comm]
theorem lcm_comm (a b : α) : lcm a b = lcm b a := by rw [lcm, lcm, Int.lcm_comm]
theorem gcd_step (a b q : α) :
    floor a = a → floor b = b → floor q = q → gcd a b = gcd b (a - q * b) := fun ha hb hq => by
  obtain ⟨a, rfl⟩ := exists_int ha
  obtain ⟨b, rfl⟩ := exists_int hb
  obtain ⟨q, rfl⟩ := exists_int hq
  rw [← Ring.intCast_mul, ← Ring.intCast_sub, gcd, gcd, whole_cast, whole_cast, whole_cast,
    Int.gcd_sub_mul_right_right, Int.gcd_comm]
theorem gcd_zero (a : α) : floor a = a → gcd a 0 = abs a := fun h => by
  obtain ⟨a, rfl⟩ := exists_int h
  rw [gcd, whole_cast, whole_ofNat 0, abs_cast, Int.natCast_zero, Int.gcd_zero_right]
theorem gcd_mul_lcm (a b : α) :
    floor a = a → floor b = b → gcd a b * lcm a b = abs (a * b) := fun ha hb => by
  obtain ⟨a, rfl⟩ := exists_int ha
  obtain ⟨b, rfl⟩ := exists_int hb
  rw [gcd, lcm, whole_cast, whole_cast, ← Semiring.ofNat_mul, ← Ring.intCast_mul, abs_cast,
    Int.gcd_mul_lcm, Int.natAbs_mul]
end Law

end ResiMind
