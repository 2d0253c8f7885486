import Lean.Data.Json
import Lean.Environment
import ResiMind.Reals.Functions
import ResiMind.Tactic.Digits
/-!
# From formulas about real numbers to the proposition that the kernel is asked about

This file is trusted: it decides what a theorem says, namely
`∀ (α : Type) [Reals α] (functions) (unknowns), hypotheses → goal`.

Tokens are as in `Decode.lean`, and relations, `and` and `or` are calls. A call that the statement
lists among its `functions` is quantified, and any other is a constant in `Reals`. `@3:sum#k` binds
the token `@0:#k` in its last operand. Sorts are left to the kernel.
-/
namespace ResiMind.OverReals
open Lean Grind

/-- The operations on a type, with the instances that Lean's elaborator finds. -/
structure Operations where
  (type reals semiring zero neg add sub mul div pow le lt : Expr)

def Operations.of (type reals : Expr) : Operations :=
  let via (name : Name) := mkApp2 (mkConst name [0]) type
  let own (name : Name) := mkApp2 (mkConst name) type reals
  let field := own ``Reals.toField
  let ring := via ``CommRing.toRing (via ``Field.toCommRing field)
  let semiring :=
    via ``CommSemiring.toSemiring (via ``CommRing.toCommSemiring (via ``Field.toCommRing field))
  let binary (operation heterogeneous : Name) (instance_ : Expr) :=
    mkApp4 (mkConst operation [0, 0, 0]) type type type (via heterogeneous instance_)
  { type, reals, semiring
    zero := via ``Zero.toOfNat0 <| via ``AddCommMonoid.toZero <|
      via ``NatModule.toAddCommMonoid (via ``Semiring.toNatModule semiring)
    neg := via ``Neg.neg (via ``Ring.toNeg ring)
    add := binary ``HAdd.hAdd ``instHAdd (via ``Semiring.toAdd semiring)
    sub := binary ``HSub.hSub ``instHSub (via ``Ring.toSub ring)
    mul := binary ``HMul.hMul ``instHMul (via ``Semiring.toMul semiring)
    div := binary ``HDiv.hDiv ``instHDiv (via ``Field.toDiv field)
    pow := mkApp4 (mkConst ``HPow.hPow [0, 0, 0]) type Nat.mkType type
      (via ``Semiring.npow semiring)
    le := via ``LE.le (own ``Reals.toLE)
    lt := via ``LT.lt (own ``Reals.toLT) }

def Operations.num (o : Operations) (n : Nat) : Expr :=
  let literal := mkRawNatLit n
  mkApp3 (mkConst ``OfNat.ofNat [0]) o.type literal <|
    if n == 0 then o.zero else mkApp3 (mkConst ``Semiring.ofNat [0]) o.type o.semiring literal

/-- The free variable for a token. The type and its instance have names that are not tokens. -/
def free (token : String) : Expr := .fvar ⟨.mkSimple token⟩

structure Scope extends Operations where
  env : Kernel.Environment
  functions : Std.HashSet String
  meaning : String → Expr := free

/-- The constant of this name in the namespace `root`. -/
def Scope.find (s : Scope) (root : Name) (name : String) : Except String ConstantInfo :=
  let name := (name.splitOn ".").foldl .str root
  (s.env.find? name).elim (throw s!"unknown constant {name}") pure

private def Scope.constant (s : Scope) (name : String) : Except String Expr := do
  let info ← s.find ``Reals name
  let typed := .app (mkConst info.name) s.type
  let .forallE _ _ (.forallE _ second _ _) _ := info.type | return typed
  return if second.isAppOf ``Reals then .app typed s.reals else typed

