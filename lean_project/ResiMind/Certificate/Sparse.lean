import ResiMind.Certificate.Kronecker
import ResiMind.Certificate.Modular
/-!
# The sparse checker: merging sorted lists

With many variables, the dense checker's number would be nearly all zeros: the eight-square identity
has 5^16 digits. This one lists only the keys that occur, with coefficients modulo `base`, and
accepts when the list comes out empty.

The lists are worked out beforehand, and the kernel confirms each step by one lemma below. That is
eight times cheaper than having it run a merge, and it never compares keys: order only helps equal
keys to meet, and soundness does not rest on it.
-/
namespace ResiMind
open Lean.Grind
attribute [local instance] Semiring.natCast Ring.intCast

inductive Sparse where
  | nil
  | cons (key coefficient : Nat) (rest : Sparse)

namespace Sparse

/-- Multiplies by one monomial. -/
noncomputable def scale (base j c : Nat) (a : Sparse) : Sparse :=
  Sparse.rec nil (fun k d _ rest => cons (Nat.add j k) (Nat.mod (Nat.mul c d) base) rest) a

/-- The sum of the coefficients, each weighted by `f` of its key. -/
def total {α : Type} [CommRing α] (f : Nat → α) : Sparse → α
  | nil => 0
  | cons k c rest => (c : α) * f k + total f rest

/-- A pile is a sum whose parts wait to be merged with parts of like size, as in a merge sort. -/
def totals {α : Type} [CommRing α] (f : Nat → α) : List Sparse → α
  | [] => 0
  | top :: below => total f top + totals f below

theorem total_scale {α : Type} [CommRing α] {base : Nat} (zero : (base : α) = 0) (f : Nat → α)
    (j c : Nat) (a : Sparse) : total f (scale base j c a) = (c : α) * total (fun k => f (j + k)) a := by
  induction a with
  | nil => simp only [scale, total]; grind
  | cons k d rest ih =>
    change total f (cons (j + k) (Nat.mod (c * d) base) (scale base j c rest)) = _
    simp only [total, ih, Modular.cast_mod zero, Semiring.natCast_mul]; grind

/-- `r = a + b`. -/
def Merge (base : Nat) (a b r : Sparse) : Prop :=
  ∀ (α : Type) [CommRing α], (base : α) = 0 → ∀ f : Nat → α, total f r = total f a + total f b

namespace Merge
variable (base : Nat)

theorem onlyLeft (a : Sparse) : Merge base a nil a := fun _ _ _ _ => by simp only [total]; grind

theorem onlyRight (b : Sparse) : Merge base nil b b := fun _ _ _ _ => by simp only [total]; grind

theorem left (c k : Nat) (a b r : Sparse) (h : Merge base a b r) :
    Merge base (cons k c a) b (cons k c r) := fun α _ zero f => by
  simp only [total, h α zero f]; grind

theorem right (c k : Nat) (a b r : Sparse) (h : Merge base a b r) :
    Merge base a (cons k c b) (cons k c r) := fun α _ zero f => by
  simp only [total, h α zero f]; grind

theorem both (c d e : Nat) (he : Nat.mod (Nat.add c d) base = e) (k : Nat) (a b r : Sparse)
    (h : Merge base a b r) : Merge base (cons k c a) (cons k d b) (cons k e r) := fun α _ zero f => by
  simp only [total, h α zero f, ← he, Modular.cast_mod zero, Nat.add_eq, Semiring.natCast_add]; grind

theorem cancel (c d : Nat) (he : Nat.mod (Nat.add c d) base = nat_lit 0) (k : Nat) (a b r : Sparse)
    (h : Merge base a b r) : Merge base (cons k c a) (cons k d b) r := fun α _ zero f => by
  rw [← both base c d 0 he k a b r h α zero f, total, Semiring.natCast_zero]; grind

