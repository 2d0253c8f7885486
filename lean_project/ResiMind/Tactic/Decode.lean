import Lean.Data.Json
import ResiMind.Tactic.Assemble
import ResiMind.Tactic.Digits
/-!
# Reading statements and certificates from JSON

A term is a list of tokens in postfix order: digits, `$name`, `+`, `-`, `*`, `/`, `~` for a minus
sign, `^3` for a power, and `@2:name` for a call with two arguments. A claim is
`[relation, term, term]`. Facts are numbered from the oldest.
-/
namespace ResiMind.Decode
open Lean

structure Atoms where
  list : Array Atom := #[]
  index : Std.HashMap Atom Nat := {}

abbrev DecodeM := StateT Atoms (Except String)

def intern (atom : Atom) : DecodeM Term := do
  if let some i := (← get).index[atom]? then return .var i
  modifyGet fun { list, index } => (.var list.size, ⟨list.push atom, index.insert atom list.size⟩)

def term (json : Json) : DecodeM Term := do
  let mut stack : List Term := []
  for token in ← json.getArr? do
    let token ← token.getStr?
    let rest (_ : Unit) := (token.drop 1).toString
    stack ← match token.front, stack with
      | '+', b :: a :: below => pure (.add a b :: below)
      | '-', b :: a :: below => pure (.sub a b :: below)
      | '*', b :: a :: below => pure (.mul a b :: below)
      | '/', b :: a :: below => pure (.div a b :: below)
      | '~', a :: below => pure (.neg a :: below)
      | '^', a :: below => pure (.pow a (← natural (rest ())) :: below)
      | '$', below => pure ((← intern (.unknown (rest ()))) :: below)
      | '@', below => do
        let arity :: name := (rest ()).splitOn ":" | throw "a call needs its arity"
        let arity ← natural arity
        if below.length < arity then throw "a call lacks arguments"
        let call := Atom.call (":".intercalate name) (below.take arity).reverse.toArray
        pure ((← intern call) :: below.drop arity)
      | _, below => pure (.num (← natural token) :: below)
  let [result] := stack | throw "the tokens do not make one term"
  return result

def claim (json : Json) : DecodeM Claim := do
  let .arr #[.str relation, lhs, rhs] := json | throw "a claim is [relation, term, term]"
  let (lhs, rhs) := (← term lhs, ← term rhs)
  match relation with
  | "=" => return ⟨.eq, lhs, rhs⟩
  | "!=" => return ⟨.ne, lhs, rhs⟩
  | "<=" => return ⟨.le, lhs, rhs⟩
  | "<" => return ⟨.lt, lhs, rhs⟩
  | ">=" => return ⟨.le, rhs, lhs⟩
  | ">" => return ⟨.lt, rhs, lhs⟩
  | _ => throw s!"unknown relation {relation}"

/-- An array field that may be left out. -/
def items (json : Json) (field : String) : Array Json :=
  (json.getObjValD field).getArr?.toOption.getD #[]

def statement (json : Json) : DecodeM Statement := do
  let goal ← claim (← json.getObjVal? "goal")
  let hypotheses ← (items json "hyps").mapM claim
  return { atoms := (← get).list, hypotheses := hypotheses.toList, goal }

partial def witness (facts : Nat) (json : Json) : DecodeM Witness := do
  match (← json.getArr?).toList with
  | [.str "fact", level] => return .fact (facts - 1 - (← level.getNat?))
  | [.str "num", .str digits] => return .num (← natural digits)
  | [.str "inverse", .str digits] => return .inverse (← natural digits)
  | [.str "any", t] => return .any (← term t)
  | [.str "neg", a] => return .neg (← witness facts a)
  | [.str "square", a] => return .square (← witness facts a)
  | .str "add" :: first :: rest => rest.foldlM (.add · <$> witness facts ·) (← witness facts first)
  | .str "mul" :: first :: rest => rest.foldlM (.mul · <$> witness facts ·) (← witness facts first)
  | _ => throw "not a witness"

/-- The checker that the certificate asks for, if it asks for one. -/
def method? (json : Json) : Except String (Option Method) := do
  if json.isNull then return none
  let field (name : String) := json.getObjValAs? Nat name
  let bounds : Bounds := ⟨← field "count", ← field "radix", ← field "base", ← field "weight"⟩
  return some (if json.getObjValD "checker" == "dense" then .dense bounds else .sparse bounds)

/-- `facts` are newest first. No certificate at all means that the newest fact is absurd. -/
partial def proof (facts : List Claim) (json : Json) : DecodeM Proof := do
  if let .ok split := json.getObjVal? "claim" then
    let split ← claim split
    return .cases split (← proof (split :: facts) (json.getObjValD "holds"))
      (← proof (split.negation :: facts) (json.getObjValD "fails"))
  let found ← match json.getObjVal? "witness" with
    | .ok found => witness facts.length found
    | .error _ => pure (.fact 0)
  match ← method? (json.getObjValD "method") with
  | some asked => return .absurd found asked
  | none => return .absurd found (← Method.plan (Fraction.cleared (found.term facts)))

/-- The congruences and the main proof that a certificate has for `s`. -/
def proofs (s : Statement) (certificate : Json) : DecodeM (Array Congruence × Proof) := do
  let mut facts := []
  let mut congruences := #[]
  for json in items certificate "congruences" do
    let ⟨.eq, .var left, .var right⟩ ← claim (← json.getObjVal? "claim")
      | throw "a congruence equates two calls"
    let atoms := (← get).list
    let pairs := atoms[left]!.arguments.zip atoms[right]!.arguments
    let underHypotheses := json.getObjValD "under_hyps" == true
    let known := if underHypotheses then s.hypotheses.reverse ++ facts else facts
    let arguments ← (pairs.zip (items json "arguments")).mapM fun ((a, b), json) =>
      proof (⟨.ne, a, b⟩ :: known) json
    let congruence : Congruence := { left, right, underHypotheses, arguments }
    congruences := congruences.push congruence
    facts := congruence.claim :: facts
  let main ← proof (s.goal.negation :: s.hypotheses.reverse ++ facts) (certificate.getObjValD "proof")
  if (← get).list.size > s.atoms.size then throw "the certificate has a name that the statement lacks"
  return (congruences, main)

/-- The proof term for `s` over `Rat` that a certificate describes. -/
def proofTerm (s : Statement) (certificate : Json) : DecodeM Expr := do
  let (congruences, main) ← proofs s certificate
  return s.prove congruences main

/-- The proof term for `¬s`, given each unknown's value. -/
def refutation (s : Statement) (point : Json) : Except String Expr := do
  let values ← s.atoms.mapM fun
    | .unknown name => do
      let (value, atoms) ← (term (← point.getObjVal? name)).run {}
      if atoms.list.isEmpty then pure value else throw s!"the value of {name} is not a number"
    | .call function _ => throw s!"{function} is opaque, and cannot take part in a counterexample"
  return s.refute values

end ResiMind.Decode
