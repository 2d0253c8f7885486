import ResiMind.Repl.Audit
import ResiMind.Repl.Unfolding
/-!
# Judging a candidate's declarations against a trusted statement

This runs in a process that has elaborated the statement and never any of the candidate's text. Of
whatever the statement defines or claims, the kernel is given the statement's own version. So a proof
that passes is about the trusted definitions, whatever the candidate claims that its own were.
-/
namespace ResiMind.Repl
open Lean Transport

/-- The declarations that the statement leaves to be proved. Every `sorry` in it belongs to one. -/
def targets (scene : Scene) : Array ConstantInfo :=
  let added := addedSince scene.imports.env scene.state.env
  let (made, written) := added.valuesArray.partition (auxiliary scene.state.env ·.name)
  let isWritten := (NameSet.ofArray (written.map (·.name))).contains
  let unfinished (info : ConstantInfo) := (mentions info).contains ``sorryAx
  let named := written.filter fun info =>
    unfinished info || (reach added.get? (mentions info) isWritten).valuesArray.any unfinished
  let covered := reach added.get? (named.flatMap mentions) isWritten
  let stray := made.filter fun info => unfinished info && !covered.contains info.name
  named.qsort (·.name.lt ·.name) ++ stray.qsort (·.name.lt ·.name)

private def same (trusted sent : Sent) : Bool :=
  trusted.kind == sent.kind && trusted.levels == sent.levels && trusted.type == sent.type &&
    trusted.value == sent.value

private def table (text : String) : Except String (Std.HashMap Name Sent) :=
  return .ofList <| (← decode text).toList.map fun each => (each.name, each)

/-- Gives each of `names` a name that the statement does not use. -/
private def apart (names : NameSet) (sent : Sent) : Sent :=
  let fresh (name : Name) := if names.contains name then .num name 0 else name
  let rename := Expr.replace fun | .const name levels => some (.const (fresh name) levels) | _ => none
  if names.isEmpty then sent else
  { sent with name := fresh sent.name, type := rename sent.type, value := rename sent.value }

private def admissible (sent : Sent) : Except String ConstantInfo :=
  let base : ConstantVal := { name := sent.name, levelParams := sent.levels, type := sent.type }
  match sent.kind with
  | "theorem" => pure (.thmInfo { base with value := sent.value })
  | "axiom" => pure (.axiomInfo { base with isUnsafe := false })
  | "definition" =>
    let hints := match sent.height with | 0 => .opaque | 1 => .abbrev | h + 2 => .regular h.toUInt32
    pure (.defnInfo { base with value := sent.value, hints, safety := .safe })
  | kind => throw s!"a proof may add only theorems and definitions, not the {kind} {sent.name}"

/-- What to hand to the kernel, or why the candidate is not a proof of this statement. -/
private def assemble (scene : Scene) (text : String) : Except String (Std.HashMap Name ConstantInfo) := do
  let locked := addedSince scene.imports.env scene.state.env
  let goals := targets scene
  let isGoal (name : Name) := goals.any (·.name == name)
  let sent ← table text
  let shared := sent.keysArray.filter locked.contains
  -- Sending drops annotations, so the trusted side goes the same way before it is compared.
  let trusted ← table <| encode <|
    (reach locked.get? shared fun _ => false).valuesArray.map (Sent.of · |>.withoutProof)
  let loose (name : Name) := !locked.contains name || (auxiliary scene.state.env name && !isGoal name)
  let unfolded (side : Std.HashMap Name Sent) : Array Sent := Id.run <| (·.run' {}) <|
    (shared.filterMap side.get?).mapM (m := UnfoldM) fun each =>
      each.unfolded (fun name => if loose name then side[name]? else none)
        (scene.state.env.toKernelEnv.find? · |>.map (·.type))
  let unchanged := NameSet.ofArray <| ((unfolded trusted).zip (unfolded sent)).filterMap fun (ours, theirs) =>
    if same ours theirs then some ours.name else none
  for goal in goals do
    unless sent.contains goal.name do throw s!"the theorem {goal.name} is missing"
    unless unchanged.contains goal.name do throw s!"the theorem {goal.name} does not have the required statement"
  let roots := goals.flatMap (·.type.getUsedConstants) ++
    unchanged.toArray.filter fun name => sent[name]?.all (·.kind != "theorem")
  let kept := reach locked.get? roots isGoal
  let changed := shared.filter fun name => kept.contains name && !unchanged.contains name
  if let some name := changed.find? (!loose ·) then throw s!"{name} is not what the statement defines it to be"
  -- Auxiliaries are numbered as they come, so one name may stand for different ones on the two sides.
  let mut all := kept
  for each in sent.valuesArray.map (apart (.ofArray changed)) do
    if let some goal := goals.find? (·.name == each.name) then
      let value := each.value.instantiateLevelParams each.levels (goal.levelParams.map .param)
      all := all.insert goal.name (.thmInfo { goal.toConstantVal with value })
    else unless kept.contains each.name || scene.imports.full.contains each.name do
      all := all.insert each.name (← admissible each)
  return all

def judge (scene : Scene) (text : String) : IO Json := do
  let refuse (reason : String) (byKernel := false) := json% { reason: $reason, by_kernel: $byKernel }
  let declarations ← match assemble scene text with
    | .ok declarations => pure declarations
    | .error reason => return refuse reason
  let start ← IO.monoNanosNow
  let checked ← match ← (replay scene.imports.full.toKernelEnv declarations).toBaseIO with
    | .ok checked => pure checked
    | .error error => return refuse s!"the kernel refused the proof: {error}" true
  let goals := (targets scene).map (·.name)
  if goals.isEmpty || goals.any (checked.find? · |>.isNone) then return refuse "nothing was proved"
  let forbidden ← scene.imports.forbiddenAxioms checked goals
  if forbidden.contains ``sorryAx then return refuse "the proof rests on `sorry`"
  unless forbidden.isEmpty do
    return refuse s!"the proof rests on axioms outside the allowed three: {forbidden.toList}"
  return json% { accepted: true, kernel_nanos: $((← IO.monoNanosNow) - start) }

end ResiMind.Repl
