import ResiMind.Tactic.Quote
/-!
# From a claim to the proposition that the kernel is asked about

This file is trusted: it decides what a theorem says. Over `Rat` it writes the ordinary operations,
as Lean's elaborator does for a statement with annotated numerals. But `Rat` has no square root of 2,
so only a counterexample or a polynomial identity is stated there alone. Anything else is stated for
every ordered field, as `Valid`.
-/
namespace ResiMind
open Lean

/-- What a term's variable stands for. A call's arguments mention only earlier atoms. -/
inductive Atom where
  | unknown (name : String)
  | call (function : String) (arguments : Array Term)
  deriving BEq, Hashable, Inhabited

def Atom.arguments : Atom → Array Term
  | .call _ arguments => arguments
  | .unknown _ => #[]

/-- Whether each divisor is a positive numeral. -/
def Term.dividesByNumerals : Term → Bool
  | .num _ | .var _ => true
  | .neg a | .pow a _ | .div a (.num (_ + 1)) => a.dividesByNumerals
  | .add a b | .sub a b | .mul a b => b.dividesByNumerals && a.dividesByNumerals
  | .div .. => false

/-- Two calls that are to be shown equal, by their numbers among the atoms. -/
structure EqualCalls where
  (left right : Nat)
  /-- Whether the proofs for their arguments may use the statement's hypotheses. -/
  underHypotheses : Bool

def EqualCalls.claim (c : EqualCalls) : Claim := ⟨.eq, .var c.left, .var c.right⟩

/-- `∀ unknowns and functions, hypotheses → goal`. -/
structure Statement where
  atoms : Array Atom
  hypotheses : List Claim
  goal : Claim

namespace OverRat

def type : Expr := mkConst ``Rat

private def binary (operation heterogeneous instance_ : Name) : Expr :=
  mkApp4 (mkConst operation [0, 0, 0]) type type type
    (mkApp2 (mkConst heterogeneous [0]) type (mkConst instance_))

def num (n : Nat) : Expr :=
  let n := mkRawNatLit n
  mkApp3 (mkConst ``OfNat.ofNat [0]) type n (.app (mkConst ``Rat.instOfNat) n)

def neg : Expr := mkApp2 (mkConst ``Neg.neg [0]) type (mkConst ``Rat.instNeg)
def add : Expr := binary ``HAdd.hAdd ``instHAdd ``Rat.instAdd
def sub : Expr := binary ``HSub.hSub ``instHSub ``Rat.instSub
def mul : Expr := binary ``HMul.hMul ``instHMul ``Rat.instMul
def div : Expr := binary ``HDiv.hDiv ``instHDiv ``Rat.instDiv

def pow : Expr :=
  mkApp4 (mkConst ``HPow.hPow [0, 0, 0]) type (mkConst ``Nat) type
    (mkApp3 (mkConst ``instHPow [0, 0]) type (mkConst ``Nat) (mkConst ``Rat.instPowNat))

def term (atoms : Array Expr) : Term → Expr
  | .num n => num n
  | .var i => atoms[i]!
  | .neg a => .app neg (term atoms a)
  | .add a b => mkApp2 add (term atoms a) (term atoms b)
  | .sub a b => mkApp2 sub (term atoms a) (term atoms b)
  | .mul a b => mkApp2 mul (term atoms a) (term atoms b)
  | .div a b => mkApp2 div (term atoms a) (term atoms b)
  | .pow a k => mkApp2 pow (term atoms a) (mkNatLit k)

def relation : Relation → Expr
  | .eq => .app (mkConst ``Eq [1]) type
  | .ne => .app (mkConst ``Ne [1]) type
  | .le => mkApp2 (mkConst ``LE.le [0]) type (mkConst ``Rat.instLE)
  | .lt => mkApp2 (mkConst ``LT.lt [0]) type (mkConst ``Rat.instLT)

def claim (atoms : Array Expr) (c : Claim) : Expr :=
  mkApp2 (relation c.relation) (term atoms c.lhs) (term atoms c.rhs)

end OverRat

namespace Statement

/-- A quantified name and its number of arguments, if it is a function. -/
abbrev Binder := String × Option Nat

def _root_.ResiMind.Atom.binder : Atom → Binder
  | .unknown name => (name, none)
  | .call function arguments => (function, some arguments.size)

def binders (s : Statement) : Array Binder :=
  s.atoms.foldl (init := #[]) fun found atom =>
    if atom matches .call .. && found.contains atom.binder then found else found.push atom.binder

/-- The atoms as seen from under all the binders and `depth` more. -/
def atomExprs (s : Statement) (depth := 0) : Array Expr := Id.run do
  let binders := s.binders
  let mut next := 0
  let mut exprs := #[]
  for atom in s.atoms do
    let position := if binders[next]? == some atom.binder then next else binders.idxOf atom.binder
    next := max next (position + 1)
    let head := Expr.bvar (depth + binders.size - 1 - position)
    exprs := exprs.push <| match atom with
      | .unknown _ => head
      | .call _ arguments => mkAppN head (arguments.map (OverRat.term exprs))
  return exprs

/-- Puts the binders round `body`, with `Expr.forallE` or `Expr.lam`. -/
def bind (s : Statement) (binder : Name → Expr → Expr → BinderInfo → Expr) (body : Expr) : Expr :=
  s.binders.foldr (init := body) fun (name, arity) body =>
    let type := (arity.getD 0).repeat (.forallE `_ OverRat.type · .default) OverRat.type
    binder (.mkSimple name) type body .default

def toExpr (s : Statement) : Expr :=
  let goal := OverRat.claim (s.atomExprs s.hypotheses.length) s.goal
  s.bind .forallE <| s.hypotheses.zipIdx.foldr (init := goal) fun (h, depth) rest =>
    .forallE `h (OverRat.claim (s.atomExprs depth) h) rest .default

def isPolynomialIdentity (s : Statement) : Bool :=
  s.hypotheses.isEmpty && s.goal.relation == .eq && s.goal.lhs.dividesByNumerals &&
    s.goal.rhs.dividesByNumerals

/-- What must be `Valid` for `s` to hold in every ordered field: each pair of arguments, then the goal. -/
def parts (s : Statement) (equal : Array EqualCalls) : Except String (Array (List Claim × Claim)) := do
  let mut earlier := []
  let mut parts := #[]
  for c in equal do
    let (some left@(.call ..), some right) := (s.atoms[c.left]?, s.atoms[c.right]?) | throw "not a call"
    unless left.binder == right.binder do throw "a congruence equates calls of one function"
    for a in left.arguments, b in right.arguments do
      parts := parts.push (if c.underHypotheses then earlier ++ s.hypotheses else earlier, ⟨.eq, a, b⟩)
    earlier := earlier ++ [c.claim]
  return parts.push (earlier ++ s.hypotheses, s.goal)

/-- `Valid … ∧ Valid … ∧ True`, for each of the parts. -/
def allValid (parts : List (List Claim × Claim)) : Expr :=
  parts.foldr (init := mkConst ``True) fun (hypotheses, goal) =>
    mkAnd (mkApp2 (mkConst ``Valid) (Claim.quoteList hypotheses) goal.quote)

end Statement
end ResiMind
