import ResiMind.Repl.Kernel
/-! # Imports, loaded once for each header and again after a rebuild -/
namespace ResiMind.Repl
open Lean Elab

structure Headers where
  private loaded : IO.Ref (Std.HashMap String (List IO.FS.SystemTime × Imports))

def Headers.new : BaseIO Headers := Headers.mk <$> IO.mkRef {}

/-- Lake rewrites a module's trace whenever the module or anything below it is rebuilt. -/
private def stamps (imports : Array Import) : IO (List IO.FS.SystemTime) :=
  imports.toList.flatMapM fun { module, .. } => do
    let some olean ← (← searchPathRef.get).findWithExt "olean" module | return []
    [olean, olean.withExtension "trace"].filterMapM fun path => do
      return (← path.metadata.toBaseIO).toOption.map (·.modified)

/-- `slowly` runs the loading, if there is any to do. -/
def Headers.get (headers : Headers) (imports : Array Import) (isModule : Bool)
    (slowly : IO Environment → IO Environment) : IO Imports := do
  let key := toString (repr (imports, isModule))
  let now ← stamps imports
  if let some (earlier, found) := (← headers.loaded.get)[key]? then
    if earlier == now then return found
  let env ← slowly do
    unsafe enableInitializersExecution
    importModules imports {} (leakEnv := true) (loadExts := true)
      (level := if isModule then .exported else .private)
  -- Only this completes the environment in which Lean evaluates a tactic's own code.
  let env := env.setMainModule env.mainModule
  let full ← if isModule then slowly (importModules imports {} (leakEnv := true)) else pure env
  let found : Imports := { env, full, clean := ← IO.mkRef {} }
  headers.loaded.modify (·.insert key (now, found))
  return found

end ResiMind.Repl
