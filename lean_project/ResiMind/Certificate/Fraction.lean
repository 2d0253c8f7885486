import ResiMind.Certificate.Term
/-!
# Clearing denominators

A term becomes one polynomial over a number and a list of factors. Summands share the factors that
they have in common, which keeps the degree low: `1/x + 1/(2*x*y)` becomes `(2*y + 1) / (2, [y, x])`.

Lean defines `x / 0` as zero. Nothing here uses that: each divisor must be known not to be zero.
-/
namespace ResiMind
open Lean.Grind
attribute [local instance] Semiring.natCast

/-- `List.rec` as a program, so that the planner can run these definitions. -/
@[specialize] def listRec.{v, u} {α : Type u} {motive : List α → Sort v} (nil : motive [])
    (cons : ∀ head rest, motive rest → motive (head :: rest)) : ∀ list, motive list
  | [] => nil
  | head :: rest => cons head rest (listRec nil cons rest)

@[local csimp] theorem rec_eq_listRec : @List.rec = @listRec := by
  funext _ _ _ _ list
  induction list <;> simp_all [listRec]

structure Fraction where
  numerator : Term
  scale : Nat
  factors : List Term

namespace Fraction

def whole (t : Term) : Fraction := ⟨t, nat_lit 1, []⟩

def join (a b : List Term) : List Term := List.rec b (fun head _ rest => head :: rest) a

def powers (k : Nat) (a : List Term) : List Term :=
  List.rec [] (fun head _ rest => .pow head k :: rest) a

def extend (t : Term) (scale : Nat) (factors : List Term) : Term :=
  List.rec (Bool.casesOn (Nat.beq scale (nat_lit 1)) (.mul t (.num scale)) t)
    (fun factor _ rest => .mul rest factor) factors

/-- The list without one `factor`, if it has one. -/
def remove (factor : Term) (a : List Term) : Option (List Term) :=
  List.rec none (fun head rest removed =>
    Bool.casesOn (head.same factor) (Option.casesOn removed none fun r => some (head :: r))
      (some rest)) a

/-- What each list has that the other lacks. -/
def uncommon (a b : List Term) : List Term × List Term :=
  List.rec (a, []) (fun head _ rest =>
    Option.casesOn (remove head rest.1) (rest.1, head :: rest.2) fun r => (r, rest.2)) b

def combine (operation : Term → Term → Term) (a b : Fraction) : Fraction :=
  let missing := uncommon a.factors b.factors
  let shared := Nat.gcd a.scale b.scale
  ⟨operation (extend a.numerator (Nat.div b.scale shared) missing.2)
      (extend b.numerator (Nat.div a.scale shared) missing.1),
    Nat.mul a.scale (Nat.div b.scale shared), join missing.2 a.factors⟩

/-- A product as a number and its other factors. -/
def split (t : Term) : Nat × List Term :=
  Term.rec (fun n => (n, [])) (fun i => (nat_lit 1, [.var i])) (fun a _ => (nat_lit 1, [.neg a]))
    (fun a b _ _ => (nat_lit 1, [.add a b])) (fun a b _ _ => (nat_lit 1, [.sub a b]))
    (fun _ _ a b => (Nat.mul a.1 b.1, join b.2 a.2)) (fun a b _ _ => (nat_lit 1, [.div a b]))
    (fun _ k a => (Nat.pow a.1 k, powers k a.2)) t

/-- Spares a polynomial the work. It is not tried on the left of a sum, which would be quadratic. -/
def shortcut (t : Term) (cleared : Fraction) : Fraction :=
  Bool.casesOn t.isPolynomial cleared (whole t)

def of (t : Term) : Fraction :=
  Term.rec (fun n => whole (.num n)) (fun i => whole (.var i))
    (fun _ a => ⟨.neg a.numerator, a.scale, a.factors⟩)
    (fun _ u a b => combine .add a (shortcut u b)) (fun _ u a b => combine .sub a (shortcut u b))
    (fun _ u a b =>
      let b := shortcut u b
      ⟨.mul a.numerator b.numerator, Nat.mul a.scale b.scale, join b.factors a.factors⟩)
    (fun t u a b =>
      let a := shortcut t a
      let b := shortcut u b
      let below := split b.numerator
      ⟨extend a.numerator b.scale b.factors, Nat.mul a.scale below.1, join below.2 a.factors⟩)
    (fun _ k a => ⟨.pow a.numerator k, Nat.pow a.scale k, powers k a.factors⟩) t

