import ResiMind.Tactic.Derivation
import ResiMind.Tactic.Reify
/-!
# The `resimind` tactic

It reads the goal and the hypotheses back into a `Statement`, and builds the same proof term as the
worker does.
-/
namespace ResiMind
open Lean Meta Elab Tactic

namespace Reify

/-- Runs the kernel now, so that a failure is this tactic's and `first | …` can go on. -/
def checked (type proof : Expr) : MetaM Expr := do
  try withOptions (Elab.async.set · false) (mkAuxTheorem type proof (zetaDelta := true))
  catch _ => throwError "resimind: the kernel did not accept this. Either the sides differ, a \
    divisor `d` has no hypothesis `d ≠ 0`, or the goal needs a certificate."

def overRat (goal : Claim) (certificate : Json) : ReifyM Expr := do
  let hypotheses ← hypotheses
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

/-- The request carries its own statement, which must be the goal. -/
def overReals (target : Expr) (request : Json) : MetaM Expr := do
  let env ← getEnv
  let (type, proof) ← ofExcept (OverReals.decode env.toKernelEnv request)
  -- Without `zetaDelta` the elaborator checks the proof first, and warns of each large power.
  let proved ← try withOptions (Elab.async.set · false) (mkAuxTheorem type proof (zetaDelta := true))
    catch _ => throwError "resimind: the kernel did not accept this derivation"
  unless type == target || Kernel.isDefEq env (← getLCtx) type target matches .ok true do
    throwError "resimind: the goal is not what the certificate states, namely{indentExpr type}"
  return proved

end Reify

/--
Proves a polynomial identity in any commutative ring, or an identity of rational functions over
`Rat` given a hypothesis `d ≠ 0` for each divisor `d`. With a certificate, as
`resimind-lean check --emit` writes them, it proves what the certificate does.
-/
elab "resimind" certificate:(ppSpace str)? : tactic => liftMetaFinishingTactic fun goal => do
  let certificate ← ofExcept (Json.parse ((certificate.map (·.getString)).getD "null"))
  if (certificate.getObjVal? "reals").isOk then
    return ← goal.assign (← Reify.overReals (← instantiateMVars (← goal.getType)) certificate)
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
