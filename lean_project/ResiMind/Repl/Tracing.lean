import ResiMind.Repl.Sites
/-! # The theorems of a file: where each proof starts, and the tactics that it runs -/
namespace ResiMind.Repl
open Lean Elab Meta

private def isBody : Info → Bool
  | .ofCustomInfo { value, .. } => value.typeName == ``Term.BodyInfo
  | _ => false

/-- The subtrees that `wanted` accepts, each with its context, outermost first. -/
private partial def subtrees (wanted : Info → Bool) (context : Option ContextInfo) :
    InfoTree → List (ContextInfo × Info × InfoTree)
  | .context inner tree => subtrees wanted (inner.mergeIntoOuter? context) tree
  | tree@(.node info children) =>
    (if wanted info then (context.map (·, info, tree)).toList else []) ++
      children.toList.flatMap (subtrees wanted context)
  | .hole _ => []

private def startOf (assign : Assign) : ContextInfo × Info → IO (Option ProofState)
  | (context, .ofTacticInfo info) => pure (stateBefore assign context info info.goalsBefore)
  | (context, .ofTermInfo { lctx, expectedType? := some type, .. }) => stateFor assign context lctx type
  | _ => pure none

/-- The names in a tactic that stand for imported or earlier declarations. -/
private def premises (context : ContextInfo) (tree : InfoTree) : List Json :=
  (infos (fun _ => false) context tree).filterMap fun
    | (context, .ofTermInfo { stx := stx@(.ident (.original ..) ..), expr, .. }) =>
      expr.getAppFn.constName?.map fun name => .mkObj (("name", toJson name) :: span context stx)
    | _ => none

/-- Each tactic of each sequence, as written. -/
private def traced (context : ContextInfo) (body : InfoTree) : IO (List Json) := do
  let all := subtrees (· matches .ofTacticInfo _) context body
  let written := all.flatMap fun (_, info, _) =>
    if info.stx.isOfKind ``Parser.Tactic.tacticSeq1Indented then info.stx[0].getSepArgs.toList else []
  let mut waiting : Std.HashSet Syntax.Range := .ofList <| written.filterMap fun stx =>
    if stx.getHeadInfo matches .original .. then stx.getRange? else none
  let mut found := #[]
  for (context, info, tree) in all do
    let .ofTacticInfo info := info | continue
    let some range := info.stx.getRange? | continue
    unless waiting.contains range && written.any (·.eqWithInfo info.stx) do continue
    waiting := waiting.erase range
    let print (mctx : MetavarContext) (goals : List MVarId) : IO Json :=
      ContextInfo.runMetaM { context with mctx } {} (toJson <$> goals.mapM (toString <$> ppGoal ·))
    found := found.push <| .mkObj <| span context info.stx ++ [
      ("before", ← print info.mctxBefore info.goalsBefore), ("after", ← print info.mctxAfter info.goalsAfter),
      ("premises", toJson (premises context tree))]
  return found.toList

/-- A site at the start of each theorem's proof, be that a term or tactics. It spans the command. -/
def theorems (command : Syntax) (trace : Bool) (assign : Assign) (tree : InfoTree) : IO (List Site) :=
  (subtrees isBody none tree).filterMapM fun (outer, _, body) => do
    let some name := outer.parentDecl? | return none
    let some state ← (infos (fun _ => false) outer body).findSomeM? (startOf assign) | return none
    let [goal] := state.goals | return none
    unless ← state.inspect (goal.withContext do isProp (← goal.getType)) do return none
    let steps ← if trace then traced outer body else pure []
    return some ⟨name, state, [("kind", toJson "theorem"), ("name", toJson (privateToUserName name)),
      ("steps", toJson steps)] ++ span outer command⟩

end ResiMind.Repl