/-- The polynomial that is zero when `t` is. -/
def cleared (t : Term) : Term := Bool.casesOn t.isPolynomial (of t).numerator t

/-- Whether `t` is a product of known non-zero terms and non-zero numerals. -/
noncomputable def nonzero (known : Term → Bool) (t : Term) : Bool :=
  Term.rec (fun n => Nat.ble (nat_lit 1) n) (fun i => known (.var i)) (fun _ a => a)
    (fun a b _ _ => known (.add a b)) (fun a b _ _ => known (.sub a b)) (fun _ _ a b => a && b)
    (fun _ _ a b => a && b) (fun _ k a => Nat.beq k (nat_lit 0) || a) t

noncomputable def defined (known : Term → Bool) (t : Term) : Bool :=
  Term.rec (fun _ => true) (fun _ => true) (fun _ a => a) (fun _ _ a b => b && a)
    (fun _ _ a b => b && a) (fun _ _ a b => b && a)
    (fun _ divisor a b => nonzero known divisor && (b && a)) (fun _ _ a => a) t

section Soundness
variable {α : Type} [Field α] (x : Nat → α)

noncomputable def product : List Term → α
  | [] => 1
  | head :: rest => head.inRing x * product rest

noncomputable def denominator (f : Fraction) : α := (f.scale : α) * product x f.factors

def Represents (f : Fraction) (value : α) : Prop :=
  f.denominator x ≠ 0 ∧ value * f.denominator x = f.numerator.inRing x

theorem product_join (a b : List Term) : product x (join a b) = product x a * product x b := by
  induction a <;> simp only [join, product] at * <;> grind

theorem product_powers (k : Nat) (a : List Term) : product x (powers k a) = product x a ^ k := by
  induction a <;> simp_all [powers, product, Semiring.one_pow, CommSemiring.mul_pow, Term.inRing]

theorem value_extend (t : Term) (scale : Nat) (factors : List Term) :
    (extend t scale factors).inRing x = t.inRing x * (scale : α) * product x factors := by
  induction factors with
  | nil =>
    cases one : Nat.beq scale 1 <;> simp only [extend, one, product, Semiring.mul_one]
    · simp [Term.inRing, Semiring.ofNat_eq_natCast]
    · simp [Nat.eq_of_beq_eq_true one, Semiring.natCast_one, Semiring.mul_one]
  | cons head rest ih =>
    change (extend t scale rest).inRing x * head.inRing x = _
    simp only [ih, product]; grind

theorem product_remove {factor : Term} {a r : List Term} (h : remove factor a = some r) :
    product x a = factor.inRing x * product x r := by
  induction a generalizing r with
  | nil => cases h
  | cons head rest ih =>
    change Bool.casesOn (motive := fun _ => Option _) (head.same factor)
      (Option.casesOn (remove factor rest) none fun r => some (head :: r)) (some rest) = _ at h
    cases same : head.same factor <;> rw [same] at h
    · cases found : remove factor rest <;> rw [found] at h <;> cases h
      simp only [product, ih found]; grind
    · cases h; rw [Term.eq_of_same same, product]

theorem product_uncommon (a b : List Term) : ∃ shared : α,
    product x a = shared * product x (uncommon a b).1 ∧
    product x b = shared * product x (uncommon a b).2 := by
  induction b with
  | nil => exact ⟨1, by simp [uncommon, product, Semiring.one_mul]⟩
  | cons head rest ih =>
    obtain ⟨shared, left, right⟩ := ih
    rw [show uncommon a (head :: rest) = Option.casesOn (remove head (uncommon a rest).1)
      ((uncommon a rest).1, head :: (uncommon a rest).2) fun r => (r, (uncommon a rest).2) from rfl]
    cases found : remove head (uncommon a rest).1
    · exact ⟨shared, left, by simp only [product]; grind⟩
    · have := product_remove x found
      exact ⟨shared * head.inRing x, by simp only [product]; grind⟩

theorem mul_ne_zero {a b : α} (ha : a ≠ 0) (hb : b ≠ 0) : a * b ≠ 0 :=
  fun h => (Field.of_mul_eq_zero h).elim ha hb

