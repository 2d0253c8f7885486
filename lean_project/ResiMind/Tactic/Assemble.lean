import ResiMind.Tactic.Collect
import ResiMind.Tactic.Plan
import ResiMind.Tactic.Unroll
/-!
# From a certificate to a proof term

Nothing here is trusted: the kernel checks the term against what `Statement.lean` states.
-/
namespace ResiMind
open Lean

inductive Proof where
  | absurd (witness : Witness) (method : Method)
  /-- Goes on once with the claim as a new fact, and once with its negation. -/
  | cases (claim : Claim) (holds fails : Proof)
  deriving Inhabited

/-- A proof that `t` vanishes. `quoted` reduces to `t`. -/
def Method.prove (method : Method) (t : Term) (quoted : Expr) : Expr :=
  match method with
  | .dense bounds => mkApp3 (mkConst ``Dense.sound) bounds.quote quoted eagerReflBoolTrue
  | .sparse bounds => Collect.vanishes bounds t

/-- A proof that the facts are `Refuted`. -/
def Proof.refute (facts : List Claim) (quoted : Expr) : Proof → Expr
  | .absurd witness method =>
    let w := witness.quote
    let cleared := .app (mkConst ``Fraction.cleared) (mkApp2 (mkConst ``Witness.term) quoted w)
    mkApp4 (mkConst ``Refuted.absurd) quoted w eagerReflBoolTrue
      (method.prove (Fraction.cleared (witness.term facts)) cleared)
  | .cases claim holds fails =>
    let c := claim.quote
    let adding (fact : Expr) := mkApp3 (mkConst ``List.cons [0]) (mkConst ``Claim) fact quoted
    mkApp4 (mkConst ``Refuted.cases) quoted c (holds.refute (claim :: facts) (adding c))
      (fails.refute (claim.negation :: facts) (adding (.app (mkConst ``Claim.negation) c)))

/-- Two calls of one function, with a proof for each pair of arguments that they are equal. -/
structure Congruence extends EqualCalls where
  arguments : Array Proof

/-- A proof of `hypotheses → goal`. -/
private def follows (atoms : Array Expr) (hypotheses : List Claim) (goal : Claim) (proof : Proof) :
    Expr := Id.run do
  if let ([], .eq, .absurd (.fact 0) (.dense bounds)) := (hypotheses, goal.relation, proof) then
    if goal.lhs.dividesByNumerals && goal.rhs.dividesByNumerals then
      return Unroll.equal atoms bounds goal.lhs goal.rhs
  let facts := goal.negation :: hypotheses.reverse
  return mkApp4 (mkConst ``Refuted.sound_rat) (quoteAtoms OverRat.type (OverRat.num 0) atoms)
    (Claim.quoteList hypotheses) goal.quote (proof.refute facts (Claim.quoteList facts))

/-- A proof of `s`. The congruences come first among the facts, in order. -/
def Statement.prove (s : Statement) (congruences : Array Congruence) (proof : Proof) : Expr := Id.run do
  let bound := if congruences.isEmpty then [] else s.hypotheses
  let given := (Array.range bound.length).reverse.map Expr.bvar
  let atoms := s.atomExprs bound.length
  let mut claims := #[]
  let mut proofs := #[]
  for c in congruences do
    let (left, right) := (s.atoms[c.left]!.arguments, s.atoms[c.right]!.arguments)
    let mut f := atoms[c.left]!.getAppFn
    let mut g := f
    let arrows (n : Nat) := n.repeat (Expr.forallE `_ OverRat.type · .default) OverRat.type
    let mut same := mkApp2 (mkConst ``Eq.refl [1]) (arrows left.size) f
    for a in left, b in right, argument in c.arguments, i in [0:left.size] do
      let (facts, known) :=
        if c.underHypotheses then (claims.toList ++ bound, proofs ++ given) else (claims.toList, proofs)
      let equal := mkAppN (follows atoms facts ⟨.eq, a, b⟩ argument) known
      let (a, b) := (OverRat.term atoms a, OverRat.term atoms b)
      same := mkAppN (mkConst ``congr [1, 1])
        #[OverRat.type, arrows (left.size - i - 1), f, g, a, b, same, equal]
      f := .app f a
      g := .app g b
    claims := claims.push c.claim
    proofs := proofs.push same
  let body := mkAppN (follows atoms (claims.toList ++ s.hypotheses) s.goal proof) (proofs ++ given)
  return s.bind .lam <| bound.zipIdx.foldr (init := body) fun (h, depth) rest =>
    .lam `h (OverRat.claim (s.atomExprs depth) h) rest .default

/-- A proof of `Statement.allValid parts`, from a proof for each. -/
def proveAllValid : List (List Claim × Claim) → List Proof → Expr
  | (hypotheses, goal) :: parts, proof :: proofs =>
    let facts := goal.negation :: hypotheses.reverse
    let stated (head : Name) := mkApp2 (mkConst head) (Claim.quoteList hypotheses) goal.quote
    mkApp4 (mkConst ``And.intro) (stated ``Valid) (Statement.allValid parts)
      (.app (stated ``Valid.of_refuted) (proof.refute facts (Claim.quoteList facts)))
      (proveAllValid parts proofs)
  | _, _ => mkConst ``True.intro

def Term.substitute (point : Array Term) (t : Term) : Term :=
  Term.rec .num (point[·]!) (fun _ => .neg) (fun _ _ => .add) (fun _ _ => .sub) (fun _ _ => .mul)
    (fun _ _ => .div) (fun _ k a => .pow a k) t

/-- A proof that the claim holds at `point`, or that it fails there. -/
private def decideAt (point : Array Term) (c : Claim) (holds : Bool) : Expr := Id.run do
  let (lhs, rhs) := (c.lhs.substitute point, c.rhs.substitute point)
  if c.relation == (if holds then .ne else .eq) then
    if let some proof := Unroll.different? lhs rhs then return proof
  let sides := #[OverRat.term #[] lhs, OverRat.term #[] rhs]
  let equality := mkAppN (mkConst ``instDecidableEqRat) sides
  let decidable := match c.relation with
    | .eq => equality
    | .ne => mkApp2 (mkConst ``instDecidableNot) (mkAppN (OverRat.relation .eq) sides) equality
    | .le => mkAppN (mkConst ``Rat.instDecidableLe) sides
    | .lt => mkAppN (mkConst ``Rat.instDecidableLt) sides
  let claim := mkAppN (OverRat.relation c.relation) sides
  return if holds then mkApp3 (mkConst ``of_decide_eq_true) claim decidable eagerReflBoolTrue
    else mkApp3 (mkConst ``of_decide_eq_false) claim decidable eagerReflBoolFalse

/-- A proof of `¬s`, from a value for each atom. -/
def Statement.refute (s : Statement) (point : Array Term) : Expr :=
  let atPoint := mkAppN (.bvar 0) (point.map (OverRat.term #[]))
  let goal := s.hypotheses.foldl (.app · <| decideAt point · true) atPoint
  .lam `claimed s.toExpr (.app (decideAt point s.goal false) goal) .default

end ResiMind
