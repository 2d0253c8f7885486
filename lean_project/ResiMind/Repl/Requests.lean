import ResiMind.Repl.Candidate
import ResiMind.Repl.Certify
import ResiMind.Repl.Channel
import ResiMind.Repl.Deadline
import ResiMind.Repl.Goals
import ResiMind.Repl.Headers
import ResiMind.Repl.Index
import ResiMind.Repl.Judge
import ResiMind.Repl.Outline
import ResiMind.Repl.Project
import ResiMind.Repl.Tracing
/-!
# Answering requests

The driver chooses a `key` for each thing that a request is to keep, and says when to `free` it.
The states at a request's sites get that key with their number appended. A request that names a key
which is not here is answered `missing`, and the driver replays what led to it.
-/
namespace ResiMind.Repl
open Lean Elab

inductive Kept where
  /-- With the commands that led to it from its parent, and their source. -/
  | scene (scene : Scene) (commands : Array Syntax) (source : FileMap)
  | state (state : ProofState)

structure Worker where
  channel : Channel
  timer : Timer
  headers : Headers
  /-- For the tokenizer. It is kept because making one is slow. -/
  empty : Environment
  checkers : IO.Ref (Option Kernel.Environment)
  kept : IO.Ref (Std.HashMap String Kept)
  /-- The work on the last statement or candidate, and the settings that it was done with. -/
  lastSource : IO.Ref (String × Array Elaborated)
  project : IO.Ref Project

private def field (request : Json) (α : Type) [FromJson α] (name : String) : IO α :=
  IO.ofExcept (request.getObjValAs? α name)

private def flag (request : Json) (name : String) : Bool := request.getObjValD name == true

namespace Worker
variable (worker : Worker) (request : Json)

private def keep (key : String) (kept : Kept) : IO Unit := worker.kept.modify (·.insert key kept)

private def keepSites (key : String) (sites : List Site) : IO Json :=
  toJson <$> sites.zipIdx.mapM fun (site, number) => do
    let (state, summary) ← (← site.state.withoutItself site.declaration).summary
    worker.keep s!"{key}.{number}" (.state state)
    return Json.mkObj (site.fields ++ summary)

private def limit (work : IO.CancelToken → IO Json) : IO Json := do
  worker.timer.limit (← field request Nat "milliseconds") work

private def loadedCheckers : IO Kernel.Environment := do
  if let some checkers ← worker.checkers.get then return checkers
  let checkers ← worker.channel.whileLoading loadCheckers
  worker.checkers.set checkers
  return checkers

