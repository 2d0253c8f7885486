import Lean.Util.ReplaceExpr
import Lean.Util.ShareCommon
import ResiMind.Tactic.Decode
import ResiMind.Tactic.Enclose
import ResiMind.Tactic.Replace
/-!
# From a derivation to a proof term

A derivation is a list of nodes, each of which may cite earlier ones by index; the last proves the
goal. Nothing here is trusted, except that JSON can name no constant outside `Reals` and `Law`:
the kernel checks the term against what `Formula.lean` states.
-/
namespace ResiMind.OverReals
open Lean

/-- What the statement binds is a constant until the end, so that abstracting a variable passes over
everything that has no other. -/
private def pin (x : Expr) : Expr := mkConst (.num x.fvarId!.name 0)

private def unpin : Expr → Expr := Expr.replace fun
  | .const (.num name 0) _ => some (.fvar ⟨name⟩)
  | _ => none

private structure Node where
  value : Expr
  /-- The formula, if the node assumes one. -/
  assumed : Option Expr := none

private def cite (nodes : Array Node) (ref : Json) : Except String Node := do
  nodes[← ref.getNat?]?.elim (throw s!"{ref} is not an earlier node") pure

private def algebra (s : Scope) (named : String → Except String Expr) (claims : Array Json)
    (goal proof : Json) : Except String Expr := do
  let read : Decode.DecodeM Expr := do
    let goal ← Decode.claim goal
    let hypotheses := (← claims.mapM Decode.claim).toList
    let facts := goal.negation :: hypotheses.reverse
    let proof ← Decode.proof facts proof
    let atoms ← (← get).list.mapM fun
      | .unknown name => named name
      | .call function _ => throw s!"algebra has no calls, but here is {function}"
    return mkApp6 (mkConst ``Refuted.sound_reals) s.type s.reals (quoteTree s.type (s.num 0) atoms)
      (Claim.quoteList hypotheses) goal.quote (proof.refute facts (Claim.quoteList facts))
  read.run' {}

private def node (s : Scope) (nodes : Array Node) (json : Json) : Except String Node := do
  let value (ref : Json) := Node.value <$> cite nodes ref
  let plain (value : Expr) : Node := { value }
  match (← json.getArr?).toList with
  | [.str "term", written] => plain <$> s.term (← tokens written)
  | [.str "and", p, q] => return plain (mkAnd (← value p) (← value q))
  | [.str "or", p, q] => return plain (mkOr (← value p) (← value q))
  | [.str "nat", .str digits] => return plain (mkRawNatLit (← Decode.natural digits))
  | [.str "true"] => return plain eagerReflBoolTrue
  | [.str "given", index] => return plain (pin (given (← index.getNat?)))
  | [.str "assume", formula] => return ⟨.fvar ⟨.num `assumed nodes.size⟩, ← value formula⟩
  | [.str "fun", bound, body] =>
    let ⟨x@(.fvar _), assumed⟩ ← cite nodes bound | throw "`fun` binds a fresh variable"
    return plain (.lam `x (assumed.getD s.type) ((← value body).abstract #[x]) .default)
  | .str "law" :: .str name :: arguments =>
    let law := mkApp2 (mkConst (← s.find `ResiMind.Law name).name) s.type s.reals
    return plain (mkAppN law (← arguments.toArray.mapM value))
  | [.str "replace", template, .bool isProp, .arr changes] =>
    let changes ← changes.mapM fun change => do
      let #[hole@(.fvar _), before, after, proof] ← (← change.getArr?).mapM value
        | throw "a change is a fresh variable, two terms and a proof"
      return { hole, sort := s.type, before, after, proof }
    let sort := if isProp then mkSort 0 else s.type
    return plain (Replace.prove s.type (← value template) sort changes)
  | [.str "algebra", .obj names, .arr claims, goal, proof, .arr facts] =>
    let named (name : String) := (names.get? name).elim (pure (s.meaning s!"${name}")) value
    return plain (mkAppN (← algebra s named claims goal proof) (← facts.mapM value))
  | [.str "bounds", .str relation, lhs, rhs, .arr hints] =>
    plain <$> Enclose.compare s.toOperations relation (← tokens lhs) (← tokens rhs) hints.toList
  | _ => throw "not a node"

def Statement.prove (s : Statement) (derivation : Json) : Except String Expr := do
  let quantified := Std.HashSet.ofArray (s.binders.map (·.1))
  let scope := { s.scope with
    toOperations := .of (pin s.scope.type) (pin s.scope.reals)
    meaning token := if quantified.contains (free token) then pin (free token) else free token }
  let nodes ← (← derivation.getArr?).foldlM (init := #[]) fun nodes json =>
    match node scope nodes json with
    | .ok next => pure (nodes.push next)
    | .error message => throw s!"node {nodes.size}: {message}"
  let some last := nodes.back? | throw "the derivation is empty"
  let proof := s.bind .lam (unpin (ShareCommon.shareCommon' last.value))
  if let some x := (collectFVars {} proof).fvarIds[0]? then
    throw s!"nothing binds {x.name.toString (escape := false)}"
  return proof

/-- The theorem that a request with the field `reals` states, and its proof. -/
def decode (env : Kernel.Environment) (request : Json) : Except String (Expr × Expr) := do
  let s ← Statement.read env (← request.getObjVal? "reals")
  return (s.toExpr, ← s.prove (← request.getObjVal? "derivation"))

end ResiMind.OverReals
