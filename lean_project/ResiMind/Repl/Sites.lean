import ResiMind.Repl.ProofState
/-! # The places in elaborated source where a proof state can be had -/
namespace ResiMind.Repl
open Lean Elab Meta

structure Site where
  declaration : Option Name
  state : ProofState
  fields : List (String × Json)

/-- Each info with its context, outermost first, without going below those that are `final`. -/
partial def infos (final : Info → Bool) (context : Option ContextInfo) :
    InfoTree → List (ContextInfo × Info)
  | .context inner tree => infos final (inner.mergeIntoOuter? context) tree
  | .node info children =>
    (context.map (·, info)).toList ++
      if final info then [] else children.toList.flatMap (infos final context)
  | .hole _ => []

private def isSorryTactic : Info → Bool
  | .ofTacticInfo info => info.stx.isOfKind ``Parser.Tactic.tacticSorry
  | _ => false

def span (context : ContextInfo) (stx : Syntax) : List (String × Json) :=
  let start := stx.getPos?.getD 0
  [("start", toJson (context.fileMap.toPosition start)),
    ("end", toJson (context.fileMap.toPosition (stx.getTailPos?.getD start)))]

/-- How a site's state gets its task, given its goals and their metavariable context. -/
abbrev Assign := MetavarContext → List MVarId → Assignment

def Assign.fresh (imports : Imports) (base : Environment) : Assign := fun mctx goals =>
  { imports, base, roots := goals.filterMap fun goal => (mctx.findDecl? goal).map (goal, ·) }

def stateBefore (assign : Assign) (context : ContextInfo) (info : TacticInfo)
    (goals : List MVarId) (roots := goals) : ProofState :=
  .ofInfo (assign info.mctxBefore roots) { context with mctx := info.mctxBefore } goals

def stateFor (assign : Assign) (context : ContextInfo) (lctx : LocalContext) (type : Expr) :
    IO ProofState := do
  let blank := ProofState.ofInfo (assign {} []) context []
  let (goal, state) ← blank.run <| withLCtx lctx #[] <|
    withLocalInstances (lctx.decls.toList.filterMap id) (Expr.mvarId! <$> mkFreshExprMVar type)
  return { state with goals := [goal], task := assign state.meta.mctx [goal] }

def sorries (assign : Assign) (tree : InfoTree) : IO (List Site) := do
  let all := infos isSorryTactic none tree
  let tactics := all.filterMap fun
    | (context, found@(.ofTacticInfo info@{ goalsBefore := goal :: _, .. })) =>
      if !isSorryTactic found then none else
      some ⟨context.parentDecl?, stateBefore assign context info [goal], ("kind", "tactic") :: span context info.stx⟩
    | _ => none
  let terms ← all.filterMapM fun
    | (context, .ofTermInfo { stx, lctx, expectedType? := some type, .. }) => do
      unless stx.isOfKind ``Parser.Term.sorry do return none
      let state ← stateFor assign context lctx type
      return some ⟨context.parentDecl?, state, ("kind", "term") :: span context stx⟩
    | _ => pure none
  return tactics ++ terms

def rootGoals (assign : Assign) (tree : InfoTree) : List Site :=
  (infos (· matches .ofTacticInfo _) none tree).filterMap fun
    | (context, .ofTacticInfo info) =>
      let start := toJson (context.fileMap.toPosition (info.stx.getPos?.getD 0))
      some ⟨context.parentDecl?, stateBefore assign context info info.goalsBefore, [("kind", "root"), ("start", start), ("end", start)]⟩
    | _ => none

/-- Syntax that only arranges other tactics. -/
private def arranging : List Name :=
  [nullKind, ``cdot, ``cdotTk, ``Parser.Term.byTactic, ``Parser.Tactic.tacticSeq,
    ``Parser.Tactic.tacticSeq1Indented, ``Parser.Tactic.«tactic_<;>_», ``Parser.Tactic.paren]

private partial def constantsAssigned (mctx : MetavarContext) (found : NameSet) (goal : MVarId) : NameSet :=
  match mctx.getExprAssignmentCore? goal with
  | none => found
  | some value =>
    (value.collectMVars {}).result.foldl (constantsAssigned mctx) (value.foldConsts found (flip .insert))

def tactics (assign : Assign) (tree : InfoTree) : IO (List Site) :=
  (infos (fun _ => false) none tree).filterMapM fun
    | (context, .ofTacticInfo info@{ stx := stx@(.node _ kind _), .. }) => do
      if arranging.contains kind || !(stx.getHeadInfo matches .original ..) then return none
      let state := stateBefore assign context info info.goalsBefore
      let text ← state.inspect <|
        try toString <$> PrettyPrinter.ppTactic ⟨stx⟩ catch _ => pure (stx.reprint.getD "")
      let used := info.goalsBefore.foldl (constantsAssigned info.mctxAfter) {}
      return some ⟨context.parentDecl?, state, [("kind", toJson "step"), ("tactic", toJson text),
        ("constants", toJson used.toArray)] ++ span context stx⟩
    | _ => pure none

end ResiMind.Repl
