import ResiMind.Certificate.Term
/-!
# Expansions

A term multiplied out into monomials, with nothing collected. The list may be astronomically long:
it is never computed, and only gives the soundness proofs something to speak about.
-/
namespace ResiMind
open Lean.Grind
attribute [local instance] Semiring.natCast Ring.intCast

/-- The indices of the variables, each as often as its exponent. -/
abbrev Monomial := List Nat

abbrev Expansion := List (Int × Monomial)

def Monomial.value {α : Type} [CommSemiring α] (x : Nat → α) : Monomial → α
  | [] => 1
  | i :: m => x i * value x m

theorem Monomial.value_append {α : Type} [CommSemiring α] (x : Nat → α) (m n : Monomial) :
    value x (m ++ n) = value x m * value x n := by
  induction m <;> simp [*, value, Semiring.one_mul, Semiring.mul_assoc]

namespace Expansion

def times (a b : Expansion) : Expansion :=
  a.flatMap fun (c, m) => b.map fun (d, n) => (c * d, m ++ n)

def negate (a : Expansion) : Expansion := a.map fun (c, m) => (-c, m)

def power (a : Expansion) : Nat → Expansion
  | 0 => [(1, [])]
  | k + 1 => times (power a k) a

def of : Term → Expansion
  | .num n => [(n, [])]
  | .var i => [(1, [i])]
  | .neg a => negate (of a)
  | .add a b => of a ++ of b
  | .sub a b => of a ++ negate (of b)
  | .mul a b => times (of a) (of b)
  | .div _ _ => []
  | .pow a k => power (of a) k

variable {α : Type} [CommRing α]

/-- The sum of the coefficients, each weighted by `f` of its monomial. -/
def total (f : Monomial → α) : Expansion → α
  | [] => 0
  | (c, m) :: rest => (c : α) * f m + total f rest

@[simp] theorem total_append (f : Monomial → α) (a b : Expansion) :
    total f (a ++ b) = total f a + total f b := by
  induction a <;> simp only [List.nil_append, List.cons_append, total] <;> grind

@[simp] theorem total_negate (f : Monomial → α) (a : Expansion) :
    total f (negate a) = -total f a := by
  induction a <;> simp_all only [negate, List.map, total, Ring.intCast_neg] <;> grind

theorem total_scale (f : Monomial → α) (k : α) (a : Expansion) :
    total (fun m => k * f m) a = k * total f a := by
  induction a <;> simp only [total] <;> grind

theorem total_add (f g : Monomial → α) (a : Expansion) :
    total (fun m => f m + g m) a = total f a + total g a := by
  induction a <;> simp only [total] <;> grind

theorem total_times (f : Monomial → α) (a b : Expansion) :
    total f (times a b) = total (fun m => total (fun n => f (m ++ n)) b) a := by
  have row (c : Int) (m : Monomial) : total f (b.map fun (d, n) => (c * d, m ++ n))
      = (c : α) * total (fun n => f (m ++ n)) b := by
    induction b <;> simp only [List.map, total, Ring.intCast_mul] <;> grind
  induction a with
  | nil => rfl
  | cons head rest ih => simp_all only [times, List.flatMap_cons, total_append, total]

theorem total_congr {f g : Monomial → α} {a : Expansion}
    (h : ∀ c m, (c, m) ∈ a → c ≠ 0 → f m = g m) : total f a = total g a := by
  induction a with
  | nil => rfl
  | cons head rest ih =>
    have here := h head.1 head.2 (by simp)
    have := ih fun c m mem => h c m (by simp [mem])
    by_cases zero : head.1 = 0 <;> simp_all [total, Ring.intCast_zero, Semiring.zero_mul]

theorem total_zero (a : Expansion) : total (fun _ => (0 : α)) a = 0 := by
  induction a <;> simp only [total] <;> grind

theorem cast_total (f : Monomial → Int) (a : Expansion) :
    ((total f a : Int) : α) = total (fun m => (f m : α)) a := by
  induction a with
  | nil => exact Ring.intCast_zero
  | cons _ _ ih => simp only [total, Ring.intCast_add, Ring.intCast_mul, ih]; rfl

/-- Expanding keeps the value. -/
theorem total_value (x : Nat → α) (t : Term) : total (Monomial.value x) (of t) = t.inRing x := by
  have product (a b : Expansion) : total (Monomial.value x) (times a b)
      = total (Monomial.value x) a * total (Monomial.value x) b := by
    simp only [total_times, Monomial.value_append, total_scale]
    rw [CommSemiring.mul_comm, ← total_scale]
    simp only [CommSemiring.mul_comm]
  induction t with
  | num n =>
    simp only [of, total, Monomial.value, Ring.intCast_natCast, Term.denote_num,
      Semiring.ofNat_eq_natCast n]
    grind
  | var i => simp only [of, total, Monomial.value, Ring.intCast_one, Term.denote_var]; grind
  | pow a k ih =>
    simp only [of, Term.denote_pow]
    induction k with
    | zero => simp only [power, total, Monomial.value, Ring.intCast_one]; grind
    | succ k step => simp only [power, product, step, ih, Semiring.pow_succ]
  | _ => simp_all [of, Term.inRing, Ring.sub_eq_add_neg, total]

/-- `total` with every sign made plus. -/
def mass (w : Nat → Nat) : Expansion → Nat
  | [] => 0
  | (c, m) :: rest => c.natAbs * Monomial.value w m + mass w rest

@[simp] theorem mass_append (w : Nat → Nat) (a b : Expansion) :
    mass w (a ++ b) = mass w a + mass w b := by
  induction a <;> simp_all [mass, Nat.add_assoc]

@[simp] theorem mass_negate (w : Nat → Nat) (a : Expansion) : mass w (negate a) = mass w a := by
  induction a <;> simp_all [mass, negate]

@[simp] theorem mass_times (w : Nat → Nat) (a b : Expansion) :
    mass w (times a b) = mass w a * mass w b := by
  have row (c : Int) (m : Monomial) : mass w (b.map fun (d, n) => (c * d, m ++ n))
      = c.natAbs * Monomial.value w m * mass w b := by
    induction b <;> simp only [List.map, mass, Int.natAbs_mul, Monomial.value_append] <;> grind
  induction a <;> simp_all [times, mass, Nat.add_mul]

@[simp] theorem mass_power (w : Nat → Nat) (a : Expansion) (k : Nat) :
    mass w (power a k) = mass w a ^ k := by
  induction k <;> simp_all [power, mass, Monomial.value, Nat.pow_succ]

theorem value_le_mass (w : Nat → Nat) {a : Expansion} {c : Int} {m : Monomial}
    (mem : (c, m) ∈ a) (nonzero : c ≠ 0) : Monomial.value w m ≤ mass w a := by
  induction mem with
  | head => exact Nat.le_add_right_of_le (Nat.le_mul_of_pos_left _ (by omega))
  | tail _ _ ih => exact Nat.le_add_left_of_le ih

end Expansion
end ResiMind
