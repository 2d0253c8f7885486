import ResiMind.Certificate.Kronecker
import ResiMind.Certificate.Modular
/-!
# The sparse checker: merging sorted lists

With many variables, the dense checker's number would be nearly all zeros: the eight-square identity
has 5^16 digits. This one lists only the keys that occur, with coefficients modulo `base`, and
accepts when the list comes out empty. Order makes equal keys meet; soundness does not rest on it.
-/
namespace ResiMind
open Lean.Grind
attribute [local instance] Semiring.natCast Ring.intCast

inductive Sparse where
  | nil
  | cons (key coefficient : Nat) (rest : Sparse)

namespace Sparse

noncomputable def merge (base : Nat) (a : Sparse) : Sparse → Sparse :=
  Sparse.rec (fun b => b)
    (fun j c restA mergeRestA b => Sparse.rec (cons j c restA)
      (fun k d restB mergeRestB => Bool.rec (cons k d mergeRestB)
        (Bool.rec (cons j c (mergeRestA (cons k d restB)))
          (Bool.rec (cons j (Nat.add c d) (mergeRestA restB)) (mergeRestA restB)
            (Nat.beq (Nat.mod (Nat.add c d) base) (nat_lit 0)))
          (Nat.beq j k))
        (Nat.ble j k)) b) a

/-- Multiplies by one monomial. -/
noncomputable def scale (j c : Nat) (a : Sparse) : Sparse :=
  Sparse.rec nil (fun k d _ rest => cons (Nat.add j k) (Nat.mul c d) rest) a

/-- A sum whose parts wait to be merged with parts of like size, as in a merge sort. Merging a long
sum one summand at a time would be quadratic. -/
abbrev Pile := List Sparse

noncomputable def push (base : Nat) (pile : Pile) : Sparse → Pile :=
  List.rec (fun a => [a])
    (fun top below pushBelow a =>
      Sparse.rec (a :: below) (fun _ _ _ _ => nil :: pushBelow (merge base a top)) top) pile

noncomputable def collapse (base : Nat) (pile : Pile) : Sparse :=
  List.rec (motive := fun _ => Sparse → Sparse) (fun a => a)
    (fun top _ collapseBelow a => collapseBelow (merge base a top)) pile nil

noncomputable def times (base : Nat) (a b : Sparse) : Sparse :=
  collapse base (Sparse.rec [] (fun k d _ rest => push base rest (scale k d a)) b)

noncomputable def power (base : Nat) (a : Sparse) (n : Nat) : Sparse :=
  let repeated := Nat.rec (cons (nat_lit 0) (nat_lit 1) nil) (fun _ p => times base p a) n
  Sparse.rec repeated
    (fun k c rest _ =>
      Sparse.rec (cons (Nat.mul k n) (Nat.pow c n) nil) (fun _ _ _ _ => repeated) rest) a

noncomputable def negate (base : Nat) (a : Sparse) : Sparse :=
  Sparse.rec nil (fun k c _ rest => cons k (Nat.sub base (Nat.mod c base)) rest) a

noncomputable def pile (base radix : Nat) (t : Term) : Pile :=
  Term.rec (fun n => [cons (nat_lit 0) n nil]) (fun i => [cons (Nat.pow radix i) (nat_lit 1) nil])
    (fun _ a => [negate base (collapse base a)]) (fun _ _ a b => push base a (collapse base b))
    (fun _ _ a b => push base a (negate base (collapse base b)))
    (fun _ _ a b => [times base (collapse base a) (collapse base b)]) (fun _ _ _ _ => [])
    (fun _ n a => [power base (collapse base a) n]) t

noncomputable def isZero (base : Nat) (a : Sparse) : Bool :=
  Sparse.rec true (fun _ c _ rest => (Nat.beq (Nat.mod c base) (nat_lit 0)).rec false rest) a

noncomputable def check (b : Bounds) (t : Term) : Bool :=
  (b.cover t).rec false (isZero b.base (collapse b.base (pile b.base b.radix t)))

section Soundness
variable {α : Type} [CommRing α] {base : Nat}

/-- The sum of the coefficients, each weighted by `f` of its key. -/
def total (f : Nat → α) : Sparse → α
  | nil => 0
  | cons k c rest => (c : α) * f k + total f rest

def totals (f : Nat → α) : Pile → α
  | [] => 0
  | top :: below => total f top + totals f below

theorem cast_eq_zero (zero : (base : α) = 0) {c : Nat} (h : Nat.beq (Nat.mod c base) 0 = true) :
    (c : α) = 0 := by
  rw [← Modular.cast_mod zero, Nat.eq_of_beq_eq_true h]
  exact Semiring.natCast_zero

theorem total_merge (zero : (base : α) = 0) (f : Nat → α) (a b : Sparse) :
    total f (merge base a b) = total f a + total f b := by
  induction a generalizing b with
  | nil => simp only [merge, total]; grind
  | cons j c restA ihA =>
    induction b with
    | nil => simp only [merge, total]; grind
    | cons k d restB ihB =>
      change total f (Bool.rec (cons k d (merge base (cons j c restA) restB))
        (Bool.rec (cons j c (merge base restA (cons k d restB)))
          (Bool.rec (cons j (c + d) (merge base restA restB)) (merge base restA restB)
            (Nat.beq (Nat.mod (c + d) base) 0)) (Nat.beq j k)) (Nat.ble j k)) = _
      cases Nat.ble j k
      · simp only [total, ihB]; grind
      cases same : Nat.beq j k
      · simp only [total, ihA]; grind
      obtain rfl := Nat.eq_of_beq_eq_true same
      cases gone : Nat.beq (Nat.mod (c + d) base) 0
      · simp only [total, ihA, Semiring.natCast_add]; grind
      · have := cast_eq_zero zero gone
        simp only [total, ihA, Semiring.natCast_add] at *; grind