theorem squash {base : Nat} {a b r : Sparse} (h : Merge base a b r) {α : Type} [CommRing α]
    (zero : (base : α) = 0) (f : Nat → α) (pile : List Sparse) :
    totals f (r :: pile) = totals f (a :: b :: pile) := by
  simp only [totals, h α zero f, Semiring.add_assoc]

end Merge

/-- The pile adds up to `a * b`. -/
def Product (base : Nat) (a b : Sparse) (pile : List Sparse) : Prop :=
  ∀ (α : Type) [CommRing α], (base : α) = 0 → ∀ f : Nat → α,
    totals f pile = total (fun j => total (fun k => f (j + k)) b) a

namespace Product
variable (base : Nat)

theorem empty (b : Sparse) : Product base nil b [] := fun _ _ _ _ => rfl

theorem row (b a : Sparse) (pile : List Sparse) (h : Product base a b pile) (j c : Nat) (r : Sparse)
    (hr : scale base j c b = r) : Product base (cons j c a) b (r :: pile) := fun α _ zero f => by
  simp only [totals, total, h α zero f, ← hr, total_scale zero]

theorem squash (a b p q r : Sparse) (pile : List Sparse) (h : Product base a b (p :: q :: pile))
    (merge : Merge base p q r) : Product base a b (r :: pile) := fun α _ zero f =>
  (merge.squash zero f pile).trans (h α zero f)

theorem swap (a b : Sparse) (pile : List Sparse) (h : Product base a b pile) :
    Product base b a pile := fun α _ zero f => by
  rw [h α zero f]
  clear h
  induction a with
  | nil => induction b <;> simp only [total] at * <;> grind
  | cons j c rest ih =>
    simp only [total, ih]
    clear ih
    induction b <;> simp only [total, Nat.add_comm j] at * <;> grind

end Product

/-- The pile adds up to the term. -/
def Collects (base radix : Nat) (t : Term) (pile : List Sparse) : Prop :=
  ∀ (α : Type) [CommRing α], (base : α) = 0 → ∀ f : Nat → α,
    totals f pile = Expansion.total (fun m => f (m.key radix)) (.of t)

/-- The term is one monomial. -/
def Single (radix : Nat) (t : Term) (key coefficient : Nat) : Prop :=
  ∃ m : Monomial, Expansion.of t = [((coefficient : Int), m)] ∧ m.key radix = key

namespace Single
variable (radix : Nat)

theorem num (n : Nat) : Single radix (.num n) (nat_lit 0) n := ⟨[], rfl, rfl⟩

theorem var (i : Nat) : Single radix (.var i) (Nat.pow radix i) (nat_lit 1) := ⟨[i], rfl, rfl⟩

theorem mul (b : Term) (k d : Nat) (hb : Single radix b k d) (a : Term) (j c : Nat)
    (ha : Single radix a j c) : Single radix (.mul a b) (Nat.add j k) (Nat.mul c d) := by
  obtain ⟨m, left, rfl⟩ := ha
  obtain ⟨n, right, rfl⟩ := hb
  exact ⟨m ++ n, by simp [Expansion.of, left, right, Expansion.times], Monomial.key_append ..⟩

theorem pow (a : Term) (j c : Nat) (ha : Single radix a j c) (n : Nat) :
    Single radix (.pow a n) (Nat.mul j n) (Nat.pow c n) := by
  induction n with
  | zero => exact ⟨[], rfl, rfl⟩
  | succ n ih => exact mul radix a j c ha (.pow a n) _ _ ih

end Single

namespace Collects
variable (base radix : Nat)

theorem single (t : Term) (j c : Nat) (h : Single radix t j c) (k d : Nat) (hk : j = k) (hd : c = d) :
    Collects base radix t [cons k d nil] := fun α _ _ f => by
  obtain ⟨m, expansion, rfl⟩ := h
  simp only [totals, total, expansion, Expansion.total, Ring.intCast_natCast, hk, hd]; grind