private def Scope.call (s : Scope) (token name : String) (operands : Array Expr) :
    Except String Expr := do
  if s.functions.contains token then return mkAppN (s.meaning token) operands
  match name, operands with
  | "=", #[a, b] => return mkApp3 (mkConst ``Eq [1]) s.type a b
  | "!=", #[a, b] => return mkApp3 (mkConst ``Ne [1]) s.type a b
  | "<", #[a, b] | ">", #[b, a] => return mkApp2 s.lt a b
  | "<=", #[a, b] | ">=", #[b, a] => return mkApp2 s.le a b
  | "and", #[a, b] => return mkAnd a b
  | "or", #[a, b] => return mkOr a b
  | _, _ =>
    let head :: parts@(_ :: _) := name.splitOn "#" | return mkAppN (← s.constant name) operands
    let index := "#".intercalate parts
    let bound := free s!"@0:#{index}"
    let some body := operands.back?
      | if head.isEmpty then return bound else throw s!"{token} lacks a body"
    return .app (mkAppN (← s.constant head) operands.pop)
      (.lam (.mkSimple index) s.type (body.abstract #[bound]) .default)

/-- The arity and the name of a call. -/
private def signature (token : String) : Except String (Nat × String) := do
  let arity :: name := (token.drop 1).toString.splitOn ":" | throw "a call needs its arity"
  return (← Decode.natural arity, ":".intercalate name)

def tokens (json : Json) : Except String (Array String) := do (← json.getArr?).mapM (·.getStr?)

def Scope.term (s : Scope) (tokens : Array String) : Except String Expr := do
  let mut stack : List Expr := []
  for token in tokens do
    stack ← match token.front, stack with
      | '+', b :: a :: below => pure (mkApp2 s.add a b :: below)
      | '-', b :: a :: below => pure (mkApp2 s.sub a b :: below)
      | '*', b :: a :: below => pure (mkApp2 s.mul a b :: below)
      | '/', b :: a :: below => pure (mkApp2 s.div a b :: below)
      | '~', a :: below => pure (.app s.neg a :: below)
      | '^', a :: below =>
        pure (mkApp2 s.pow a (mkNatLit (← Decode.natural (token.drop 1).toString)) :: below)
      | '$', below => pure (s.meaning token :: below)
      | '@', below => do
        let (arity, name) ← signature token
        let operands := (below.take arity).reverse.toArray
        if operands.size < arity then throw "a call lacks arguments"
        pure ((← s.call token name operands) :: below.drop arity)
      | _, below => pure (s.num (← Decode.natural token) :: below)
  let [result] := stack | throw "the tokens do not make one term"
  return result

structure Statement where
  scope : Scope
  /-- Free variables with their types: `α`, its instance, functions, unknowns and hypotheses. -/
  binders : Array (Expr × Expr)
  goal : Expr

/-- The free variable for a hypothesis. -/
def given (index : Nat) : Expr := .fvar ⟨.num `given index⟩

def Statement.read (env : Kernel.Environment) (json : Json) : Except String Statement := do
  let list (field : String) := match json.getObjValD field with
    | .null => pure #[]
    | found => found.getArr?
  let (type, reals) := (.fvar ⟨`reals.type⟩, .fvar ⟨`reals.laws⟩)
  let functions := .ofArray (← (← list "functions").mapM (·.getStr?))
  let scope : Scope := { toOperations := .of type reals, env, functions }
  let goal ← tokens (← json.getObjVal? "goal")
  let hypotheses ← (← list "hyps").mapM tokens
  let assumed ← hypotheses.mapIdxM fun i h => return (given i, ← scope.term h)
  let conclusion ← scope.term goal
  let mut binders := #[(type, mkSort 1), (reals, .app (mkConst ``Reals) type)]
  let mut unknowns := #[]
  let mut seen : Std.HashSet String := {}
  for token in goal ++ hypotheses.flatten do
    let isFunction := token.front == '@' && functions.contains token
    if (isFunction || token.front == '$') && !seen.contains token then
      seen := seen.insert token
      if isFunction then
        let (arity, _) ← signature token
        binders := binders.push (free token, arity.repeat (.forallE `_ type · .default) type)
      else unknowns := unknowns.push (free token, type)
  return { scope, binders := binders ++ unknowns ++ assumed, goal := conclusion }

/-- Puts the binders round `body`, with `Expr.forallE` or `Expr.lam`. -/
def Statement.bind (s : Statement) (binder : Name → Expr → Expr → BinderInfo → Expr) (body : Expr) :
    Expr :=
  let variables := s.binders.map (·.1)
  s.binders.zipIdx.foldr (init := body.abstract variables) fun ((x, type), i) rest =>
    binder x.fvarId!.name (type.abstractRange i variables) rest .default

def Statement.toExpr (s : Statement) : Expr := s.bind .forallE s.goal

end ResiMind.OverReals