theorem totals_push (zero : (base : α) = 0) (f : Nat → α) (pile : Pile) (a : Sparse) :
    totals f (push base pile a) = totals f pile + total f a := by
  induction pile generalizing a with
  | nil => simp only [push, totals]; grind
  | cons top below ih =>
    cases top with
    | nil => simp only [push, totals, total]; grind
    | cons k c rest =>
      change totals f (nil :: push base below (merge base a (cons k c rest))) = _
      simp only [totals, ih, total_merge zero, total]; grind

theorem total_collapse (zero : (base : α) = 0) (f : Nat → α) (pile : Pile) :
    total f (collapse base pile) = totals f pile := by
  suffices ∀ a, total f (List.rec (motive := fun _ => Sparse → Sparse) (fun a => a)
      (fun top _ next a => next (merge base a top)) pile a) = total f a + totals f pile by
    simp only [collapse, this, total]; grind
  induction pile with
  | nil => simp only [totals]; grind
  | cons top below ih => simp only [ih, totals, total_merge zero]; grind

theorem total_times (zero : (base : α) = 0) (f : Nat → α) (a b : Sparse) :
    total f (times base a b) = total (fun j => total (fun k => f (j + k)) b) a := by
  rw [times, total_collapse zero]
  induction b with
  | nil => induction a <;> simp only [total, totals] at * <;> grind
  | cons k d rest ih =>
    simp only [totals_push zero, ih]
    clear ih
    induction a <;>
      simp only [scale, total, Nat.mul_eq, Nat.add_eq, Semiring.natCast_mul, Nat.add_comm k] at * <;>
      grind

theorem total_power_zero (f : Nat → α) (a : Sparse) : total f (power base a 0) = f 0 := by
  rcases a with _ | ⟨k, c, _ | _⟩ <;> simp [power, total, Semiring.natCast_one] <;> grind

theorem total_power_succ (zero : (base : α) = 0) (f : Nat → α) (a : Sparse) (n : Nat) :
    total f (power base a (n + 1))
      = total (fun j => total (fun k => f (j + k)) a) (power base a n) := by
  rcases a with _ | ⟨k, c, _ | ⟨j, d, rest⟩⟩
  · exact total_times zero f (power base nil n) nil
  · simp only [power, total, Nat.mul_eq, Nat.pow_eq, Nat.mul_succ, Nat.pow_succ,
      Semiring.natCast_mul]
    grind
  · exact total_times zero f (power base (cons k c (cons j d rest)) n) (cons k c (cons j d rest))

theorem total_negate (zero : (base : α) = 0) (positive : 0 < base) (f : Nat → α) (a : Sparse) :
    total f (negate base a) = -total f a := by
  induction a with
  | nil => simp only [negate, total]; grind
  | cons k c rest ih =>
    change total f (cons k (Nat.sub base (Nat.mod c base)) (negate base rest)) = _
    simp only [total, ih, Modular.cast_negate zero positive]; grind

theorem totals_pile (zero : (base : α) = 0) (positive : 0 < base) (radix : Nat) (t : Term)
    (f : Nat → α) :
    totals f (pile base radix t) = Expansion.total (fun m => f (m.key radix)) (.of t) := by
  unfold pile
  induction t generalizing f with
  | pow a n ih =>
    simp only [totals, Semiring.add_zero, Expansion.of]
    induction n generalizing f with
    | zero =>
      simp only [total_power_zero, Expansion.power, Expansion.total, Monomial.key, Ring.intCast_one]
      grind
    | succ n step =>
      simp only [total_power_succ zero, step, total_collapse zero, ih, Expansion.power,
        Expansion.total_times, Monomial.key_append]
  | var i => simp [totals, total, Expansion.of, Expansion.total, Monomial.key, Semiring.add_zero,
      Ring.intCast_one, Semiring.natCast_one]
  | _ =>
    simp [-Nat.pow_eq, *, totals, total, Expansion.of, Expansion.total, Monomial.key, Monomial.key_append,
      Expansion.total_times, totals_push zero, total_collapse zero, total_times zero,
      total_negate zero, Semiring.add_zero, Ring.intCast_natCast]

theorem total_of_isZero (zero : (base : α) = 0) (f : Nat → α) {a : Sparse}
    (h : isZero base a = true) : total f a = 0 := by
  induction a with
  | nil => rfl
  | cons k c rest ih =>
    change (Nat.beq (Nat.mod c base) 0).rec false (isZero base rest) = true at h
    cases gone : Nat.beq (Nat.mod c base) 0 <;> simp only [gone, Bool.false_eq_true] at h
    simp only [total, cast_eq_zero zero gone, ih h]; grind

theorem sound (x : Nat → α) {b : Bounds} {t : Term} (h : check b t = true) : t.inRing x = 0 := by
  cases covered : b.cover t <;> simp only [check, covered, Bool.false_eq_true] at h
  have positive : 0 < b.base := Nat.zero_lt_of_lt (Bounds.cover_iff.mp covered).1
  refine Bounds.vanishes x covered fun k _ => Bounds.coefficient_eq_zero covered ?_
  refine Modular.dvd_of_cast positive fun β _ zero => ?_
  rw [Expansion.coefficient, Expansion.cast_total,
    ← totals_pile zero positive b.radix t fun j => ((if j = k then 1 else 0 : Int) : β),
    ← total_collapse zero, total_of_isZero zero _ h]

end Soundness
end Sparse
end ResiMind
