import ResiMind.Repl.Compat
/-! # Asking the kernel, and auditing what a proof rests on -/
namespace ResiMind.Repl
open Lean

def addToKernel (env : Kernel.Environment) (declaration : Declaration) (cancel : IO.CancelToken) :
    IO (Except Kernel.Exception Kernel.Environment) :=
  checkDeclaration env declaration cancel

def allowedAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/-- The constants that a declaration mentions. An inductive type mentions its constructors. -/
def mentions (info : ConstantInfo) : Array Name :=
  info.type.getUsedConstants ++ match info with
    | .defnInfo { value, .. } | .thmInfo { value, .. } | .opaqueInfo { value, .. } =>
      value.getUsedConstants
    | .inductInfo { ctors, all, .. } => (ctors ++ all).toArray
    | _ => #[]

/-- What `notation`, `macro` and `elab` declare besides their syntax. -/
private def handlers : List Name :=
  [``Macro, ``PrettyPrinter.Unexpander, ``Elab.Term.TermElab, ``Elab.Tactic.Tactic, ``Elab.Command.CommandElab]

/-- Made by Lean on the side. What the source declares has a place in it, whatever its name. -/
def auxiliary (env : Environment) (name : Name) : Bool :=
  (declRangeExt.find? (level := .exported) env name <|> declRangeExt.find? (level := .server) env name).isNone ||
    (env.find? name).any fun info => handlers.any info.type.isConstOf

/-- Each name once. `simp` goes through an auxiliary form of a lemma, which is named after it. -/
def cited (env : Environment) (names : Array Name) : Array Name :=
  (NameSet.ofArray <| names.map fun name =>
    if name.isInternalDetail && auxiliary env name then name.getPrefix else name).toArray

/-- Everything that `roots` reach, without entering what `stop` names. -/
def reach (find : Name → Option ConstantInfo) (roots : Array Name) (stop : Name → Bool) :
    Std.HashMap Name ConstantInfo := Id.run do
  let mut found := {}
  let mut waiting := roots
  repeat
    let some name := waiting.back? | break
    waiting := waiting.pop
    unless found.contains name || stop name do
      if let some info := find name then
        found := found.insert name info
        waiting := waiting ++ mentions info
  return found

/-- One set of imports, and those of its constants that are known to rest on allowed axioms. -/
structure Imports where
  env : Environment
  /-- With every proof and private declaration, which a `module` does not see in `env`. -/
  full : Environment
  clean : IO.Ref (Std.HashSet Name)

/-- The axioms outside the allow-list that `roots` rest on, found by walking types and bodies. -/
def Imports.forbiddenAxioms (imports : Imports) (env : Kernel.Environment) (roots : Array Name) :
    BaseIO (Array Name) := do
  let full := imports.full.toKernelEnv
  let find (name : Name) := match env.find? name with
    | some info@(.axiomInfo _) => if imports.env.contains name then full.find? name else some info
    | found => found <|> full.find? name
  let found := reach find roots (← imports.clean.get).contains
  let forbidden := found.fold (init := #[]) fun forbidden name info =>
    if info matches .axiomInfo _ && !allowedAxioms.contains name then forbidden.push name else forbidden
  let imported := found.keysArray.filter fun name => full.constants.contains name && (imports.env.contains name || (env.find? name).isNone)
  if forbidden.isEmpty && !imported.isEmpty then imports.clean.modify (·.insertMany imported)
  return forbidden.qsort Name.lt

/-- Checks, on top of `base`, the declarations that untrusted code added. -/
def replayUntrusted (base : Environment) (added : Std.HashMap Name ConstantInfo) :
    IO Kernel.Environment := do
  for (name, info) in added do
    if info.isUnsafe || info.isPartial then throw (.userError s!"{name} is unsafe or partial")
    unless info matches .thmInfo _ | .defnInfo _ | .axiomInfo _ do
      throw (.userError s!"{name} is an inductive type or an opaque constant, which a proof may not add")
  if added.isEmpty then return base.toKernelEnv
  replay base.toKernelEnv added

end ResiMind.Repl
