import ResiMind.Certificate.Claim
import ResiMind.Certificate.Fraction
/-!
# Certificates for claims under hypotheses

A proof assumes that the goal fails, and builds from the facts a *witness*: a term that by its shape
cannot be zero, and that is identically zero all the same. For `x * y = 1 → x ≠ 0` the facts are
`x * y - 1` (zero) and `x - 0` (zero), and the witness is `1 + (x * y - 1) + -y * (x - 0)`.

An identity needs only the fact that its sides differ. Cofactors, linear combinations and sums of
squares are other witnesses. Soundness is proved for every ordered field, so no certificate can use
a quirk of `Rat`, such as that no square is 2.
-/
namespace ResiMind
open Lean.Grind Std

inductive Witness where
  /-- The newest fact is number 0. -/
  | fact (index : Nat)
  | num (n : Nat)
  | inverse (n : Nat)
  /-- A term whose sign does not matter: a cofactor, or what stands under a square. -/
  | any (t : Term)
  | neg (a : Witness)
  | square (a : Witness)
  | add (a b : Witness)
  | mul (a b : Witness)
  deriving Inhabited

namespace Witness

/-- `List.getD` by raw recursors, since the kernel walks the facts once for each that is cited. -/
noncomputable def lookup (facts : List Claim) : Nat → Claim :=
  List.rec (fun _ => ⟨.eq, .num 0, .num 0⟩) (fun c _ rest i => Nat.rec c (fun j _ => rest j) i) facts

theorem lookup_eq (facts : List Claim) (i : Nat) : lookup facts i = facts.getD i ⟨.eq, .num 0, .num 0⟩ := by
  induction facts generalizing i with
  | nil => rfl
  | cons c rest ih => cases i with
    | zero => rfl
    | succ j => exact ih j

noncomputable def term (facts : List Claim) (w : Witness) : Term :=
  Witness.rec (fun i => (lookup facts i).difference) .num (fun n => .div (.num (nat_lit 1)) (.num n))
    (fun t => t) (fun _ a => .neg a) (fun _ a => .pow a (nat_lit 2)) (fun _ _ a b => .add a b)
    (fun _ _ a b => .mul a b) w

/-- `term` as a program, for the planner. -/
def termCompiled (facts : List Claim) : Witness → Term
  | fact i => (facts.getD i ⟨.eq, .num 0, .num 0⟩).difference
  | num n => .num n
  | inverse n => .div (.num 1) (.num n)
  | any t => t
  | neg a => .neg (termCompiled facts a)
  | square a => .pow (termCompiled facts a) 2
  | add a b => .add (termCompiled facts a) (termCompiled facts b)
  | mul a b => .mul (termCompiled facts a) (termCompiled facts b)

@[csimp] theorem term_eq_termCompiled : @term = @termCompiled := by
  funext facts w
  induction w <;> simp_all [term, termCompiled, lookup_eq]

noncomputable def sign (facts : List Claim) (w : Witness) : Sign :=
  Witness.rec (fun i => (lookup facts i).sign)
    (fun n => (Nat.beq n (nat_lit 0)).rec .positive .zero)
    (fun n => (Nat.beq n (nat_lit 0)).rec .positive .unknown) (fun _ => .unknown) (fun _ a => a.neg)
    (fun _ a => a.square) (fun _ _ a b => a.add b) (fun _ _ a b => a.mul b) w

end Witness

/-- The facts contradict each other, in every ordered field. -/
def Refuted (facts : List Claim) : Prop :=
  ∀ (α : Type) [Field α] [LE α] [LT α] [LawfulOrderLT α] [IsLinearOrder α] [OrderedRing α]
    (x : Nat → α), ¬∀ c ∈ facts, c.Holds x

namespace Refuted

noncomputable def known (facts : List Claim) (t : Term) : Bool :=
  List.rec false (fun fact _ rest => fact.saysNonzero t || rest) facts

theorem known_eq_any (facts : List Claim) (t : Term) :
    known facts t = facts.any (·.saysNonzero t) := by
  induction facts <;> simp_all [known]

/-- The witness cannot be zero, and its divisors are known not to be. -/
noncomputable def admits (facts : List Claim) (witness : Witness) : Bool :=
  (witness.sign facts).excludesZero &&
    ((witness.term facts).isPolynomial || Fraction.defined (known facts) (witness.term facts))

/-- The facts that a proof starts from, newest first. -/
noncomputable def start (hypotheses : List Claim) (goal : Claim) : List Claim → List Claim :=
  List.rec (fun facts => goal.negation :: facts) (fun h _ rest facts => rest (h :: facts)) hypotheses

