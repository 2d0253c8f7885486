import Lean
/-!
# What differs between the versions of Lean

Each function here stands in for a part of Lean that is missing, faulty or shaped otherwise in some
version from 4.29 on. None asks which version it is on, so a test on one runs the code of all.

| Avoid | Because | Use |
|---|---|---|
| `EffectiveImport.hasData` | 4.29 lacks it | `visibleModules` |
| `Environment.replay` | in 4.29 it fails on nested inductive types (lean4 #12819) | `replay` |
| `addDeclCore` | 4.33's takes one more argument than 4.29's | `checkDeclaration` |
| `Meta.isInstanceCore` | 4.29 is not known to have it | `isInstanceName` |
-/
namespace ResiMind.Repl
open Lean

/-- The imported modules that bring declarations. One that is loaded only for its code brings none. -/
def visibleModules (env : Environment) : Array Name :=
  (env.header.moduleNames.zip env.header.moduleData).filterMap fun (name, data) =>
    if data.constNames.isEmpty then none else some name

def isInstanceName (env : Environment) (name : Name) : Bool :=
  (Meta.instanceExtension.getState env).instanceNames.contains name

/-- The driver limits time and memory, so the kernel's own counters are off. -/
private def unlimited : Options := maxRecDepth.set (maxHeartbeats.set {} 0) 100000000

def checkDeclaration (env : Kernel.Environment) (declaration : Declaration)
    (cancel : Option IO.CancelToken := none) : IO (Except Kernel.Exception Kernel.Environment) :=
  IO.lazyPure fun _ => env.addDecl unlimited declaration cancel

private abbrev Constants := Std.HashMap Name ConstantInfo

/-- The types that are declared together with `info`, as the kernel is to be given them. -/
private def family (constants : Constants) (info : InductiveVal) : IO (List InductiveType) := do
  let find (name : Name) : IO ConstantInfo :=
    (constants.get? name).getDM (throw (.userError s!"{info.name} comes without {name}"))
  info.all.mapM fun name => do
    let .inductInfo member ← find name | throw (.userError s!"{name} is not an inductive type")
    let ctors ← member.ctors.mapM fun name => return { name, type := (← find name).type : Constructor }
    return { name, type := member.type, ctors }

/-- What must come before a constant, and its declaration, unless it comes with another's. -/
private def plan (constants : Constants) (info : ConstantInfo) : IO (Array Name × Option Declaration) := do
  let mentioned (value : Expr) := info.type.getUsedConstants ++ value.getUsedConstants
  match info with
  | .axiomInfo val => return (val.type.getUsedConstants, some (.axiomDecl val))
  | .defnInfo val => return (mentioned val.value, some (.defnDecl val))
  | .thmInfo val => return (mentioned val.value, some (.thmDecl val))
  | .opaqueInfo val => return (mentioned val.value, some (.opaqueDecl val))
  | .ctorInfo val => return (#[val.induct], none)
  | .recInfo val => return (val.all.toArray, none)
  | .quotInfo val => return if val.name == ``Quot then (#[``Eq], some .quotDecl) else (#[``Quot], none)
  | .inductInfo val =>
    if val.all.head? != some val.name then return ((val.all.take 1).toArray, none)
    let types ← family constants val
    let parts := types.flatMap fun each => each.type :: each.ctors.map (·.type)
    return (parts.toArray.flatMap (·.getUsedConstants), some (.inductDecl val.levelParams val.numParams types false))

/-- Whether what the kernel derives is as the source of the constants claims. -/
private def agrees : (claimed : ConstantInfo) → (derived : Option ConstantInfo) → Bool
  | .inductInfo a, some (.inductInfo b) =>
    a.type == b.type && a.levelParams == b.levelParams && a.all == b.all && a.ctors == b.ctors &&
      a.numParams == b.numParams && a.numIndices == b.numIndices && a.numNested == b.numNested &&
      a.isRec == b.isRec && a.isReflexive == b.isReflexive && a.isUnsafe == b.isUnsafe
  | .ctorInfo a, some (.ctorInfo b) => a == b
  | .recInfo a, some (.recInfo b) => a == b
  | .quotInfo a, some (.quotInfo b) => a.type == b.type && a.levelParams == b.levelParams
  | .axiomInfo _, some _ | .defnInfo _, some _ | .thmInfo _, some _ | .opaqueInfo _, some _ => true
  | _, _ => false

private def declare (env : Kernel.Environment) (name : Name) (declaration : Declaration) :
    IO Kernel.Environment := do
  let check (declaration : Declaration) : IO Kernel.Environment := do
    match ← checkDeclaration env declaration with
    | .ok env => return env
    | .error error => throw (.userError s!"in {name}: {← (error.toMessageData {}).toString}")
  -- Two modules may each prove one theorem. The second proof is checked too, and the first is kept.
  if let (.thmDecl again, some (.thmInfo first)) := (declaration, env.find? name) then
    if again.type == first.type && again.levelParams == first.levelParams && again.all == first.all then
      discard <| check (.thmDecl { again with name := .anonymous })
      return env
  check declaration

/--
Has the kernel check `constants` on top of `base`, each after those that it mentions, and throws if
it refuses one. What is unsafe or partial is left out, so nothing can rest on it.
-/
def replay (base : Kernel.Environment) (constants : Std.HashMap Name ConstantInfo) : IO Kernel.Environment := do
  let constants := constants.filter fun _ info => !info.isUnsafe && !info.isPartial
  let mut env := base
  let mut entered : Std.HashSet Name := {}
  -- A name is there first to be entered, and then with its declaration, beneath all that it needs.
  -- In a cycle some declaration comes too early, and the kernel refuses it.
  let mut stack : Array (Name × Option Declaration) := (constants.keysArray.qsort Name.quickLt).map (·, none)
  repeat
    let some (name, ready) := stack.back? | break
    stack := stack.pop
    if let some declaration := ready then
      env ← declare env name declaration
    else if !entered.contains name then
      entered := entered.insert name
      let some info := constants[name]? | continue
      let (needs, declaration) ← plan constants info
      if declaration.isSome then stack := stack.push (name, declaration)
      stack := stack ++ (needs.filter constants.contains).map (·, none)
  for (name, info) in constants do
    unless agrees info (env.find? name) do
      throw (.userError s!"{name} is not what the kernel derives from its type's declaration")
  return env

end ResiMind.Repl
