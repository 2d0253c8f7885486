import ResiMind.Repl.Commands
import ResiMind.Repl.Printing
/-!
# Proof states

A state is an immutable snapshot of the elaborator, so it can be branched, and used from several
threads at once.
-/
namespace ResiMind.Repl
open Lean Elab Meta

/-- What a proof has to show, fixed before any tactic runs. -/
structure Assignment where
  imports : Imports
  /-- The environment before the declaration. Whatever is added later is checked again. -/
  base : Environment
  roots : List (MVarId × MetavarDecl)

structure ProofState where
  task : Assignment
  context : Core.Context
  core : Core.State
  «meta» : Meta.State
  goals : List MVarId
  printed : Printed := {}

namespace ProofState

def ofInfo (task : Assignment) (info : ContextInfo) (goals : List MVarId) : ProofState where
  task := task
  context :=
    { fileName := "<input>", fileMap := default, options := Elab.async.set info.options false
      maxRecDepth := maxRecDepth.get info.options, maxHeartbeats := Core.getMaxHeartbeats info.options
      currNamespace := info.currNamespace, openDecls := info.openDecls }
  -- The snapshot's generator is older than its metavariables, so new names come from a branch.
  core :=
    { env := info.env.setExporting false, ngen := info.ngen.mkChild.1, nextMacroScope := 1 <<< 20
      auxDeclNGen := { namePrefix := info.parentDecl?.getD `_proof ++ `_resimind } }
  «meta» := { mctx := info.mctx }
  goals := goals

def run {α : Type} (state : ProofState) (action : MetaM α) : IO (α × ProofState) := do
  let ((result, «meta»), core) ← (action.run {} state.meta).toIO state.context state.core
  return (result, { state with core, «meta» })

def inspect {α : Type} (state : ProofState) (action : MetaM α) : IO α := Prod.fst <$> state.run action

/--
Lean's snapshot may already hold the declaration that is being made, for `exact?` and `simp` to find.
The environment from before it is better, provided that it has all that the goals mention.
-/
def withoutItself (state : ProofState) (name : Option Name) : IO ProofState := do
  unless name.any state.core.env.contains do return state
  let base := state.task.base
  Prod.snd <$> state.run do
    let types ← (state.goals ++ state.task.roots.map Prod.fst).flatMapM fun goal => do
      let { lctx, type, .. } ← MVarId.getDecl goal
      (type :: (visible lctx).toList.flatMap fun entry => entry.type :: entry.value?.toList).mapM
        instantiateMVars
    if types.all (·.getUsedConstants.all base.contains) then
      setEnv base
      for opened in state.context.openDecls do
        if let .simple space _ := opened then activateScoped space

/-- The same for goals that differ only in their names. -/
private def shape (goal : MVarId) : MetaM UInt64 := do
  let { lctx, type, .. } ← goal.getDecl
  let entries := visible lctx
  let names := entries.map (·.toExpr)
  (entries.map (·.type) |>.push type).foldlM (init := 7) fun mixed type => do
    return mixHash mixed ((← instantiateMVars type).consumeMData.abstract names).hash

/-- The goals as the driver sees them, and the state with its layouts kept for its successors. -/
def summary (state : ProofState) : IO (ProofState × List (String × Json)) := state.inspect do
  let (texts, printed) ← (state.goals.mapM (printGoal state.printed)).run {}
  let shape := (hash (← state.goals.mapM shape)).toNat
  return ({ state with printed }, [("goals", toJson texts), ("shape", toJson shape)])

/-- Whether the proof is finished: `status` is `accepted` only if the kernel says so. -/
def conclude (state : ProofState) (cancel : IO.CancelToken) : IO (List (String × Json)) := do
  let status (name : String) (detail := "") := [("status", toJson name), ("detail", toJson detail)]
  unless state.goals.isEmpty do return status "open"
  let [(root, declared)] := state.task.roots | return status "several_roots"
  let (type, value, env) ← state.inspect <| withLCtx declared.lctx declared.localInstances do
    let names := (visible declared.lctx).map (·.toExpr)
    let value ← instantiateMVars (.mvar root)
    let type ← instantiateMVars (← mkForallFVars names declared.type)
    let value ← if value.hasExprMVar then pure value else mkLambdaFVars names value
    return (type, ← instantiateMVars value, (← getEnv).toKernelEnv)
  if value.hasExprMVar || type.hasExprMVar then return status "metavariables"
  -- A universe that nothing determines can be any.
  let value := value.replaceLevel fun level => if level.isMVar then some .zero else none
  let used := type.getUsedConstants ++ value.getUsedConstants
  let added := reach env.find? used state.task.base.toKernelEnv.constants.contains
  let checked ← match ← (replayUntrusted state.task.base added).toBaseIO with
    | .ok checked => pure checked
    | .error error => return status "refused" (toString error)
  let levelParams := (collectLevelParams (collectLevelParams {} type) value).params.toList
  let whole := .defnDecl { name := .anonymous, levelParams, type, value, hints := .opaque, safety := .safe }
  if let .error error ← addToKernel checked whole cancel then
    return status "refused" (← (error.toMessageData state.context.options).toString)
  let forbidden ← state.task.imports.forbiddenAxioms checked used
  if forbidden.contains ``sorryAx then return status "sorry"
  unless forbidden.isEmpty do return status "axioms" (", ".intercalate (forbidden.toList.map toString))
  let cites := cited state.task.base (used ++ added.valuesArray.flatMap mentions)
  return ("cites", toJson (cites.map privateToUserName)) :: status "accepted"

end ProofState
end ResiMind.Repl
