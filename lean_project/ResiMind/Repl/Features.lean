import ResiMind.Repl.Compat
/-!
# What the ranking of premises knows about a statement

A feature is a constant, or a constant with the head of one of its arguments, such as `+` with `Nat`
or `List.length` with `List.map`. Instances and proofs are passed over. Features travel as hashes.
-/
namespace ResiMind.Repl
open Lean

private structure Seen where
  terms : Std.HashSet Expr := {}
  constants : NameSet := {}
  features : Std.HashSet UInt64 := {}

private def head? (env : Environment) (e : Expr) : Option Name := do
  let .const name _ := e.consumeMData.getAppFn | none
  guard !(isInstanceName env name || wasOriginallyTheorem env name)
  return name

private partial def visit (env : Environment) (e : Expr) : StateM Seen Unit := do
  if (← get).terms.contains e then return
  modify fun seen => { seen with terms := seen.terms.insert e }
  match e with
  | .forallE _ type body _ | .lam _ type body _ => visit env type *> visit env body
  | .letE _ _ value body _ => visit env value *> visit env body
  | .mdata _ inner | .proj _ _ inner => visit env inner
  | .app .. | .const .. =>
    let arguments := e.getAppArgs
    if let some name := head? env e then
      -- A numeral counts with its value.
      let inner := arguments.filterMap fun a => (a.rawNatLit?.map hash) <|> (head? env a).map hash
      modify fun seen => { seen with
        constants := seen.constants.insert name
        features := (seen.features.insert name.hash).insertMany (inner.map (mixHash name.hash)) }
    else if e.getAppFn.isConst then return
    else visit env e.getAppFn
    arguments.forM (visit env)
  | _ => return

private def small (hashes : Array UInt64) : Json :=
  toJson ((hashes.map fun (h : UInt64) => (h >>> 20).toNat % 2 ^ 20).qsort (· < ·)).toList.eraseReps

/-- `HAdd.hAdd` gives `add`, and `List.map_append` gives `map` and `append`. -/
private def words (name : Name) : Array UInt64 :=
  let last := (name.componentsRev.headD .anonymous).toString (escape := false)
  (last.splitOn "_").toArray.map fun word =>
    let letters := match word.toList with
      | 'h' :: next :: rest => if next.isUpper then next :: rest else word.toList
      | letters => letters
    hash ((letters.filter (· != '\'')).map (·.toLower.toNat))

/-- `left` is the side by which an equation rewrites, or else the whole conclusion. -/
def features (env : Environment) (name : Name) (statement : Expr) : Json :=
  let rec split (given : Array Expr) : Expr → Array Expr × Expr
    | .forallE _ type body _ => split (given.push type) body
    | .mdata _ inner => split given inner
    | conclusion => (given, conclusion)
  let (given, conclusion) := split #[] statement
  let (left, right) := match conclusion.eq?.map (·.2) <|> conclusion.iff? with
    | some (left, right) => (#[left], #[right])
    | none => (#[conclusion], #[])
  let seen (parts : Array Expr) : Seen := ((parts.forM (visit env)).run {}).2
  let (left, right, given) := (seen left, seen right, seen given)
  let constants := left.constants.toArray ++ right.constants.toArray ++ given.constants.toArray
  json% {
    left: $(small left.features.toArray), right: $(small right.features.toArray),
    given: $(small given.features.toArray), words: $(small (constants.flatMap words)),
    name: $(small (if name.isAnonymous then #[] else words name)) }

/-- The features of a definition's body, which stand in for it when it is unfolded. -/
def bodyFeatures (env : Environment) (name : Name) (value : Expr) : Json :=
  json% { left: $(small #[name.hash]), right: $(small ((visit env value).run {}).2.features.toArray) }

end ResiMind.Repl
