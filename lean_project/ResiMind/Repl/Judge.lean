import ResiMind.Repl.Audit
import ResiMind.Repl.Transport
/-!
# Judging a candidate's declarations against a trusted statement

This runs in a process that has elaborated the statement and never any of the candidate's text. Of
whatever the statement defines, the kernel is given the statement's own version. So a proof that
passes is about the trusted definitions, whatever the candidate claims that its own were.
-/
namespace ResiMind.Repl
open Lean Transport

/-- The declarations that the statement leaves to be proved. -/
def targets (scene : Scene) : Array ConstantInfo :=
  let added := addedSince scene.imports.env scene.state.env
  added.valuesArray.filter (fun info =>
    !auxiliary scene.state.env info.name &&
      (reach added.get? #[info.name] fun name => name != info.name && !auxiliary scene.state.env name).valuesArray.any
        fun part => (mentions part).contains ``sorryAx)
  |>.qsort (·.name.lt ·.name)

private def normal (sent : Sent) (e : Expr) : Expr :=
  e.instantiateLevelParams sent.levels (sent.levels.mapIdx fun i _ => .param (.num `u i))

/-- Any two proofs of one statement will do for each other. -/
private def same (trusted sent : Sent) : Bool :=
  trusted.kind == sent.kind && trusted.levels.length == sent.levels.length &&
    normal trusted trusted.type == normal sent sent.type &&
    (trusted.kind == "theorem" || normal trusted trusted.value == normal sent sent.value)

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
  let sent := Std.HashMap.ofList <| (← decode text).toList.map fun each => (each.name, each)
  let shared := goals ++ sent.keysArray.filterMap (locked[·]?)
  -- Sending drops annotations, so the trusted side goes the same way before it is compared.
  let trusted := Std.HashMap.ofList <| (← decode (encode (shared.map .of))).toList.map fun each => (each.name, each)
  let unchanged (name : Name) := (same <$> trusted[name]? <*> sent[name]?) == some true
  for goal in goals do
    unless sent.contains goal.name do throw s!"the theorem {goal.name} is missing"
    unless unchanged goal.name do throw s!"the theorem {goal.name} does not have the required statement"
  let roots := goals.flatMap (·.type.getUsedConstants) ++
    sent.keysArray.filter fun name => unchanged name && sent[name]?.all (·.kind != "theorem")
  let kept := reach locked.get? roots fun name => goals.any (·.name == name)
  let mut all := kept
  for (name, each) in sent do
    if kept.contains name then
      unless unchanged name do throw s!"{name} is not what the statement defines it to be"
    else if !scene.imports.full.contains name then
      all := all.insert name (← admissible each)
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