theorem zero (t : Term) (j c : Nat) (h : Single radix t j c) (hc : c = nat_lit 0) :
    Collects base radix t [nil] := fun α _ zero f => by
  rw [← single base radix t j c h j 0 rfl hc α zero f]
  simp only [totals, total, Semiring.natCast_zero]; grind

theorem neg (minusOne : Nat) (hm : Nat.add minusOne (nat_lit 1) = base) (a : Term) (p : Sparse)
    (ha : Collects base radix a [p]) (r : Sparse) (hr : scale base (nat_lit 0) minusOne p = r) :
    Collects base radix (.neg a) [r] := fun α _ zero f => by
  have sign : (minusOne : α) + 1 = 0 := by rw [← zero, ← hm]; exact (Semiring.natCast_succ _).symm
  simp only [Expansion.of, Expansion.total_negate, ← ha α zero f, totals, ← hr, total_scale zero,
    Nat.zero_add]
  grind

theorem add (b : Term) (p : Sparse) (hb : Collects base radix b [p]) (a : Term) (pile : List Sparse)
    (ha : Collects base radix a pile) : Collects base radix (.add a b) (p :: pile) := fun α _ zero f => by
  simp only [Expansion.of, Expansion.total_append, ← ha α zero f, ← hb α zero f, totals]; grind

theorem sub (b : Term) (p : Sparse) (hb : Collects base radix (.neg b) [p]) (a : Term)
    (pile : List Sparse) (ha : Collects base radix a pile) :
    Collects base radix (.sub a b) (p :: pile) := add base radix (.neg b) p hb a pile ha

theorem mul (b : Term) (q : Sparse) (hb : Collects base radix b [q]) (a : Term) (p : Sparse)
    (ha : Collects base radix a [p]) (pile : List Sparse) (product : Product base p q pile) :
    Collects base radix (.mul a b) pile := fun α _ zero f => by
  simp only [Collects, totals, Semiring.add_zero] at ha hb
  simp only [product α zero f, ha α zero, hb α zero, Expansion.of, Expansion.total_times,
    Monomial.key_append]

theorem powZero (a : Term) :
    Collects base radix (.pow a (nat_lit 0)) [cons (nat_lit 0) (nat_lit 1) nil] :=
  single base radix (.num 1) _ _ (Single.num radix 1) _ _ rfl rfl

theorem powOne (a : Term) (pile : List Sparse) (h : Collects base radix a pile) :
    Collects base radix (.pow a (nat_lit 1)) pile := by
  simpa [Collects, Expansion.of, Expansion.power, Expansion.times] using h

theorem powNext (a : Term) (k n : Nat) (hn : Nat.add k (nat_lit 1) = n) (pile : List Sparse)
    (h : Collects base radix (.mul (.pow a k) a) pile) : Collects base radix (.pow a n) pile := hn ▸ h

theorem empty (t : Term) (h : Collects base radix t []) : Collects base radix t [nil] :=
  fun α _ zero f => (Semiring.add_zero _).trans (h α zero f)

theorem squash (t : Term) (p q r : Sparse) (pile : List Sparse)
    (h : Collects base radix t (p :: q :: pile)) (merge : Merge base p q r) :
    Collects base radix t (r :: pile) := fun α _ zero f =>
  (merge.squash zero f pile).trans (h α zero f)

end Collects

theorem sound (b : Bounds) (t : Term) (covered : b.cover t = true)
    (h : Collects b.base b.radix t [nil]) : t.Vanishes := fun _ _ x => by
  have positive : 0 < b.base := Nat.zero_lt_of_lt (Bounds.cover_iff.mp covered).1
  refine Bounds.vanishes x covered fun k _ => Bounds.coefficient_eq_zero covered ?_
  refine Modular.dvd_of_cast positive fun β _ zero => ?_
  rw [Expansion.coefficient, Expansion.cast_total,
    ← h β zero fun j => ((if j = k then 1 else 0 : Int) : β)]
  exact Semiring.add_zero _

end Sparse
end ResiMind
