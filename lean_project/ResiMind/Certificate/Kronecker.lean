import ResiMind.Certificate.Expansion
/-!
# Packing a monomial into one number

Give variable `i` the key `radix ^ i`, and a monomial the sum of its variables' keys. While the
total degree stays below `radix`, the digits of a key are the exponents, so the key decides the
monomial. Both identity checkers show that the coefficients under each key add up to zero.

One function, `size`, yields both bounds. With every variable 1 it bounds each coefficient. With
every variable `weight`, a monomial of degree `radix` alone would reach `weight ^ radix`.
-/
namespace ResiMind
open Lean.Grind Expansion
attribute [local instance] Semiring.natCast Ring.intCast

/-- The value at `w` with every sign made plus. -/
noncomputable def Term.size (w : Nat → Nat) (t : Term) : Nat :=
  Term.rec (fun n => n) w (fun _ a => a) (fun _ _ a b => Nat.add a b) (fun _ _ a b => Nat.add a b)
    (fun _ _ a b => Nat.mul a b) (fun _ _ _ _ => nat_lit 0) (fun _ k a => Nat.pow a k) t

theorem Term.size_eq_mass (w : Nat → Nat) (t : Term) : t.size w = mass w (of t) := by
  induction t <;> simp_all [Term.size, of, mass, Monomial.value]

/-- What a certificate claims about a polynomial. The checkers confirm every field. -/
structure Bounds where
  /-- Above every variable's index. -/
  count : Nat
  /-- Above the total degree. -/
  radix : Nat
  /-- Above the sum of the absolute coefficients. -/
  base : Nat
  /-- Any positive number; a larger one confirms a tighter `radix`. -/
  weight : Nat
  deriving Inhabited

namespace Bounds

/-- A variable out of range is made too heavy to pass. -/
noncomputable def weigh (b : Bounds) (i : Nat) : Nat :=
  Bool.rec b.weight (Nat.pow b.weight b.radix) (Nat.ble b.count i)

noncomputable def admit (b : Bounds) (coefficients weighted : Nat) : Bool :=
  (Nat.ble b.base coefficients).rec
    ((Nat.ble (Nat.pow b.weight b.radix) weighted).rec (Nat.ble (nat_lit 1) b.weight) false) false

noncomputable def cover (b : Bounds) (t : Term) : Bool :=
  b.admit (t.size fun _ => nat_lit 1) (t.size b.weigh)

theorem cover_iff {b : Bounds} {t : Term} : b.cover t = true ↔
    mass (fun _ => 1) (of t) < b.base ∧ mass b.weigh (of t) < b.weight ^ b.radix ∧ 0 < b.weight := by
  have both (p q : Bool) : (Bool.rec q false p : Bool) = (!p && q) := by cases p <;> rfl
  simp [cover, admit, both, Term.size_eq_mass, ← Bool.not_eq_true, Nat.ble_eq]
  omega

theorem fits {b : Bounds} {t : Term} (h : b.cover t = true) {c : Int} {m : Monomial}
    (mem : (c, m) ∈ of t) (nonzero : c ≠ 0) : m.length < b.radix ∧ ∀ i ∈ m, i < b.count := by
  obtain ⟨_, light, positive⟩ := cover_iff.mp h
  have light := Nat.lt_of_le_of_lt (value_le_mass b.weigh mem nonzero) light
  have either (m : Monomial) : b.weight ^ b.radix ≤ Monomial.value b.weigh m ∨
      Monomial.value b.weigh m = b.weight ^ m.length ∧ ∀ i ∈ m, i < b.count := by
    induction m with
    | nil => simp [Monomial.value]
    | cons i m ih =>
      have power (k : Nat) : 0 < b.weight ^ k := Nat.pow_pos positive
      have rest : 0 < Monomial.value b.weigh m := by grind
      cases range : Nat.ble b.count i <;> simp only [Monomial.value] <;>
        rw [show b.weigh i = Bool.rec b.weight (b.weight ^ b.radix) (Nat.ble b.count i) from rfl,
          range]
      · have : ¬b.count ≤ i := by simp [← Nat.ble_eq, range]
        rcases ih with heavy | ⟨exact, inside⟩
        · exact .inl (Nat.le_trans heavy (Nat.le_mul_of_pos_left _ positive))
        · exact .inr ⟨by simp [exact, Nat.pow_succ, Nat.mul_comm], by grind⟩
      · exact .inl (Nat.le_mul_of_pos_right _ rest)
  obtain heavy | ⟨exact, inside⟩ := either m
  · omega
  · refine ⟨Nat.lt_of_not_le fun long => ?_, inside⟩
    have := Nat.pow_le_pow_right positive long
    omega

end Bounds

namespace Monomial

def key (radix : Nat) : Monomial → Nat
  | [] => 0
  | i :: m => radix ^ i + key radix m

theorem key_append (radix : Nat) (m n : Monomial) :
    key radix (m ++ n) = key radix m + key radix n := by
  induction m <;> simp_all [key, Nat.add_assoc]

theorem key_lt {radix count : Nat} {m : Monomial} (short : m.length < radix)
    (inside : ∀ i ∈ m, i < count) : key radix m < radix ^ count := by
  have positive : 0 < radix := by omega
  have bound : key radix m * radix ≤ m.length * radix ^ count := by
    clear short
    induction m with
    | nil => simp [key]
    | cons i m ih =>
      have := ih (by grind)
      have := Nat.pow_le_pow_right positive (inside i (by simp))
      simp only [key, List.length, Nat.add_mul, Nat.pow_succ] at *
      omega
  have := Nat.lt_of_le_of_lt bound (Nat.mul_lt_mul_of_pos_right short (Nat.pow_pos positive))
  exact Nat.lt_of_mul_lt_mul_left (Nat.mul_comm _ _ ▸ this)

