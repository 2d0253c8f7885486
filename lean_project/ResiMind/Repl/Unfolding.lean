import ResiMind.Repl.Transport
/-!
# Declarations up to their auxiliaries

Lean moves matchers and embedded proofs into declarations of their own, and reuses an earlier one
wherever it can. So their names depend on what else the file holds. With each written out in place,
a statement is the same term whatever came before it. The result is for comparing, not for the kernel.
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

def Sent.unfolded (sent : Sent) (auxiliary? : Name → Option Sent) : UnfoldM Sent := do
  let sent := sent.withoutProof
  return { sent with type := ← unfold auxiliary? sent.type, value := ← unfold auxiliary? sent.value }

end ResiMind.Repl.Transport
