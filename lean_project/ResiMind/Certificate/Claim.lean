import ResiMind.Certificate.Term
import ResiMind.Certificate.Sign
/-! # Relations between terms, each read as the sign of a difference -/
namespace ResiMind
open Lean.Grind Std

inductive Relation where
  | eq | ne | le | lt
  deriving Inhabited, BEq

structure Claim where
  relation : Relation
  lhs : Term
  rhs : Term
  deriving Inhabited

namespace Claim

section
variable {α : Type} [∀ n, OfNat α n] [Neg α] [Add α] [Sub α] [Mul α] [Div α] [HPow α Nat α]
variable [LE α] [LT α]

/-- An `abbrev`, like `Follows`, for the reason given at `Term.denote`. -/
noncomputable abbrev Holds (x : Nat → α) (c : Claim) : Prop :=
  Claim.rec (fun relation a b => Relation.rec (a.denote x = b.denote x) (a.denote x ≠ b.denote x)
    (a.denote x ≤ b.denote x) (a.denote x < b.denote x) relation) c

/-- `h₁ → h₂ → … → goal`, as a person would state it. -/
noncomputable abbrev Follows (x : Nat → α) (hypotheses : List Claim) (goal : Claim) : Prop :=
  List.rec (goal.Holds x) (fun h _ rest => h.Holds x → rest) hypotheses
end

def negation (c : Claim) : Claim :=
  Relation.casesOn c.relation ⟨.ne, c.lhs, c.rhs⟩ ⟨.eq, c.lhs, c.rhs⟩ ⟨.lt, c.rhs, c.lhs⟩
    ⟨.le, c.rhs, c.lhs⟩

def difference (c : Claim) : Term :=
  Relation.casesOn c.relation (.sub c.lhs c.rhs) (.sub c.lhs c.rhs) (.sub c.rhs c.lhs)
    (.sub c.rhs c.lhs)

def sign (c : Claim) : Sign := Relation.casesOn c.relation .zero .nonzero .nonnegative .positive

/-- Whether the claim reads `t ≠ 0`, to the letter. -/
def saysNonzero (t : Term) (c : Claim) : Bool :=
  Relation.casesOn c.relation false (c.lhs.same t && c.rhs.same (.num (nat_lit 0))) false false

variable {α : Type} [Field α] [LE α] [LT α] {x : Nat → α} {c : Claim}

theorem ne_zero {t : Term} (h : c.Holds x) (says : c.saysNonzero t = true) : t.denote x ≠ 0 := by
  rcases c with ⟨_ | _ | _ | _, a, b⟩ <;> simp [saysNonzero] at says
  rwa [Term.eq_of_same says.1, Term.eq_of_same says.2] at h

variable [LawfulOrderLT α] [IsLinearOrder α] [OrderedRing α]

omit [OrderedRing α] in
theorem holds_negation (h : ¬c.Holds x) : c.negation.Holds x := by
  rcases c with ⟨_ | _ | _ | _, a, b⟩ <;> simp only [Holds, negation] at * <;> grind

theorem sign_difference (h : c.Holds x) : c.sign.Of (c.difference.denote x) := by
  rcases c with ⟨_ | _ | _ | _, a, b⟩ <;>
    simp only [Holds, sign, difference, Sign.Of, Term.denote_sub] at * <;> grind

end Claim
end ResiMind
