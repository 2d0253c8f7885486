import ResiMind.Certificate.Kronecker
import ResiMind.Certificate.Modular
/-!
# The dense checker: one evaluation at a huge point

Put `base ^ radix ^ i` for variable `i`. Written in that base, the value has the coefficient of key
`k` as its digit `k`, and no coefficient is large enough to disturb the next. So if the value is
zero, the polynomial is.

For `(x + y)^2 - (x^2 + 2*x*y + y^2)` the degree is 2 and the absolute coefficients add up to 8, so
radix 3 and base 10 will do. With x = 10 and y = 1000 both halves come to 1020100.
-/
namespace ResiMind.Dense
open Lean.Grind Expansion

/-- A number congruent to the term's value at `point`. -/
noncomputable def evaluate (modulus : Nat) (point : Nat → Nat) (t : Term) : Nat :=
  Term.rec (fun n => n) point (fun _ a => Nat.sub modulus (Nat.mod a modulus))
    (fun _ _ a b => Nat.add a b) (fun _ _ a b => Nat.add a (Nat.sub modulus (Nat.mod b modulus)))
    (fun _ _ a b => Nat.mod (Nat.mul a b) modulus) (fun _ _ _ _ => nat_lit 0)
    (fun _ k a => Modular.pow modulus a k) t

def modulus (b : Bounds) : Nat := Nat.pow b.base (Nat.pow b.radix b.count)

def point (b : Bounds) (i : Nat) : Nat := Nat.pow b.base (Nat.pow b.radix i)

noncomputable def check (b : Bounds) (t : Term) : Bool :=
  (b.cover t).rec false
    (Nat.beq (Nat.mod (evaluate (modulus b) (point b) t) (modulus b)) (nat_lit 0))

theorem congruent_evaluate (modulus : Nat) (point : Nat → Nat) (t : Term) :
    Modular.Congruent modulus (evaluate modulus point t) (t.inRing fun i => (point i : Int)) := by
  induction t with
  | num | var | div => exact .refl _
  | neg _ ih => exact ih.neg
  | add _ _ left right => exact left.add right
  | sub _ _ left right => exact left.add right.neg
  | mul _ _ left right => exact (left.mul right).reduce
  | pow _ k ih => exact ih.pow k

theorem pow_dvd_tail (base : Int) (radix k : Nat) (a : Expansion) :
    base ^ k ∣ tail (base ^ ·) radix k a := by
  induction a with
  | nil => exact Int.dvd_zero _
  | cons head rest ih =>
    refine Int.dvd_add (Int.dvd_mul_of_dvd_right ?_) ih
    dsimp only
    split
    · exact Int.dvd_zero _
    · exact ⟨base ^ (head.2.key radix - k), by rw [← Int.pow_add]; congr 1; omega⟩

theorem vanishes {α : Type} [CommRing α] (x : Nat → α) {b : Bounds} {t : Term} {value : Nat}
    (covered : b.cover t = true)
    (congruent : Modular.Congruent (modulus b) value (t.inRing fun i => (point b i : Int)))
    (zero : Nat.mod value (modulus b) = 0) : t.inRing x = 0 := by
  have base : 0 < b.base := Nat.zero_lt_of_lt (Bounds.cover_iff.mp covered).1
  have power : Monomial.value (fun i => (point b i : Int)) =
      fun m : Monomial => (b.base : Int) ^ m.key b.radix := by
    funext m
    induction m <;> simp_all [Monomial.key, Monomial.value, point, Int.pow_add]
  have divides := (congruent.dvd_iff (Nat.pow_pos base)).mpr zero
  rw [← total_value, power] at divides
  refine Bounds.vanishes x covered fun k => ?_
  induction k using Nat.strongRecOn with
  | _ k ih =>
    intro inside
    refine Bounds.coefficient_eq_zero covered ?_
    have next : (b.base : Int) ^ (k + 1) ∣ (modulus b : Int) := by
      exact_mod_cast Nat.pow_dvd_pow b.base inside
    rw [total_eq_tail ((b.base : Int) ^ ·) fun j below => ih j below (by omega), tail_step]
      at divides
    have digit := (Int.dvd_add_left (pow_dvd_tail _ _ _ _)).mp (Int.dvd_trans next divides)
    rw [Int.pow_succ] at digit
    exact (Int.mul_dvd_mul_iff_left (Int.pow_ne_zero (by omega))).mp digit

theorem sound (b : Bounds) (t : Term) (h : check b t = true) : t.Vanishes := fun _ _ x => by
  cases covered : b.cover t <;> simp only [check, covered, Bool.false_eq_true, Nat.beq_eq] at h
  exact vanishes x covered (congruent_evaluate _ _ t) h

end ResiMind.Dense
