import ResiMind.Repl.Kernel
/-! # Elaborating commands, one after another, so that each can be interrupted -/
namespace ResiMind.Repl
open Lean Elab

/-- The state between commands. -/
structure Scene where
  imports : Imports
  state : Command.State

/-- One command, and what came of it. -/
structure Elaborated where
  command : Syntax
  before : Environment
  trees : List InfoTree
  after : Command.State
  messages : List Message
  /-- What Lean needs in order to take up an edited copy of the command part of the way through. -/
  snapshot : Language.DynamicSnapshot

def messageJson (message : Message) : IO Json := do
  let severity := match message.severity with
    | .information => "info" | .warning => "warning" | .error => "error"
  let text := (← message.data.toString).trimAscii.toString
  return json% { severity: $severity, start: $(message.pos), "end": $(message.endPos), text: $text }

/-- Runs `action`, turning what it prints into a message. -/
def capturing {α : Type} (position : Position) (action : BaseIO α) : BaseIO (α × List Message) := do
  let (output, result) ← IO.FS.withIsolatedStreams action
  let printed : Message := { fileName := "", pos := position, severity := .information, data := output }
  return (result, if output.isEmpty then [] else [printed])

def lateMessages (tasks : Array (Language.SnapshotTask Language.SnapshotTree)) : List Message :=
  tasks.toList.flatMap (·.get.getAll.toList.flatMap (·.diagnostics.msgLog.toList))

/-- An `example` leaves nothing behind to audit, so it is given a name. -/
private def nameExample (command : Syntax) (place : Position) : Syntax := Id.run <| command.replaceM fun stx =>
  if !stx.isOfKind ``Parser.Command.example then none else
  let column := if place.column == 0 then "" else s!":{place.column}"
  let name := mkIdentFrom stx[0] (.mkSimple s!"example at line {place.line}{column}") (canonical := true)
  some <| mkNode ``Parser.Command.definition
    #[mkAtomFrom stx[0] "def", mkNode ``Parser.Command.declId #[name, mkNullNode], stx[1], stx[2], mkNullNode]

structure CommandOptions where
  /-- Info trees are needed to find sorries and tactics, and by some linters. -/
  trees : Bool
  nameExamples : Bool := false
  stopAtError : Bool := false
  /-- Whether it is an error that `#exit` leaves some of the source unread. -/
  whole : Bool := false
  /-- Elaboration ends before the first command that this refuses. -/
  admit : Syntax → Bool := fun _ => true
  /-- Work on other source from the same initial state. As far as the two agree, it is reused. -/
  earlier : Array Elaborated := #[]
  /-- Whether that goes for the opening tactics of a command too, or only for whole commands. -/
  partway : Bool := false

private def elaborateOne (input : Parser.InputContext) (state : Command.State) (command : Syntax)
    (cmdPos : String.Pos.Raw) (options : CommandOptions) (similar : Option Elaborated)
    (cancel : IO.CancelToken) : IO Elaborated := do
  let position := input.fileMap.toPosition cmdPos
  let reference ← IO.mkRef { state with
    messages := {}, traceState := {}, snapshotTasks := #[], infoState := { enabled := options.trees } }
  let promise : IO.Promise Language.DynamicSnapshot ← IO.Promise.new
  let snap? := if !options.partway then none else some
    { old? := similar.map fun old => ⟨old.command, .finished none old.snapshot⟩, new := promise }
  let context : Command.Context :=
    { fileName := input.fileName, fileMap := input.fileMap, cmdPos, snap?, cancelTk? := cancel }
  let named := if options.nameExamples then nameExample command position else command
  let (_, printed) ← capturing position
    (withLogging (Command.elabCommandTopLevel named) context reference).toBaseIO
  promise.resolve default
  let snapshot := promise.result!.get
  let after ← reference.get
  let reported := (Language.toSnapshotTree snapshot).getAll.toList.flatMap (·.diagnostics.msgLog.toList)
  return {
    command, snapshot, after, before := state.env
    trees := after.infoState.substituteLazy.get.trees.toList
    messages := reported ++ after.messages.toList ++ printed ++ lateMessages after.snapshotTasks }

/-- Only single letters are bound automatically, so that a misspelt name is an error. -/
def bindingLetters (state : Command.State) : Command.State :=
  { state with scopes := state.scopes.map fun scope =>
      { scope with opts := relaxedAutoImplicit.set scope.opts false } }

def elaborate (input : Parser.InputContext) (start : Parser.ModuleParserState) (initial : Command.State)
    (options : CommandOptions) (cancel : IO.CancelToken) :
    IO (Command.State × Array Message × Array Elaborated) := do
  let mut parser := start
  let mut state := initial
  let mut messages := #[]
  let mut elaborated := #[]
  let mut earlier := options.earlier.toList
  repeat
    let scope := state.scopes.head!
    let cmdPos := parser.pos
    let (command, next, parseErrors) := Parser.parseCommand input
      { env := state.env, options := scope.opts, currNamespace := scope.currNamespace,
        openDecls := scope.openDecls } parser {}
    parser := next
    unless options.admit command do break
    let repeated := earlier.head?.filter (·.command.eqWithInfo command)
    let done ← repeated.getDM (elaborateOne input state command cmdPos options earlier.head? cancel)
    earlier := if repeated.isSome then earlier.tail else []
    state := done.after
    let logged := parseErrors.toList ++ done.messages
    messages := messages ++ logged.filter (!·.isSilent)
    elaborated := elaborated.push done
    if options.whole && command.isOfKind ``Parser.Command.exit && !input.atEnd parser.pos then
      messages := messages.push {
        fileName := input.fileName, pos := input.fileMap.toPosition (command.getPos?.getD cmdPos)
        data := "`#exit` leaves the rest of the source unchecked" }
    if Parser.isTerminalCommand command || (← cancel.isSet) then break
    if options.stopAtError && logged.any (·.severity == .error) then break
  return ({ state with messages := {}, infoState := {}, snapshotTasks := #[] }, messages, elaborated)

end ResiMind.Repl
