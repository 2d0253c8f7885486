import ResiMind.Repl.Sites
/-! # Running tactic text on a proof state -/
namespace ResiMind.Repl
open Lean Elab Meta

private def runsCode : List String :=
  ["run_tac", "run_conv", "by_elab", "unsafe", "eval%", "include_str", "native_decide", "bv_decide",
    "bv_decide?", "bv_check"]

private def harmlessOptions : List Name :=
  [`maxRecDepth, `maxHeartbeats, `synthInstance, `exponentiation, `pp, `linter, `grind, `tactic,
    `autoImplicit, `relaxedAutoImplicit]

/-- The first piece of syntax that would run code of the text's own choosing. -/
partial def code? : Syntax → Option String
  | .atom _ word => if runsCode.contains word then some word else none
  | .ident _ _ name _ => if name == `native then some "native" else none
  | .node _ _ parts =>
    match parts.toList with
    | .atom _ "set_option" :: .ident _ _ option _ :: rest =>
      if harmlessOptions.contains option.getRoot then rest.findSome? code?
      else some s!"set_option {option}"
    | parts => parts.findSome? code?
  | .missing => none

/-- As a sequence, so that `a; b` and several lines parse. An error has its place and its text. -/
private def parse (state : ProofState) (input : Parser.InputContext) : Except (Position × String) Syntax :=
  let { currNamespace, openDecls, options, .. } := state.context
  let env := state.core.env
  let parser := Parser.andthenFn Parser.whitespace Parser.Tactic.tacticSeq.fn
  let result := parser.run input { env, options, currNamespace, openDecls } (Parser.getTokenTable env)
    (Parser.mkParserState input.inputString)
  match result.allErrors[0]? with
  | some (position, _, error) => .error (input.fileMap.toPosition position, toString error)
  | none =>
    if input.atEnd result.pos then .ok result.stxStack.back
    else .error (input.fileMap.toPosition result.pos, "expected end of input")

structure TacticOptions where
  allowCode : Bool
  /-- Go on past errors as an editor does, and look for new sorries. -/
  recover : Bool

structure Stepped where
  /-- None if the tactic threw. -/
  state : Option ProofState := none
  fields : List (String × Json)
  sorries : List Site := []

private def failure (status : String) (start : Position) (stop : Option Position) (text : String) :
    Stepped :=
  let message := json% { severity: "error", start: $start, "end": $stop, text: $text }
  { fields := [("status", status), ("messages", .arr #[message])] }

def runTactic (state : ProofState) (text : String) (options : TacticOptions) (cancel : IO.CancelToken) :
    IO Stepped := do
  let input := Parser.mkInputContext text "<input>"
  let stx ← match parse state input with
    | .ok stx => pure stx
    | .error (position, error) => return failure "syntax" position none error
  if let (false, some word) := (options.allowCode, code? stx) then
    return failure "failed" ⟨1, 0⟩ none s!"`{word}` can run arbitrary code, which is not allowed here"
  let givesUp := (stx.find? fun | .atom _ "sorry" | .atom _ "admit" => true | _ => false).isSome
  if givesUp && !options.recover then return failure "sorry" ⟨1, 0⟩ none "`sorry` proves nothing"
  let start := { state with
    context := { state.context with fileMap := input.fileMap, cancelTk? := cancel, ref := stx }
    core := { state.core with infoState := { enabled := givesUp } } }
  let tactic : TermElabM (List MVarId) := withSaveInfoContext do
    let (_, after) ← (Tactic.evalTactic stx *> Tactic.pruneSolvedGoals)
      { elaborator := .anonymous, recover := options.recover } |>.run { goals := state.goals }
    Term.synthesizeSyntheticMVarsNoPostponing
    return after.goals
  let attempt : MetaM (Except Exception (List MVarId)) :=
    tryCatchRuntimeEx (.ok <$> tactic.run' { errToSorry := options.recover }) (pure ∘ .error)
  let (result, printed) ← capturing ⟨1, 0⟩ (start.run attempt).toBaseIO
  let (outcome, after) ← IO.ofExcept result
  let logged := after.core.messages.toList ++ printed ++ lateMessages after.core.snapshotTasks
  let messages := ("messages", toJson (← (logged.filter (!·.isSilent)).mapM messageJson))
  let hasErrors := logged.any (·.severity == .error)
  match outcome with
  | .error error =>
    if hasErrors && error matches .internal .. then return { fields := [("status", "failed"), messages] }
    let place (position : Option String.Pos.Raw) := position.map input.fileMap.toPosition
    return failure "failed" ((place error.getRef.getPos?).getD ⟨1, 0⟩) (place error.getRef.getTailPos?)
      (← error.toMessageData.toString)
  | .ok goals =>
    if hasErrors && !options.recover then return { fields := [("status", "failed"), messages] }
    let traces ← after.core.traceState.traces.toList.mapM (·.msg.toString)
    let trees := after.core.infoState.substituteLazy.get.trees.toList
    let next : ProofState := { after with
      goals, context := state.context
      core := { after.core with messages := {}, traceState := {}, infoState := { enabled := false }, snapshotTasks := #[] } }
    let (next, summary) ← next.summary
    return {
      state := next
      fields := [messages, ("traces", toJson traces)] ++ summary ++ (← next.conclude cancel)
      sorries := ← trees.flatMapM (sorries fun _ _ => state.task) }

end ResiMind.Repl
