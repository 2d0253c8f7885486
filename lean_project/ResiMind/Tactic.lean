import Lean
import ResiMind.Tactic.Decode
/-!
# The `resimind` tactic

It reads the goal and the hypotheses back into a `Statement`, and builds the same proof term as the
worker does.
-/
namespace ResiMind
open Lean Meta Elab Tactic

namespace Reify

structure State where
  atoms : Decode.Atoms := {}
  /-- What each quantified name stands for in the goal. -/
  values : Std.HashMap Statement.Binder Expr := {}
  names : Std.HashMap Expr String := {}

abbrev ReifyM := StateRefT State MetaM

def decode {α : Type} (action : Decode.DecodeM α) : ReifyM α := do
  let (result, atoms) ← ofExcept (action.run (← get).atoms)
  modify ({ · with atoms })
  return result

/-- A local variable keeps its name, by which a certificate refers to it. -/
def name (e : Expr) (arity : Option Nat) : ReifyM String := do
  if let some name := (← get).names[e]? then return name
  let mut name := s!"#{(← get).names.size}"
  if let .fvar id := e then
    let own := (← id.getUserName).eraseMacroScopes.toString (escape := false)
    unless (← get).values.contains (own, arity) do name := own
  modify fun s => { s with names := s.names.insert e name, values := s.values.insert (name, arity) e }
  return name

partial def term (type : Expr) (e : Expr) : ReifyM Term := do
  let e := e.consumeMData
  let unknown := do decode (Decode.intern (.unknown (← name e none)))
  if let some n := e.nat? then return .num n
  match_expr e with
  | Neg.neg _ _ a => return .neg (← term type a)
  | HAdd.hAdd _ _ _ _ a b => return .add (← term type a) (← term type b)
  | HSub.hSub _ _ _ _ a b => return .sub (← term type a) (← term type b)
  | HMul.hMul _ _ _ _ a b => return .mul (← term type a) (← term type b)
  | HDiv.hDiv _ _ _ _ a b =>
    if type == OverRat.type then return .div (← term type a) (← term type b) else unknown
  | HPow.hPow _ exponent _ _ a k =>
    if let (true, some k) := (exponent.isConstOf ``Nat, k.nat?) then return .pow (← term type a) k
    unknown
  | _ =>
    let arguments := e.getAppArgs
    let isCall ← pure (type == OverRat.type && e.isApp && e.getAppFn.isFVar) <&&>
      arguments.allM fun a => return (← inferType a) == type
    unless isCall do return ← unknown
    let arguments ← arguments.mapM (term type)
    decode (Decode.intern (.call (← name e.getAppFn arguments.size) arguments))

def claim? (e : Expr) : ReifyM (Option Claim) := do
  let read (relation : Relation) (type a b : Expr) : ReifyM (Option Claim) := do
    unless type == OverRat.type do return none
    return some ⟨relation, ← term type a, ← term type b⟩
  match_expr (← instantiateMVars e).consumeMData with
  | Eq type a b => read .eq type a b
  | Ne type a b => read .ne type a b
  | LE.le type _ a b => read .le type a b
  | LT.lt type _ a b => read .lt type a b
  | GE.ge type _ a b => read .le type b a
  | GT.gt type _ a b => read .lt type b a
  | _ => return none

/-- Runs the kernel now, so that a failure is this tactic's and `first | …` can go on. -/
def checked (type proof : Expr) : MetaM Expr := do
  try withOptions (Elab.async.set · false) (mkAuxTheorem type proof (zetaDelta := true))
  catch _ => throwError "resimind: the kernel did not accept this. Either the sides differ, a \
    divisor `d` has no hypothesis `d ≠ 0`, or the goal needs a certificate."

def overRat (goal : Claim) (certificate : Json) : ReifyM Expr := do
  let mut hypotheses := #[]
  for hypothesis in ← getLocalHyps do
    if let some claim ← claim? (← inferType hypothesis) then
      hypotheses := hypotheses.push (claim, hypothesis)
  let s : Statement := ⟨(← get).atoms.list, hypotheses.toList.map (·.1), goal⟩
  let general ← checked s.toExpr (← decode (Decode.proofTerm s certificate))
  let values := (← get).values
  return mkAppN general (s.binders.map (values[·]!) ++ hypotheses.map (·.2))

def inRing (target : Expr) : ReifyM Expr := do
  let some (type, lhs, rhs) := target.eq?
    | throwError "resimind: the goal is neither an equation nor a relation over `Rat`"
  let ring ← synthInstance (.app (mkConst ``Grind.CommRing [0]) type)
  let (a, b) := (← term type lhs, ← term type rhs)
  let { atoms, values, .. } ← get
  let atoms := quoteAtoms type lhs (atoms.list.map (values[·.binder]!))
  let method ← ofExcept (Method.plan (.sub a b))
  checked target <| mkAppN (mkConst ``Term.Vanishes.equal)
    #[type, ring, atoms, a.quote, b.quote, method.prove (.sub a b) (Term.sub a b).quote]

end Reify

/--
Proves a polynomial identity in any commutative ring, or an identity of rational functions over
`Rat` given a hypothesis `d ≠ 0` for each divisor `d`. With a certificate, as
`resimind-lean check --emit` writes them, it proves what the certificate does.
-/
elab "resimind" certificate:(ppSpace str)? : tactic => liftMetaFinishingTactic fun goal => do
  let certificate ← ofExcept (Json.parse ((certificate.map (·.getString)).getD "null"))
  let (_, goal) ← goal.intros
  goal.withContext do
    -- `intros` hides names, but `Reify.name` looks through that.
    let target := (← instantiateMVars (← goal.getType)).consumeMData
    let prove : Reify.ReifyM Expr := do
      match ← Reify.claim? target with
      | some claim => Reify.overRat claim certificate
      | none => Reify.inRing target
    goal.assign (← prove.run' {})

end ResiMind
