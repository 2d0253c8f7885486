import ResiMind.Repl.Kernel
import ResiMind.Repl.Unfolding
/-!
# Auditing a built project

The project's own modules are read as data and never imported, so none of their code runs. What they
import from outside is loaded once, and each module is replayed on top of that, side by side.
-/
namespace ResiMind.Repl
open Lean

structure Built where
  files : Array System.FilePath
  data : ModuleData
  /-- The module's own view of its imports, which the private part may lack. -/
  imports : Array Name

abbrev Project := Std.HashMap Name Built

/-- The modules under `folder` that `roots` reach. -/
partial def Project.load (folder : System.FilePath) (project : Project) (name : Name) : IO Project := do
  let main := modToFilePath folder name "olean"
  if project.contains name || !(← main.pathExists) then return project
  let files ← #[main, OLeanLevel.server.adjustFileName main, OLeanLevel.private.adjustFileName main].filterM (·.pathExists)
  let parts ← readModuleDataParts files
  let some (data, _) := parts.back? | return project
  let imports := parts.flatMap (·.1.imports.map (·.module)) |>.toList.eraseDups.toArray
  imports.foldlM (load folder) (project.insert name { files, data, imports })

private partial def Project.below (project : Project) (found : NameSet) (name : Name) : NameSet :=
  ((project[name]?.map (·.imports)).getD #[]).foldl (init := found) fun found next =>
    if found.contains next then found else project.below (found.insert next) next

/-- Adds a constant unchecked. Each module is checked by its own replay. -/
@[extern "lean_environment_add"]
private opaque addUnchecked (env : Kernel.Environment) (info : ConstantInfo) : Kernel.Environment := env

private def lines (data : ModuleData) : Std.HashMap Name Nat :=
  let entries : Array EnvExtensionEntry := (data.entries.find? (·.1 == ``declRangeExt)).map (·.2) |>.getD #[]
  entries.foldl (init := {}) fun found (entry : EnvExtensionEntry) =>
    let (name, ranges) : Name × DeclarationRanges := unsafe unsafeCast entry
    found.insert name ranges.selectionRange.pos.line

/-- For each constant that rests on `origin`, the next constant on a shortest way there. -/
private def routes (reached : Std.HashMap Name ConstantInfo) (origin : Name) : Std.HashMap Name Name := Id.run do
  let users : Std.HashMap Name (List Name) := reached.fold (init := {}) fun users name info =>
    (mentions info).foldl (init := users) fun users used => users.insert used (name :: users.getD used [])
  let mut next : Std.HashMap Name Name := {(origin, origin)}
  let mut level := [origin]
  while !level.isEmpty do
    let mut following := []
    for used in level do
      for user in users.getD used [] do
        unless next.contains user do
          next := next.insert user used
          following := user :: following
    level := following
  return next

private def path (next : Std.HashMap Name Name) (start : Name) : Array Name := Id.run do
  let mut found := #[start]
  for _ in [0:next.size] do
    let further := next.getD found.back! start
    if further == found.back! then break
    found := found.push further
  return found.map privateToUserName

/-- What a statement or a definition says, and the project's constants that it says it with. -/
private def wording (imports : Imports) (sent : Transport.Sent) : Json :=
  let uses := (sent.type.getUsedConstants ++ sent.value.getUsedConstants).filter (!imports.env.contains ·)
  json% { text: $(Transport.encode #[sent]), uses: $uses }

/-- Each constant of a module, with and without the auxiliaries of that module and those `below`. -/
private def meaningsOf (imports : Imports) (env : Kernel.Environment) (data : ModuleData)
    (below : Array ModuleData) : Array Json :=
  let made : Std.HashMap Name ConstantInfo := (below.push data).foldl (init := {}) fun made module =>
    let written := lines module
    made.insertMany <| (module.constants.filter (!written.contains ·.name)).map fun info => (info.name, info)
  let lines := lines data
  Id.run <| (·.run' {}) <| data.constants.mapM (m := Transport.UnfoldM) fun info => do
    let sent := (Transport.Sent.of info).withoutProof
    let unfolded ← if made.contains info.name && sent.kind == "definition" then pure sent
      else sent.unfolded (made[·]?.map .of) (env.find? · |>.map (·.type))
    let locked := info matches .thmInfo _ && lines.contains info.name && !isPrivateName info.name
    return json% {
      name: $(info.name), line: $(lines.getD info.name 0), locked: $locked,
      unfolded: $(wording imports unfolded), literal: $(wording imports sent) }

/-- Replays one module in a task of its own, and meanwhile follows its axioms. -/
def Project.inspect (project : Project) (outside : Imports) (load : Array Name → IO Imports)
    (meanings : Bool) (name : Name) : IO (Task (Except IO.Error Unit) × List (String × Json)) := do
  let some { data, .. } := project[name]? | throw (.userError s!"{name} is not built")
  let (own, foreign) := (project.below {} name).toArray.partition project.contains
  let below := own.flatMap fun module => (project[module]?.map (·.data.constants)).getD #[]
  -- Another module's imports may have a name that these are free to use.
  let clashes := (below ++ data.constants).any fun info =>
    match info, outside.env.toKernelEnv.find? info.name with
    | .thmInfo mine, some (.thmInfo other) => mine.type != other.type || mine.value != other.value
    | _, other => other.isSome
  let imports ← if clashes then load foreign else pure outside
  let before := below.foldl addUnchecked imports.env.toKernelEnv
  let constants := Std.HashMap.ofList (data.constants.toList.map fun info => (info.name, info))
  let replayed ← IO.asTask (discard (replay before constants))
  let after := data.constants.foldl addUnchecked before
  let roots := (data.constants.filter fun info => !info.isUnsafe && !info.isPartial).map (·.name)
  let lines := lines data
  let mut rests := #[]
  for origin in ← imports.forbiddenAxioms after roots do
    let next := routes (reach after.find? roots (← imports.clean.get).contains) origin
    let affected := roots.filter next.contains
    let named := affected.filter lines.contains
    -- Auxiliary declarations go unlisted if a listed one leads through them.
    for root in named ++ affected.filter fun a => !lines.contains a && !named.any (·.isPrefixOf a) do
      rests := rests.push (json% { line: $(lines.getD root 1), path: $(path next root) })
  let meant := if meanings then meaningsOf imports after data (own.filterMap (project[·]?.map (·.data))) else #[]
  return (replayed, [("rests", .arr rests), ("meanings", .arr meant), ("declarations", toJson roots.size)])

end ResiMind.Repl
