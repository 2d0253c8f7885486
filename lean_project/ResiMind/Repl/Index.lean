import ResiMind.Repl.Audit
import ResiMind.Repl.Compat
/-! # The declarations of imported modules, described for the library -/
namespace ResiMind.Repl
open Lean Meta

def listModules (env : Environment) : IO Json := do
  let modules ← (env.header.moduleNames.zip env.header.moduleData).mapM fun (name, data) => do
    let named (wanted : Import → Bool) := ((data.imports.filter wanted).map (·.module)).toList.eraseDups
    return json% {
      name: $name, olean: $(toString (← findOLean name)), imports: $(named fun _ => true),
      exported: $(named (·.isExported)), opened: $(named (·.importAll)), is_classic: $(!data.isModule) }
  return json% { modules: $modules }

private def rangesOf (env : Environment) (name : Name) : Option DeclarationRanges :=
  declRangeExt.find? (level := .exported) env name <|> declRangeExt.find? (level := .server) env name

/--
Whether the source gives this name a place of its own. The helper of a notation points at the whole
command, and one that an attribute makes points where its parent does.
-/
private def namedInSource (env : Environment) (name : Name) (ranges : DeclarationRanges) : Bool :=
  let place := ranges.selectionRange.pos
  place != ranges.range.pos && (rangesOf env name.getPrefix).all (·.selectionRange.pos != place)

/--
Written in the source, and public. What is not counts as a part of whatever mentions it. A name like
those of Lean's helpers, such as `eq_1`, may be the author's own.
-/
private def listed (env : Environment) (name : Name) : Bool :=
  !isPrivateName name && !name.hasMacroScopes &&
    (rangesOf env name).any (fun ranges => !name.isInternalDetail || namedInSource env name ranges) &&
    !(env.find? name matches some (.ctorInfo _)) && !env.isProjectionFn name

/-- What a goal can use: the modules that it sees, and the declarations of its own file. -/
def listScope (env : Environment) : Json :=
  let own := env.toKernelEnv.constants.foldStage2 (s := #[]) fun own name _ => own.push name
  json% { modules: $(visibleModules env), own: $(own.filter (listed env)) }

private def through (env : Environment) (roots : Array Name) : Array ConstantInfo × Array Name :=
  let inner := (reach env.find? roots (listed env)).valuesArray
  let names := (roots ++ inner.flatMap mentions).filter (listed env)
  (inner, (NameSet.ofArray names).toArray)

private def meaningOf (info : ConstantInfo) : UInt64 :=
  if info.isTheorem then info.type.hash else mixHash info.type.hash (hash (info.value? true))

private def entry (info : ConstantInfo) (forbidden : Array Name) (ranges : DeclarationRanges) : MetaM Json := do
  let env ← getEnv
  let isProof ← isProp info.type
  let (parts, about) := through env (if isProof then info.type.getUsedConstants else mentions info)
  let print (e : Expr) : MetaM String := return (← ppExpr e).pretty 100000
  let (hyps, conclusion) ← if !isProof then pure (#[], none) else forallTelescope info.type fun names body => do
    let types ← (← names.filterM Meta.isProof).mapM inferType
    return (← types.mapM print, some (← pattern body))
  let offered := !isInstanceName env info.name && !Linter.isDeprecated env info.name
  let unfolds := !isProof && offered && info matches .defnInfo _
  return json% {
    name: $(info.name), is_proof: $isProof, start: $(ranges.range.pos), "end": $(ranges.range.endPos),
    statement: $(← print info.type), hyps: $hyps, pattern: $conclusion, forbidden: $forbidden,
    meaning: $(toString (parts.foldl (· + meaningOf ·) (meaningOf info))), about: $about,
    uses: $((through env (mentions info)).2),
    features: $(if isProof && offered then features env info.name info.type
      else if unfolds then bodyFeatures env info.name info.value! else .null) }

/-- Several threads share the work. What is unsafe or partial proves nothing, and is left out. -/
def indexModule (imports : Imports) (module : Name) (threads : Nat) : IO Json := do
  let env := imports.env
  let some index := env.getModuleIdx? module | throw (.userError s!"{module} is not imported")
  let infos := env.header.moduleData[index.toNat]!.constants.filter fun info =>
    listed env info.name && !info.isUnsafe && !info.isPartial && env.getModuleIdxFor? info.name == index
  -- Before the threads start, which would each copy the set of clean constants to add to it.
  let axioms ← infos.mapM fun info => imports.forbiddenAxioms env.toKernelEnv #[info.name]
  let options := (maxRecDepth.set {} 100000).set `pp.proofs false
  let tasks ← (Array.range threads).mapM fun share => IO.asTask do
    let work : MetaM (Array Json) := infos.zipIdx.filterMapM fun (info, number) =>
      if number % threads == share then (rangesOf env info.name).mapM (entry info axioms[number]!) else pure none
    Prod.fst <$> work.run'.toIO
      { fileName := "", fileMap := default, options, maxRecDepth := 100000, maxHeartbeats := 0 } { env }
  return json% { declarations: $(← tasks.flatMapM fun task => do IO.ofExcept (← IO.wait task)) }

end ResiMind.Repl