variable {α : Type} [Field α] [LE α] [LT α] [LawfulOrderLT α] [IsLinearOrder α] [OrderedRing α]

theorem sign_term {x : Nat → α} {facts : List Claim} (true_ : ∀ c ∈ facts, c.Holds x)
    (w : Witness) : (w.sign facts).Of ((w.term facts).denote x) := by
  have positive (n : Nat) : (0 : α) < OfNat.ofNat (n + 1) := by
    rw [Semiring.ofNat_eq_natCast (n + 1)]
    exact OrderedRing.pos_natCast_of_pos _ n.succ_pos
  induction w with
  | fact i =>
    refine Claim.sign_difference ?_
    rw [Witness.lookup_eq, List.getD_eq_getElem?_getD]
    cases found : facts[i]?
    · rfl
    · exact true_ _ (List.mem_of_getElem? found)
  | num n =>
    cases n with
    | zero => rfl
    | succ n => exact positive n
  | inverse n =>
    cases n with
    | zero => trivial
    | succ n =>
      change (0 : α) < 1 / OfNat.ofNat (n + 1)
      rw [Field.div_eq_mul_inv, Semiring.one_mul]
      exact Field.IsOrdered.inv_pos_iff.mpr (positive n)
  | any t => trivial
  | neg _ ih => exact Sign.of_neg ih
  | square _ ih => exact Sign.of_square ih
  | add _ _ left right => exact Sign.of_add left right
  | mul _ _ left right => exact Sign.of_mul left right

theorem absurd (facts : List Claim) (witness : Witness) (h : admits facts witness = true)
    (identity : (Fraction.cleared (witness.term facts)).Vanishes) : Refuted facts := by
  intro α _ _ _ _ _ _ x true_
  have ⟨excludes, defined⟩ := (Bool.and_eq_true ..).mp h
  have trust (t : Term) (h : known facts t = true) : t.denote x ≠ 0 := by
    have ⟨c, mem, says⟩ := List.any_eq_true.mp (known_eq_any facts t ▸ h)
    exact Claim.ne_zero (true_ c mem) says
  exact Sign.ne_zero (sign_term true_ witness) excludes
    (Fraction.eq_zero_of_cleared x trust defined (identity α x))

theorem cases (facts : List Claim) (claim : Claim) (holds : Refuted (claim :: facts))
    (fails : Refuted (claim.negation :: facts)) : Refuted facts := by
  intro α _ _ _ _ _ _ x true_
  by_cases here : claim.Holds x
  · exact holds α x (List.forall_mem_cons.mpr ⟨here, true_⟩)
  · exact fails α x (List.forall_mem_cons.mpr ⟨Claim.holds_negation here, true_⟩)

theorem sound (x : Nat → α) (hypotheses : List Claim) (goal : Claim)
    (h : Refuted (start hypotheses goal [])) : Claim.Follows x hypotheses goal := by
  have true_ : ∀ c ∈ ([] : List Claim), c.Holds x := nofun
  generalize ([] : List Claim) = facts at true_ h
  induction hypotheses generalizing facts with
  | nil =>
    exact Classical.byContradiction fun fails =>
      h α x (List.forall_mem_cons.mpr ⟨Claim.holds_negation fails, true_⟩)
  | cons first rest ih => exact fun here => ih _ (List.forall_mem_cons.mpr ⟨here, true_⟩) h

/-- `sound`, stated with the instances that statements about `Rat` have. -/
theorem sound_rat (x : Nat → Rat) (hypotheses : List Claim) (goal : Claim)
    (h : Refuted (start hypotheses goal [])) :
    @Claim.Follows Rat @Rat.instOfNat _ _ _ _ _ _ _ _ x hypotheses goal :=
  sound x hypotheses goal h

end Refuted

/-- The goal follows from the hypotheses in every ordered field, whatever the variables stand for. -/
def Valid (hypotheses : List Claim) (goal : Claim) : Prop :=
  ∀ (α : Type) [Field α] [LE α] [LT α] [LawfulOrderLT α] [IsLinearOrder α] [OrderedRing α]
    (x : Nat → α), Claim.Follows x hypotheses goal

theorem Valid.of_refuted (hypotheses : List Claim) (goal : Claim)
    (h : Refuted (Refuted.start hypotheses goal [])) : Valid hypotheses goal :=
  fun _ _ _ _ _ _ _ x => Refuted.sound x hypotheses goal h

end ResiMind
