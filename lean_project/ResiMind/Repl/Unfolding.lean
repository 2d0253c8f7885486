import ResiMind.Repl.Transport
/-!
# Declarations up to their auxiliaries

Lean moves matchers and embedded proofs into declarations of their own, and reuses an earlier one
wherever it can. So their names depend on what else the file holds. With each written out in place,
and the proofs that are passed to constants left out, a statement is the same term whatever came before
it. The result is for comparing, not for the kernel.
-/
namespace ResiMind.Repl.Transport
open Lean

/-- Remembers the body of each auxiliary, so that terms stay shared. -/
abbrev UnfoldM := StateM (Std.HashMap Name (Option (List Name × Expr)))

/-- A definition gives way to its value, and a proof to its statement. -/
private partial def unfold (auxiliary? : Name → Option Sent) (e : Expr) : UnfoldM Expr := do
  for name in e.getUsedConstants do
    if (← get).contains name then continue
    -- Marked first, since an untrusted table may be circular.
    modify (·.insert name none)
    let some sent := auxiliary? name | continue
    let body ← match sent.kind with
      | "definition" => unfold auxiliary? sent.value
      | "theorem" => mkApp (mkStrLit "proof") <$> unfold auxiliary? sent.type
      | _ => continue
    modify (·.insert name (some (sent.levels, body)))
  let bodies ← get
  return e.replace fun
    | .const name levels => (bodies.getD name none).map fun (own, body) => body.instantiateLevelParams own levels
    | _ => none

/-- Any two proofs of one statement will do for each other. -/
def Sent.withoutProof (sent : Sent) : Sent :=
  { sent with height := 0, value := if sent.kind == "theorem" then .sort 0 else sent.value }

/-- For each parameter in a constant's type, whether it takes a proof. -/
private def takesProofs (typeOf? : Name → Option Expr) (type : Expr) (bound : List Expr := []) : List Bool :=
  match type with
  | .forallE _ domain body _ =>
    let domain := domain.cleanupAnnotations
    let sort := match domain.getAppFn with
      | .const name _ => typeOf? name
      | .bvar index => bound[index]?
      | _ => none
    sort.any (·.getForallBody.isProp) :: takesProofs typeOf? body (domain :: bound)
  | _ => []

/-- Each pass takes out the outermost proofs, which leaves those in the other arguments for the next. -/
private partial def eraseProofs (positions : Std.HashMap Name (List Bool)) (e : Expr) : Expr :=
  let erased := e.replace fun
    | .app f argument =>
      let isProof := (f.getAppFn.constName?.bind positions.get?).any (·.getD f.getAppNumArgs false)
      if isProof && !argument.isStringLit then some (.app f (mkStrLit "proof")) else none
    | _ => none
  if erased == e then e else eraseProofs positions erased

/-- `typeOf?` must know only trusted constants. Universes are named by their order. -/
def Sent.unfolded (sent : Sent) (auxiliary? : Name → Option Sent) (typeOf? : Name → Option Expr) :
    UnfoldM Sent := do
  let sent := sent.withoutProof
  let levels := sent.levels.mapIdx fun i _ => Name.num `u i
  let normal (e : Expr) : UnfoldM Expr := do
    let e := (← unfold auxiliary? e).instantiateLevelParams sent.levels (levels.map .param)
    let positions := e.getUsedConstants.toList.filterMap fun name =>
      ((typeOf? name).map (takesProofs typeOf? ·)).filter (·.contains true) |>.map (name, ·)
    return if positions.isEmpty then e else eraseProofs (.ofList positions) e
  return { sent with levels, type := ← normal sent.type, value := ← normal sent.value }

end ResiMind.Repl.Transport
