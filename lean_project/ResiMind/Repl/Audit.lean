import ResiMind.Repl.Goals
/-! # What some commands declared, checked again by the kernel -/
namespace ResiMind.Repl
open Lean Meta

def addedSince (base env : Environment) : Std.HashMap Name ConstantInfo :=
  env.toKernelEnv.constants.foldStage2 (s := {}) fun added name info =>
    if base.toKernelEnv.constants.contains name then added else added.insert name info

def kindOf (command : Syntax) : String :=
  (command.getKind.components.getLastD .anonymous).toString (escape := false)

private def spelled (name : Name) : String := toString (privateToUserName name)

/-- The hypotheses that a proof never mentions. -/
private def idle (value : Expr) : MetaM (Array Name) := lambdaTelescope value fun names body => do
  let mentioned := (← (names.mapM inferType)).push body
  names.filterMapM fun name => do
    let id := name.fvarId!
    unless (← isProof name) && !mentioned.any (·.containsFVar id) do return none
    some <$> id.getUserName

private partial def introduce (goal : MVarId) : MetaM MVarId := do
  if (← goal.getType).isForall then introduce (← goal.intro1P).2 else return goal

private def declaration (imports : Imports) (checked : Kernel.Environment) (info : ConstantInfo)
    (ranges : DeclarationRanges) : MetaM Json := do
  let goal ← introduce (← mkFreshExprMVar info.type).mvarId!
  let idle ← if let .thmInfo { value, .. } := info then idle value else pure #[]
  return json% {
    name: $(spelled info.name), start: $(ranges.range.pos),
    is_proof: $(← isProp info.type), statement: $((← ppExpr info.type).pretty 100000),
    goal: $(← describe goal), features: $(features (← getEnv) info.name info.type), idle: $idle, axioms: $((← collectAxioms info.name).qsort Name.lt),
    forbidden: $(← imports.forbiddenAxioms checked #[info.name]) }

private def command (imports : Imports) (checked : Kernel.Environment) (env : Environment)
    (fileMap : FileMap) (elaborated : Elaborated) (names : Array Name) : IO Json := do
  let imported := imports.env.toKernelEnv.constants.contains
  let own := names.filter (!auxiliary env ·)
  let inner := reach env.toKernelEnv.find? names fun name =>
    imported name || !(names.contains name || auxiliary env name)
  let (cites, uses) := inner.valuesArray.flatMap mentions |>.filter (!inner.contains ·) |>.partition imported
  let unchecked := own.filter (checked.find? · |>.isNone)
  let forbidden := (← imports.forbiddenAxioms checked names).map toString ++
    unchecked.map (s!"{spelled ·}, which is unsafe")
  let start := elaborated.command.getPos?.getD 0
  return json% {
    kind: $(kindOf elaborated.command),
    is_example: $((elaborated.command.find? (·.isOfKind ``Parser.Command.example)).isSome),
    hides_errors: $((elaborated.command.find? (·.isOfKind ``guardMsgsCmd)).any
      (·.find? (·.isOfKind ``Parser.Command.declaration) |>.isSome)),
    start: $(fileMap.toPosition start),
    "end": $(fileMap.toPosition (elaborated.command.getTailPos?.getD start)),
    constants: $(((if own.isEmpty then names else own).map spelled).qsort (· < ·)),
    uses: $((uses.map spelled).toList.eraseDups), cites: $(cited env cites), forbidden: $forbidden }

/-- Each command with what it declares and uses, and each declaration that the source names. -/
def audit (scene : Scene) (base : Environment) (fileMap : FileMap) (elaborated : Array Elaborated) :
    IO (List (String × Json)) := do
  let env := scene.state.env
  let added := addedSince base env
  let checked ← replay base.toKernelEnv added
  let afters := (elaborated.map (·.before)).extract 1 |>.push env
  -- The first command after which a constant is there is the one that added it.
  let mut byCommand : Array (Array Name) := .replicate elaborated.size #[]
  for name in added.keys do
    let mut (low, high) := (0, afters.size - 1)
    while low < high do
      let middle := (low + high) / 2
      if afters[middle]?.any (·.toKernelEnv.constants.contains name) then high := middle
      else low := middle + 1
    byCommand := byCommand.modify low (·.push name)
  let commands ← (elaborated.zip byCommand).mapM fun (each, names) =>
    command scene.imports checked env fileMap each names
  let describe : MetaM (Array (Position × Json)) := added.valuesArray.filterMapM fun info => do
    let some ranges ← findDeclarationRanges? info.name | return none
    unless info matches .thmInfo _ | .defnInfo _ | .inductInfo _ && !auxiliary env info.name do return none
    return some (ranges.range.pos, ← declaration scene.imports checked info ranges)
  let options := maxRecDepth.set {} 100000
  let (found, _) ← describe.run'.toIO
    { fileName := "", fileMap, options, maxRecDepth := 100000, maxHeartbeats := 0 } { env }
  return [("commands", toJson commands), ("declared", toJson ((found.qsort (·.1.lt ·.1)).map (·.2)))]

end ResiMind.Repl
