import ResiMind.Repl.Audit
import ResiMind.Repl.Tactics
import ResiMind.Repl.Transport
/-!
# Elaborating an untrusted proof

Nothing that this process says is believed: it only produces terms for `Judge`. A process that serves
many candidates elaborates only the statement's own commands and those that cannot run code. For any
other it answers `isolate`, and the candidate gets a process to itself.
-/
namespace ResiMind.Repl
open Lean Elab

private def plainCommands : List String :=
  ["declaration", "lemma", "open", "namespace", "section", "noncomputableSection", "end", "variable",
    "universe", "set_option", "include", "omit", "moduleDoc", "check", "print", "printAxioms", "eoi", "exit"]

private def plainAttributes : List String :=
  ["simp", "grind", "grind!", "ext", "reducible", "irreducible", "inline", "expose", "refl", "symm", "local",
    "scoped", "high", "low"]

private partial def words : Syntax → List String
  | .atom _ word => if word.any Char.isAlpha then [word.trimAscii.toString] else []
  | .ident _ _ name _ => [name.toString]
  | stx => stx.getArgs.toList.flatMap words

/-- Whether the command cannot run code of its own. -/
partial def isPlain (command : Syntax) : Bool :=
  if command.isOfKind ``Parser.Command.in then isPlain command[0] && isPlain command[2] else
  let oddAttribute := command.find? fun stx =>
    stx.isOfKind ``Parser.Term.attrInstance && !(words stx).all plainAttributes.contains
  (command.isMissing || plainCommands.contains (kindOf command)) && (code? command).isNone && oddAttribute.isNone

/-- The goals before the innermost tactic at the first error. -/
private def goalsAt (fileMap : FileMap) (error : Message) (trees : List InfoTree) : IO (List String) := do
  let position := fileMap.ofPosition error.pos
  let around := trees.flatMap (infos (fun _ => false) none) |>.filterMap fun
    | (context, .ofTacticInfo info) =>
      if info.stx.getRange?.any (·.contains position) && !info.goalsBefore.isEmpty then some (context, info) else none
    | _ => none
  let some (context, info) := around.getLast? | return []
  { context with mctx := info.mctxBefore }.runMetaM {} do
    (info.goalsBefore.mapM (printGoal {})).run' {}

structure CandidateOptions where
  targets : Array Name
  /-- How far the candidate's text is the statement's own. -/
  trustedTo : String.Pos.Raw
  (shared stopAtError skipKernel : Bool)

/-- `trusted` is what the judge has imported. `earlier` is the last candidate's work, to build on. -/
def candidate (imports trusted : Imports) (input : Parser.InputContext) (start : Parser.ModuleParserState)
    (options : CandidateOptions) (earlier : Array Elaborated) (cancel : IO.CancelToken) :
    IO (Json × Array Elaborated) := do
  let settings := debug.skipKernelTC.set (Linter.linter.all.set {} false) options.skipKernel
  let admit (command : Syntax) :=
    !options.shared || command.getTrailingTailPos?.any (· < options.trustedTo) || isPlain command
  let (state, messages, elaborated) ← elaborate input start (Command.mkState imports.env {} settings)
    { trees := true, stopAtError := options.stopAtError, admit, earlier, partway := true } cancel
  let stoppedEarly := options.stopAtError && messages.any (·.severity == .error)
  unless stoppedEarly || elaborated.back?.any (Parser.isTerminalCommand ·.command) do
    return (json% { isolate: true }, #[])
  let reported := ("messages", toJson (← messages.mapM messageJson))
  if let some error := messages.find? (·.severity == .error) then
    let goals ← goalsAt input.fileMap error (elaborated.toList.flatMap (·.trees))
    return (.mkObj [reported, ("goals", toJson goals)], elaborated)
  let env := state.env.toKernelEnv
  let foreign := (addedSince imports.env state.env).valuesArray.filter fun info =>
    !auxiliary state.env info.name &&
      (info.isUnsafe || info.isPartial || info matches .inductInfo _ | .opaqueInfo _)
  let needed := reach env.find? (options.targets ++ foreign.map (·.name)) trusted.full.toKernelEnv.constants.contains
  return (.mkObj [reported, ("terms", Transport.encode (needed.valuesArray.map .of))], elaborated)

end ResiMind.Repl
