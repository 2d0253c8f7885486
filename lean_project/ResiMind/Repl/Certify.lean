import ResiMind.Repl.Kernel
import ResiMind.Tactic.Derivation
/-! # The `certify` request: a statement with its certificate or counterexample -/
namespace ResiMind.Repl
open Lean

/- Proof terms are put together from `Init`, the checkers and the laws alone, so their axioms are
audited once, here, and the worker does not build if the audit fails. -/
run_meta do
  let env ← getEnv
  let mut imported : NameSet := {`ResiMind.Certificate}
  -- A module comes after all that it imports.
  for module in env.header.moduleNames.reverse, data in env.header.moduleData.reverse do
    if imported.contains module && (`ResiMind).isPrefixOf module then
      imported := data.imports.foldl (·.insert ·.module) imported
      for name in data.constNames do
        for found in ← collectAxioms name do
          unless allowedAxioms.contains found do throwError "{name} rests on {found}"

def loadCheckers : IO Kernel.Environment :=
  Environment.toKernelEnv <$> importModules #[{ module := `ResiMind.Certificate }] {} (leakEnv := true)

def certify (checkers : Kernel.Environment) (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let decode : Decode.DecodeM (Expr × Expr) := do
    if (request.getObjVal? "reals").isOk then return ← OverReals.decode checkers request
    let s ← Decode.statement request
    if let .ok point := request.getObjVal? "point" then
      return (mkNot s.toExpr, ← Decode.refutation s point)
    let (congruences, main) ← Decode.proofs s request
    if congruences.isEmpty && s.isPolynomialIdentity then return (s.toExpr, s.prove #[] main)
    let parts := (← s.parts (congruences.map (·.toEqualCalls))).toList
    let proofs := (congruences.flatMap (·.arguments)).push main
    return (Statement.allValid parts, proveAllValid parts proofs.toList)
  let (type, value) ← IO.ofExcept (decode.run' {})
  let start ← IO.monoNanosNow
  let result ← addToKernel checkers (.thmDecl { name := `claim, levelParams := [], type, value }) cancel
  let nanos := (← IO.monoNanosNow) - start
  match result with
  | .ok _ => return json% { accepted: true, kernel_nanos: $nanos }
  | .error .deepRecursion => throw (.userError "the kernel ran out of stack")
  | .error _ => throw (.userError "the kernel refused the proof")

end ResiMind.Repl
