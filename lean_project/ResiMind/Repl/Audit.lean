import ResiMind.Repl.Commands
/-! # What some commands declared, checked again by the kernel -/
namespace ResiMind.Repl
open Lean Meta

def addedSince (base env : Environment) : Std.HashMap Name ConstantInfo :=
  env.toKernelEnv.constants.foldStage2 (s := {}) fun added name info =>
    if base.toKernelEnv.constants.contains name then added else added.insert name info

/-- The declarations that the source itself names, in order, each with its forbidden axioms. -/
def audit (scene : Scene) (base : Environment) : IO Json := do
  let env := scene.state.env
  let added := addedSince base env
  let checked := (← base.replay added).toKernelEnv
  let describe : MetaM (Array (Nat × Json)) := added.toArray.filterMapM fun (name, info) => do
    let some ranges ← findDeclarationRanges? name | return none
    unless info matches .thmInfo _ | .defnInfo _ && (checked.find? name).isSome do return none
    let forbidden ← scene.imports.forbiddenAxioms checked #[name]
    return some (ranges.range.pos.line, json% {
      name: $((privateToUserName name).toString (escape := false)), start: $(ranges.range.pos),
      "end": $(ranges.range.endPos), is_proof: $(← isProp info.type), forbidden: $forbidden })
  let (found, _) ← describe.run'.toIO { fileName := "", fileMap := default } { env }
  return toJson ((found.qsort (·.1 < ·.1)).map (·.2))

end ResiMind.Repl
