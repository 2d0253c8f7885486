import Lean
import ResiMind.Tactic.Decode
/-! # Reading a goal and its hypotheses back into a `Statement` -/
namespace ResiMind
open Lean Meta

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

/-- The hypotheses that are relations over `Rat`, in order, each with its proof. -/
def hypotheses : ReifyM (Array (Claim × Expr)) := do
  (← getLocalHyps).filterMapM fun hypothesis => do
    return (← claim? (← inferType hypothesis)).map (·, hypothesis)

end Reify
end ResiMind
