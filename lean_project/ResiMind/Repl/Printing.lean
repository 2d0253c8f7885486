import Lean
/-!
# Printing goals

Printing takes most of a simple tactic's time, and most of a goal's hypotheses are its parent's. So
this gives the text of `Meta.ppGoal`, but takes each type's layout from the parent state if it can.
-/
namespace ResiMind.Repl
open Lean Meta

/-- Layouts, by the type and the names that its text depends on. -/
abbrev Printed := Std.HashMap (Expr × Array Name) Format

def visible (context : LocalContext) : Array LocalDecl :=
  context.foldl (init := #[]) fun found entry =>
    if entry.isImplementationDetail then found else found.push entry

private def layout (earlier : Printed) (type : Expr) : StateRefT Printed MetaM Format := do
  if type.hasMVar then return ← ppExpr type
  -- A bound variable is renamed if it would hide any local.
  let binds := (type.find? (·.isBinding)).isSome
  let names := (visible (← getLCtx)).filterMap fun entry =>
    if binds || type.containsFVar entry.fvarId then some entry.userName else none
  let format ← ((← get)[(type, names)]? <|> earlier[(type, names)]?).getDM (ppExpr type)
  modify (·.insert (type, names) format)
  return format

def printGoal (earlier : Printed) (goal : MVarId) : StateRefT Printed MetaM String := do
  let declared ← goal.getDecl
  let context := declared.lctx.sanitizeNames.run' { options := ← getOptions }
  if (visible context).any (·.isLet) || (isLHSGoal? declared.type).isSome then
    return toString (← ppGoal goal)
  withLCtx context declared.localInstances do
    let typed ← (visible context).toList.mapM fun entry =>
      return (entry.userName.simpMacroScopes, ← instantiateMVars entry.type)
    let hypotheses ← (typed.splitBy (·.2 == ·.2)).mapM fun group => do
      let type ← layout earlier group.head!.2
      return Format.group (.joinSep (group.map (·.1)) " " ++ " :" ++ .nest 2 (.line ++ type))
    let target := "⊢ " ++ Format.nest 2 (← layout earlier (← instantiateMVars declared.type))
    let case := if declared.userName.isAnonymous then [] else [f!"case {declared.userName.eraseMacroScopes}"]
    return "\n".intercalate ((case ++ hypotheses ++ [target]).map toString)

end ResiMind.Repl