theorem represents_combine {a b : Fraction} {u v : α} (ha : a.Represents x u)
    (hb : b.Represents x v) :
    (combine .add a b).Represents x (u + v) ∧ (combine .sub a b).Represents x (u - v) := by
  obtain ⟨shared, left, right⟩ := product_uncommon x a.factors b.factors
  have scales {n : Nat} (h : Nat.gcd a.scale b.scale ∣ n) :
      (n : α) = (Nat.gcd a.scale b.scale : α) * (Nat.div n (Nat.gcd a.scale b.scale) : α) := by
    rw [← Semiring.natCast_mul]; exact congrArg _ (Nat.mul_div_cancel' h).symm
  have scaleA := scales (Nat.gcd_dvd_left ..)
  have scaleB := scales (Nat.gcd_dvd_right ..)
  have sum (s t : Term) : (s.add t).inRing x = s.inRing x + t.inRing x := rfl
  have difference (s t : Term) : (s.sub t).inRing x = s.inRing x - t.inRing x := rfl
  simp only [Represents, denominator, combine, sum, difference, value_extend, product_join,
    Nat.mul_eq, Semiring.natCast_mul, ← ha.2, ← hb.2]
  have restB : (Nat.div b.scale (Nat.gcd a.scale b.scale) : α)
      * product x (uncommon a.factors b.factors).2 ≠ 0 :=
    fun h => hb.1 (by rw [denominator, scaleB, right]; grind)
  have nonzero := mul_ne_zero ha.1 restB
  rw [denominator] at nonzero
  refine ⟨⟨fun h => nonzero ?_, ?_⟩, fun h => nonzero ?_, ?_⟩ <;> clear scales ha hb restB nonzero
    <;> grind

theorem value_split (t : Term) : t.inRing x = ((split t).1 : α) * product x (split t).2 := by
  induction t with
  | num n => simp [split, product, Term.inRing, Semiring.ofNat_eq_natCast n, Semiring.mul_one]
  | mul a b left right =>
    change a.inRing x * b.inRing x
      = (((split a).1 * (split b).1 : Nat) : α) * product x (join (split b).2 (split a).2)
    rw [product_join, Semiring.natCast_mul]; grind
  | pow a k ih =>
    change a.inRing x ^ k = (((split a).1 ^ k : Nat) : α) * product x (powers k (split a).2)
    rw [product_powers, Semiring.natCast_pow, ih, CommSemiring.mul_pow]
  | _ => simp [split, product, Semiring.natCast_one, Semiring.one_mul, Semiring.mul_one]

theorem represents_whole {t : Term} (h : t.isPolynomial = true) :
    (whole t).Represents x (t.denote x) := by
  simp [Represents, whole, denominator, product, Semiring.natCast_one, Semiring.mul_one,
    Term.denote_eq_inRing x h, Field.zero_ne_one.symm]

theorem represents_shortcut {t : Term} (h : (of t).Represents x (t.denote x)) :
    (shortcut t (of t)).Represents x (t.denote x) := by
  cases polynomial : t.isPolynomial <;> simp only [shortcut, polynomial]
  · exact h
  · exact represents_whole x polynomial

theorem represents_mul {a b : Fraction} {u v : α} (ha : a.Represents x u) (hb : b.Represents x v) :
    Represents x ⟨.mul a.numerator b.numerator, a.scale * b.scale, join b.factors a.factors⟩
      (u * v) := by
  have below : denominator x ⟨.mul a.numerator b.numerator, a.scale * b.scale,
      join b.factors a.factors⟩ = a.denominator x * b.denominator x := by
    simp only [denominator, product_join, Semiring.natCast_mul]; grind
  refine ⟨below ▸ mul_ne_zero ha.1 hb.1, ?_⟩
  change _ = a.numerator.inRing x * b.numerator.inRing x
  rw [below, ← ha.2, ← hb.2]; grind

theorem represents_div {a b : Fraction} {u v : α} (ha : a.Represents x u) (hb : b.Represents x v)
    (divisor : v ≠ 0) : Represents x ⟨extend a.numerator b.scale b.factors,
      a.scale * (split b.numerator).1, join (split b.numerator).2 a.factors⟩ (u / v) := by
  have below : denominator x ⟨extend a.numerator b.scale b.factors, a.scale * (split b.numerator).1,
      join (split b.numerator).2 a.factors⟩ = a.denominator x * (v * b.denominator x) := by
    rw [hb.2, value_split x b.numerator]
    simp only [denominator, product_join, Semiring.natCast_mul]; grind
  refine ⟨below ▸ mul_ne_zero ha.1 (mul_ne_zero divisor hb.1), ?_⟩
  rw [below, value_extend, ← ha.2, denominator.eq_1 x b]
  clear below ha hb
  grind

variable [IsCharP α 0] {known : Term → Bool}

theorem nonzero_sound (trust : ∀ t, known t = true → t.denote x ≠ 0) {t : Term}
    (h : nonzero known t = true) : t.denote x ≠ 0 := by
  induction t with
  | num n =>
    rw [Term.denote_num, Semiring.ofNat_eq_natCast n]
    exact Field.natCast_ne_zero (Nat.ne_of_gt (Nat.le_of_ble_eq_true h))
  | neg a ih => have := ih h; simp only [Term.denote_neg]; grind
  | mul a b left right =>
    have h := (Bool.and_eq_true ..).mp h
    exact mul_ne_zero (left h.1) (right h.2)
  | div a b left right =>
    have h := (Bool.and_eq_true ..).mp h
    rw [Term.denote_div, Field.div_eq_mul_inv]
    exact mul_ne_zero (left h.1) (mt Field.inv_eq_zero_iff.mp (right h.2))
  | pow a k ih =>
    cases k with
    | zero => exact fun zero => Field.zero_ne_one (zero.symm.trans (Semiring.pow_zero _))
    | succ k => exact mt (Field.of_pow_eq_zero _ (k + 1)) (ih h)
  | _ => exact trust _ h

theorem represents_of (trust : ∀ t, known t = true → t.denote x ≠ 0) {t : Term}
    (h : defined known t = true) : (of t).Represents x (t.denote x) := by
  induction t with
  | num n => exact represents_whole x rfl
  | var i => exact represents_whole x rfl
  | neg a ih =>
    refine ⟨(ih h).1, ?_⟩
    change -a.denote x * (of a).denominator x = -(of a).numerator.inRing x
    rw [← (ih h).2, Ring.neg_mul]
  | add a b left right =>
    have h := (Bool.and_eq_true ..).mp h
    exact (represents_combine x (left h.2) (represents_shortcut x (right h.1))).1
  | sub a b left right =>
    have h := (Bool.and_eq_true ..).mp h
    exact (represents_combine x (left h.2) (represents_shortcut x (right h.1))).2
  | mul a b left right =>
    have h := (Bool.and_eq_true ..).mp h
    exact represents_mul x (left h.2) (represents_shortcut x (right h.1))
  | div a b left right =>
    have ⟨divisor, h⟩ := (Bool.and_eq_true ..).mp h
    have h := (Bool.and_eq_true ..).mp h
    exact represents_div x (represents_shortcut x (left h.2)) (represents_shortcut x (right h.1))
      (nonzero_sound x trust divisor)
  | pow a k ih =>
    have below : (of (.pow a k)).denominator x = (of a).denominator x ^ k := by
      change (((of a).scale ^ k : Nat) : α) * product x (powers k (of a).factors) = _
      rw [product_powers, Semiring.natCast_pow, denominator, CommSemiring.mul_pow]
    refine ⟨below ▸ mt (Field.of_pow_eq_zero _ k) (ih h).1, ?_⟩
    change _ = (of a).numerator.inRing x ^ k
    rw [below, ← (ih h).2, Term.denote_pow, CommSemiring.mul_pow]

theorem eq_zero_of_cleared (trust : ∀ t, known t = true → t.denote x ≠ 0) {t : Term}
    (h : (t.isPolynomial || defined known t) = true) (zero : (cleared t).inRing x = 0) :
    t.denote x = 0 := by
  cases polynomial : t.isPolynomial <;> simp only [cleared, polynomial, Bool.false_or] at zero h
  · have ⟨below, above⟩ := represents_of x trust h
    exact (Field.of_mul_eq_zero (above.trans zero)).resolve_right below
  · rwa [Term.denote_eq_inRing x polynomial]

end Soundness
end Fraction
end ResiMind