variable {α : Type} [CommRing α]

/-- The value of the monomial that has key `k`. -/
def decode (x : Nat → α) (radix : Nat) : (count : Nat) → (k : Nat) → α
  | 0, _ => 1
  | n + 1, k => x n ^ (k / radix ^ n) * decode x radix n (k % radix ^ n)

theorem decode_key (x : Nat → α) {radix count : Nat} {m : Monomial} (short : m.length < radix)
    (inside : ∀ i ∈ m, i < count) : decode x radix count (key radix m) = value x m := by
  induction count generalizing m with
  | zero => cases m with
    | nil => rfl
    | cons i _ => exact absurd (inside i (by simp)) (by omega)
  | succ n ih =>
    have split (m : Monomial) :
        key radix m = key radix (m.filter (· != n)) + radix ^ n * m.count n ∧
        value x m = x n ^ m.count n * value x (m.filter (· != n)) := by
      induction m with
      | nil => simp [key, value, Semiring.pow_zero, Semiring.mul_one]
      | cons i m ih =>
        by_cases h : i = n <;> simp [h, key, value, ih.1, ih.2, Semiring.pow_succ] <;> grind
    have shorter := Nat.lt_of_le_of_lt (List.length_filter_le (· != n) m) short
    have lower : ∀ i ∈ m.filter (· != n), i < n := by grind
    have small := key_lt shorter lower
    rw [decode, (split m).1, (split m).2, Nat.add_mul_mod_self_left, Nat.mod_eq_of_lt small,
      Nat.add_mul_div_left _ _ (by omega), Nat.div_eq_of_lt small, Nat.zero_add, ih shorter lower]

end Monomial

namespace Expansion
variable {α : Type} [CommRing α]

def coefficient (radix k : Nat) (a : Expansion) : Int :=
  total (fun m => if m.key radix = k then 1 else 0) a

theorem coefficient_le_mass (radix k : Nat) (a : Expansion) :
    (coefficient radix k a).natAbs ≤ mass (fun _ => 1) a := by
  have one (m : Monomial) : Monomial.value (fun _ => 1) m = 1 := by
    induction m <;> simp_all [Monomial.value]
  induction a with
  | nil => simp [coefficient, total, mass]
  | cons head rest ih =>
    simp only [coefficient, total, mass, one] at *
    change (head.1 * _ + _).natAbs ≤ _
    split <;> omega

/-- The part of `total` that comes from keys `k` and above. -/
def tail (f : Nat → α) (radix k : Nat) (a : Expansion) : α :=
  total (fun m => if m.key radix < k then 0 else f (m.key radix)) a

theorem tail_step (f : Nat → α) (radix k : Nat) (a : Expansion) :
    tail f radix k a = f k * (coefficient radix k a : α) + tail f radix (k + 1) a := by
  simp only [tail, coefficient, cast_total, ← total_scale, ← total_add]
  refine total_congr fun _ m _ _ => ?_
  by_cases h : m.key radix = k
  · simp [h, Ring.intCast_one]; grind
  · simp [h, Ring.intCast_zero]; grind

theorem total_eq_tail (f : Nat → α) {radix k : Nat} {a : Expansion}
    (below : ∀ j < k, coefficient radix j a = 0) :
    total (fun m => f (m.key radix)) a = tail f radix k a := by
  induction k with
  | zero => simp [tail]
  | succ k ih =>
    rw [ih (by grind), tail_step, below k (by omega), Ring.intCast_zero]
    grind

end Expansion

/-- A coefficient that `base` divides is zero, because it is smaller than `base`. -/
theorem Bounds.coefficient_eq_zero {b : Bounds} {t : Term} (h : b.cover t = true) {k : Nat}
    (divides : (b.base : Int) ∣ coefficient b.radix k (of t)) : coefficient b.radix k (of t) = 0 :=
  Int.eq_zero_of_dvd_of_natAbs_lt_natAbs divides
    (Nat.lt_of_le_of_lt (coefficient_le_mass _ _ _) (cover_iff.mp h).1)

/-- A term is zero in every commutative ring if no key has a coefficient. -/
theorem Bounds.vanishes {α : Type} [CommRing α] (x : Nat → α) {b : Bounds} {t : Term}
    (h : b.cover t = true) (none : ∀ k < b.radix ^ b.count, coefficient b.radix k (of t) = 0) :
    t.inRing x = 0 := by
  let f := Monomial.decode x b.radix b.count
  calc t.inRing x
    _ = total (fun m => f (m.key b.radix)) (of t) := by
      rw [← total_value]
      exact total_congr fun _ _ mem nonzero =>
        (Monomial.decode_key x (fits h mem nonzero).1 (fits h mem nonzero).2).symm
    _ = tail f b.radix (b.radix ^ b.count) (of t) := total_eq_tail f none
    _ = total (fun _ => 0) (of t) := total_congr fun _ _ mem nonzero =>
      if_pos (Monomial.key_lt (fits h mem nonzero).1 (fits h mem nonzero).2)
    _ = 0 := total_zero _

end ResiMind
