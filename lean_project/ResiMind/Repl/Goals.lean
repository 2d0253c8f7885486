import ResiMind.Repl.Features
import ResiMind.Repl.Patterns
import ResiMind.Repl.ProofState
import ResiMind.Tactic.Reify
/-! # Goals as data -/
namespace ResiMind.Repl
open Lean Meta

/-- The inverse of `Decode.term`. -/
private partial def tokens (atoms : Array Atom) (found : Array String) : Term → Array String
  | .num n => found.push (toString n)
  | .neg a => (tokens atoms found a).push "~"
  | .pow a k => (tokens atoms found a).push s!"^{k}"
  | .add a b => binary a b "+"
  | .sub a b => binary a b "-"
  | .mul a b => binary a b "*"
  | .div a b => binary a b "/"
  | .var i => match atoms[i]! with
    -- `Reify` numbers the subterms that it cannot read. They are opaque constants, not unknowns.
    | .unknown name => found.push (if name.startsWith "#" then s!"@0:{name}" else s!"${name}")
    | .call name arguments => (arguments.foldl (tokens atoms) found).push s!"@{arguments.size}:{name}"
where binary a b operator := (tokens atoms (tokens atoms found a) b).push operator

/-- The goal as claims, if it is a relation over `Rat`. `whole` says that no hypothesis is left out. -/
private def algebra (goal : MVarId) : MetaM Json := withoutModifyingState do
  let (_, goal) ← goal.intros
  goal.withContext <| StateRefT'.run' (s := ({} : Reify.State)) do
    let some target ← Reify.claim? (← goal.getType) | return .null
    let hypotheses ← Reify.hypotheses
    let atoms := (← get).atoms.list
    let encode (c : Claim) : Json :=
      let relation := match c.relation with | .eq => "=" | .ne => "!=" | .le => "<=" | .lt => "<"
      toJson #[toJson relation, toJson (tokens atoms #[] c.lhs), toJson (tokens atoms #[] c.rhs)]
    let others ← (visible (← getLCtx)).filterM fun entry => do
      let unknown := !entry.isLet && (← instantiateMVars entry.type).consumeMData == OverRat.type
      return !unknown && hypotheses.all (·.2 != entry.toExpr)
    let values := (← get).values
    let exprs := atoms.map (values[·.binder]!)
    -- Someone may have given `+` on `Rat` another meaning.
    let ordinary := (hypotheses.push (target, .mvar goal)).allM fun (claim, proof) => do
      withNewMCtxDepth (withReducibleAndInstances (isDefEq (OverRat.claim exprs claim) (← inferType proof)))
    let whole ← pure (others.isEmpty && atoms.all (· matches .unknown _)) <&&> ordinary
    return json% { goal: $(encode target), hyps: $(hypotheses.map (encode ·.1)), whole: $whole }

/-- The goal as one statement, with its context bound. -/
def closed (goal : MVarId) : MetaM Expr := goal.withContext <| withoutModifyingState do
  instantiateMVars (← mkForallFVars ((visible (← getLCtx)).map (·.toExpr)) (← goal.getType))

/-- The name that a type starts with: `List` for `List α`, and `Nat` for `Nat → Bool`. -/
private partial def typeName (type : Expr) : MetaM String :=
  match type.cleanupAnnotations.getAppFn with
  | .const name _ => return name.toString
  | .fvar id => return (← id.getUserName).eraseMacroScopes.toString
  | .forallE _ domain _ _ => typeName domain
  | other => return if other.isProp then "Prop" else "Type"

def describe (goal : MVarId) : MetaM Json := goal.withContext do
  let context := (← getLCtx).sanitizeNames.run' { options := ← getOptions }
  withLCtx context (← getLocalInstances) do
    let print (e : Expr) : MetaM String := return toString (← ppExpr (← instantiateMVars e))
    let entries := visible context
    let hypotheses ← entries.mapM fun entry => do
      return json% {
        name: $(entry.userName.toString), type: $(← print entry.type),
        value: $(← entry.value?.mapM print), is_proof: $(← isProp entry.type),
        head: $((← instantiateMVars entry.type).cleanupAnnotations.getAppFn.constName?),
        is_instance: $(entry.binderInfo.isInstImplicit), is_accessible: $(!entry.userName.isInaccessibleUserName) }
    let target ← goal.getType
    let types ← ((entries.map (·.type)).push target).mapM instantiateMVars
    let constants := types.foldl (fun found type => type.foldConsts found (flip NameSet.insert)) {}
    let env ← getEnv
    let own := constants.toArray.filter fun name =>
      !env.isImportedConst name && env.find? name matches some (.defnInfo _)
    let (conclusion, lastType) ← forallTelescope (← instantiateMVars target) fun bound conclusion => do
      let last ← (entries.map (·.toExpr) ++ bound).findRevM? (not <$> isProof ·)
      return (← pattern conclusion, ← last.mapM fun name => do typeName (← instantiateMVars (← inferType name)))
    let tag := (← goal.getTag).eraseMacroScopes
    return json% {
      case: $(if tag.isAnonymous then none else some tag.toString), hypotheses: $hypotheses,
      target: $(← print target), is_proposition: $(← isProp target),
      constants: $(constants.toArray.qsort Name.lt), text: $(toString (← ppGoal goal)),
      own_definitions: $own, last_type: $lastType, algebra: $(← algebra goal), pattern: $conclusion,
      canonical: $(canonical (← closed goal)) }

end ResiMind.Repl