/-- Gives `work` what it did last time, if that was with the same imports and `settings`. -/
private def resuming {α : Type} (imports : Imports) (settings : String) (cancel : IO.CancelToken)
    (work : Array Elaborated → IO (α × Array Elaborated)) : IO (α × Array Elaborated) := do
  let key := s!"{unsafe ptrAddrUnsafe imports.env} {settings}"
  let (previous, earlier) ← worker.lastSource.swap ("", #[])
  let (result, done) ← work (if previous == key then earlier else #[])
  unless ← cancel.isSet do worker.lastSource.set (key, done)
  return (result, done)

private def commands (parent : Option Scene) : IO Json := do
  let key ← field request String "key"
  let input := Parser.mkInputContext (← field request String "source") "<input>"
  let (scene, start, early) ← match parent with
    | some scene => pure (scene, {}, {})
    | none => do
      let (header, start, messages) ← Parser.parseHeader input
      let header : HeaderSyntax := header
      match ← (worker.headers.get header.imports header.isModule worker.channel.whileLoading).toBaseIO with
      | .ok imports => pure ({ imports, state := Command.mkState imports.env }, start, messages)
      | .error error => return json% { import_error: $(toString error) }
  worker.limit request fun cancel => do
    let trees ← pure (flag request "trees") <||> (pure (flag request "sites") <&&> (·.any Token.isHole) <$> tokenize worker.empty input cancel)
    let options : CommandOptions := {
      trees, nameExamples := flag request "audit" || flag request "name_examples"
      whole := flag request "audit" || flag request "statement"
      admit := fun command => !flag request "plain" || isPlain command }
    let letters := flag request "bind_letters"
    let initial := if letters then bindingLetters scene.state else scene.state
    let work (earlier : Array Elaborated) := do
      let (state, messages, elaborated) ← elaborate input start initial { options with earlier } cancel
      return ((state, messages), elaborated)
    let ((state, messages), elaborated) ←
      if parent.isNone && flag request "reuse" then
        worker.resuming scene.imports s!"statement {options.trees} {options.nameExamples} {letters}" cancel work
      else work #[]
    if flag request "plain" && !elaborated.back?.any (Parser.isTerminalCommand ·.command) then
      return json% { refused: true }
    let sites (find : Assign → InfoTree → IO (List Site)) := elaborated.toList.flatMapM fun command =>
      command.trees.flatMapM (find (.fresh scene.imports command.before))
    let mut found ← sites sorries
    if flag request "root_goals" then found := found ++ (← sites (pure <| rootGoals · ·))
    if flag request "steps" then found := found ++ (← sites tactics)
    if flag request "theorems" then
      found := found ++ (← elaborated.toList.flatMapM fun each => each.trees.flatMapM
        (theorems each.command (flag request "trace") (.fresh scene.imports each.before)))
    let after := { scene with state }
    let audited ← if flag request "audit" then audit after scene.state.env input.fileMap elaborated else pure []
    if ← cancel.isSet then return .null
    worker.keep key (.scene after (elaborated.map (·.command)) input.fileMap)
    let messages ← (early.toArray ++ messages).mapM messageJson
    return .mkObj (("messages", toJson messages) :: ("sites", ← worker.keepSites key found) :: audited)

/-- Each tactic has its own time limit, and they run side by side on `threads` threads. -/
private def steps (state : ProofState) : IO Json := do
  let texts ← field request (Array (String × String)) "tactics"
  let options := { allowCode := flag request "allow_code", recover := flag request "recover" }
  let results ← IO.mkRef (Array.replicate texts.size Json.null)
  let next ← IO.mkRef 0
  let work : IO Unit := do
    repeat
      let index ← next.modifyGet fun index => (index, index + 1)
      let some (key, text) := texts[index]? | break
      let start ← IO.monoNanosNow
      let result ← worker.limit request fun cancel => do
        let stepped ← runTactic state text options cancel
        if ← cancel.isSet then return .null
        stepped.state.forM (worker.keep key <| .state ·)
        return .mkObj (("sites", ← worker.keepSites key stepped.sorries) :: stepped.fields)
      let result := result.setObjVal! "nanos" (toJson ((← IO.monoNanosNow) - start))
      results.modify (·.set! index result)
  let helpers ← (List.range (min texts.size (← field request Nat "threads") - 1)).mapM fun _ =>
    IO.asTask work
  work
  for helper in helpers do IO.ofExcept (← IO.wait helper)
  return json% { steps: $(← results.get) }

private def untrusted : IO Json := do
  let read (name : String) : IO (_ × HeaderSyntax × _ × _) := do
    let input := Parser.mkInputContext (← field request String name) "<input>"
    let (header, start, messages) ← Parser.parseHeader input
    return (input, header, start, messages)
  let (statement, locked, _, _) ← read "statement"
  let (input, own, start, early) ← read "source"
  let extra := own.imports.filter fun wanted => locked.imports.all (·.module != wanted.module)
  let isModule := locked.isModule && own.isModule
  let shared := flag request "shared"
  if shared && !extra.isEmpty then return json% { isolate: true }
  if early.hasErrors then return json% { messages: $(← early.toArray.mapM messageJson) }
  let load (imports : Array Import) := worker.headers.get imports isModule worker.channel.whileLoading
  let trusted ← load locked.imports
  let imports ← match ← (load (locked.imports ++ extra)).toBaseIO with
    | .ok imports => pure imports
    | .error error => return json% { import_error: $(toString error) }
  let targets := (← field request (Array String) "targets").filterMap fun text =>
    (Transport.decode text).toOption.bind (·[0]?.map (·.name))
  let trustedTo := statement.fileMap.source.firstDiffPos input.fileMap.source
  let options := {
    targets, trustedTo, shared, stopAtError := flag request "stop", skipKernel := flag request "skip_kernel" }
  worker.limit request fun cancel =>
    Prod.fst <$> worker.resuming imports s!"candidate {flag request "skip_kernel"}" cancel
      (candidate imports trusted input start options · cancel)

/-- Each target's name also goes in `Transport`'s form, which keeps any name exactly. -/
private def listTargets (scene : Scene) : Json :=
  json% { targets: $((targets scene).map fun info => json% {
    name: $(privateToUserName info.name), is_theorem: $(info matches .thmInfo _),
    token: $(Transport.encode #[{ Transport.Sent.of info with type := .sort 0, value := .sort 0 }]) }) }

private def modules : IO Json := do
  let folder ← field request String "folder"
  let project ← (← field request (Array Name) "roots").foldlM (Project.load folder) {}
  worker.project.set project
  return json% { modules: $(project.toArray.map fun (name, built) =>
    json% { name: $name, files: $(built.files.map toString), imports: $(built.imports) }) }

private def inspect : IO Json := do
  let project ← worker.project.get
  let loaded ← IO.mkRef ({} : Std.HashMap (Array Name) Imports)
  let load (names : Array Name) : IO Imports := do
    if let some imports := (← loaded.get)[names]? then return imports
    let env ← importModules (names.map ({ module := · })) {} (leakEnv := true)
    let imports : Imports := { env, full := env, clean := ← IO.mkRef {} }
    loaded.modify (·.insert names imports)
    return imports
  let outside ← load (← field request (Array Name) "outside")
  let started ← (← field request (Array Name) "names").mapM
    (project.inspect outside load (flag request "meanings"))
  return json% { inspected: $(← started.mapM fun (replayed, fields) => do
    let refusal := match ← IO.wait replayed with | .ok _ => Json.null | .error error => toString error
    return Json.mkObj (("refusal", refusal) :: fields)) }

def answer : IO Json := do
  for key in Decode.items request "free" do
    worker.kept.modify (·.erase (key.getStr?.toOption.getD ""))
  let parent ← match request.getObjValAs? String "parent" with
    | .error _ => pure none
    | .ok key =>
      let some found := (← worker.kept.get)[key]? | return json% { missing: true }
      pure (some found)
  match ← field request String "op", parent with
  | "certify", _ => worker.limit request (certify (← worker.loadedCheckers) request)
  | "prepare", _ => worker.loadedCheckers *> pure (json% {})
  | "count", _ => return json% { kept: $((← worker.kept.get).size) }
  | "candidate", _ => worker.untrusted request
  | "outline", some (.scene _ commands source) => return json% { outlines: [$(← outlineParsed source commands)] }
  | "outline", none => worker.limit request fun cancel => do
    let sources ← field request (Array String) "sources"
    return json% { outlines: $(← sources.mapM (outline worker.empty · (flag request "tactics") (flag request "brief") cancel)) }
  | "targets", some (.scene scene ..) => return listTargets scene
  | "judge", some (.scene scene ..) => worker.limit request fun _ => do judge scene (← field request String "terms")
  | "closure", some (.scene scene ..) => listModules scene.imports.env
  | "index", some (.scene scene ..) =>
    indexModule scene.imports (← field request Name "module") (← field request Nat "threads")
  | "scope", some (.state state) => return listScope state.task.base
  | "features", some (.state state@{ goals := goal :: _, .. }) =>
    state.inspect do return json% { features: $(features (← getEnv) .anonymous (← closed goal)) }
  | "modules", _ => worker.modules request
  | "inspect", _ => worker.inspect request
  | "commands", none => worker.commands request none
  | "commands", some (.scene scene ..) => worker.commands request scene
  | "tactics", some (.state state) => worker.steps request state
  | "goals", some (.state state) =>
    worker.limit request fun _ => return json% { goals: $(← state.inspect (state.goals.mapM describe)) }
  | other, _ => throw (.userError s!"cannot answer the request `{other}`")

end Worker
end ResiMind.Repl
