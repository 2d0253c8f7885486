import Lean
/-! # Statements in the forms by which the library matches and compares them -/
namespace ResiMind.Repl
open Lean Meta

/--
Tokens as for a `Term`, whatever the type, with implicit arguments left out. What has no constant at
its head becomes a variable. Lean checks every use, so this need only be a fair filter.
-/
partial def pattern (e : Expr) (found : Array String := #[]) : MetaM (Array String) := do
  let e := e.consumeMData
  let node (operands : List Expr) (token : String) := do
    return (← operands.foldlM (fun found operand => pattern operand found) found).push token
  if let some n := e.nat? then return found.push (toString n)
  match_expr e with
  | Neg.neg _ _ a => node [a] "~"
  | HAdd.hAdd _ _ _ _ a b => node [a, b] "+"
  | HSub.hSub _ _ _ _ a b => node [a, b] "-"
  | HMul.hMul _ _ _ _ a b => node [a, b] "*"
  | HDiv.hDiv _ _ _ _ a b => node [a, b] "/"
  | HPow.hPow _ _ _ _ a k => if let some k := k.nat? then node [a] s!"^{k}" else node [a, k] "@2:pow"
  | Eq _ a b => node [a, b] "@2:="
  | Ne _ a b => node [a, b] "@2:!="
  | LE.le _ _ a b => node [a, b] "@2:<="
  | LT.lt _ _ a b => node [a, b] "@2:<"
  | GE.ge _ _ a b => node [b, a] "@2:<="
  | GT.gt _ _ a b => node [b, a] "@2:<"
  | _ =>
    let .const name _ := e.getAppFn | return found.push s!"${e.hash}"
    let parameters := (← getFunInfoNArgs e.getAppFn e.getAppNumArgs).paramInfo
    let explicit := (e.getAppArgs.zip parameters).toList.filterMap fun (argument, parameter) =>
      if parameter.isExplicit then some argument else none
    node explicit s!"@{explicit.length}:{name}"

private partial def nameless (e : Expr) : Expr := e.replace fun
  | .forallE _ type body _ => some (.forallE `_ (nameless type) (nameless body) .default)
  | .lam _ type body _ => some (.lam `_ (nameless type) (nameless body) .default)
  | .letE _ type value body _ => some (.letE `_ (nameless type) (nameless value) (nameless body) false)
  | .mdata _ inner => some (nameless inner)
  | _ => none

/-- The same text for closed statements that differ only in the names of their variables. -/
def canonical (e : Expr) : String :=
  let levels := (collectLevelParams {} e).params.toList
  toString (nameless (e.instantiateLevelParams levels (levels.mapIdx fun i _ => .param (.num `u i))))

end ResiMind.Repl
