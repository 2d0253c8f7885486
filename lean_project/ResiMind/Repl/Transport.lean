import Lean
/-!
# Declarations as text, to pass from one process to another

A table of nodes, each referring to earlier ones by number, so shared subterms stay shared. Reading
it builds ordinary `Expr`s and trusts nothing: a malformed table is an error or a term that the
kernel refuses. Binder names and annotations are left out, so equal statements give equal text.
-/
namespace ResiMind.Repl.Transport
open Lean

private partial def nameJson : Name → Array Json
  | .anonymous => #[]
  | .str front part => (nameJson front).push part
  | .num front part => (nameJson front).push part

private def nameOf (json : Json) : Except String Name := do
  (← json.getArr?).foldlM (init := .anonymous) fun front part =>
    (.str front <$> part.getStr?) <|> (.num front <$> part.getNat?)

private def levelJson : Level → Json
  | .succ u => .arr #["s", levelJson u]
  | .max u v => .arr #["m", levelJson u, levelJson v]
  | .imax u v => .arr #["i", levelJson u, levelJson v]
  | .param name => .arr #["p", .arr (nameJson name)]
  | _ => .null

private partial def levelOf : Json → Except String Level
  | .arr #[.str "s", u] => .succ <$> levelOf u
  | .arr #[.str "m", u, v] => .max <$> levelOf u <*> levelOf v
  | .arr #[.str "i", u, v] => .imax <$> levelOf u <*> levelOf v
  | .arr #[.str "p", name] => .param <$> nameOf name
  | _ => pure .zero

/-- `nodes` has three numbers for each node: its kind and two operands. The rest are `leaves`. -/
structure Writer where
  nodes : String := ""
  leaves : Array Json := #[]
  count : Nat := 0
  seen : Std.HashMap Expr Nat := {}

private def emit (kind a b : Nat) : StateM Writer Nat := modifyGet fun w =>
  (w.count, { w with nodes := w.nodes ++ s!"{kind} {a} {b} ", count := w.count + 1 })

private def leaf (kind : Nat) (content : Json) (operand := 0) : StateM Writer Nat := do
  emit kind (← modifyGet fun w => (w.leaves.size, { w with leaves := w.leaves.push content })) operand

partial def write (e : Expr) : StateM Writer Nat := do
  if let some number := (← get).seen[e]? then return number
  let number ← match e with
    | .app f a => do emit 0 (← write f) (← write a)
    | .lam _ type body _ => do emit 1 (← write type) (← write body)
    | .forallE _ type body _ => do emit 2 (← write type) (← write body)
    | .letE _ type value body _ => do emit 3 (← emit 0 (← write type) (← write value)) (← write body)
    | .bvar index => emit 4 index 0
    | .const name levels => leaf 5 (.arr #[.arr (nameJson name), toJson (levels.map levelJson)])
    | .sort level => leaf 6 (levelJson level)
    | .lit (.natVal n) => leaf 7 (toString n)
    | .lit (.strVal text) => leaf 8 text
    | .proj name index inner => do leaf 9 (.arr #[.arr (nameJson name), index]) (← write inner)
    | .mdata _ inner => write inner
    | .fvar _ | .mvar _ => emit 10 0 0
  modify fun w => { w with seen := w.seen.insert e number }
  return number

private def readNodes (nodes : String) (leaves : Array Json) : Except String (Array Expr) := do
  let mut table : Array Expr := #[]
  let mut numbers : Array Nat := #[]
  let mut digits := 0
  for byte in nodes.toUTF8 do
    if byte != 32 then digits := digits * 10 + (byte.toNat - 48); continue
    numbers := numbers.push digits
    digits := 0
  for index in [0:numbers.size / 3] do
    let (kind, a, b) := (numbers[3 * index]!, numbers[3 * index + 1]!, numbers[3 * index + 2]!)
    let node (table : Array Expr) (i : Nat) : Except String Expr := table[i]?.elim (throw "bad reference") pure
    let made ← match kind, leaves[a]? with
      | 0, _ => Expr.app <$> node table a <*> node table b
      | 1, _ => pure (.lam `x (← node table a) (← node table b) .default)
      | 2, _ => pure (.forallE `x (← node table a) (← node table b) .default)
      | 3, _ => do
        let .app type value ← node table a | throw "bad let"
        pure (.letE `x type value (← node table b) false)
      | 4, _ => if a < 1 <<< 19 then pure (.bvar a) else throw "bad variable"
      | 5, some (.arr #[name, .arr levels]) => pure (.const (← nameOf name) (← levels.toList.mapM levelOf))
      | 6, some level => Expr.sort <$> levelOf level
      | 7, some (.str numeral) => numeral.toNat?.elim (throw "bad numeral") (pure ∘ mkRawNatLit)
      | 8, some (.str text) => pure (mkStrLit text)
      | 9, some (.arr #[name, index]) => pure (.proj (← nameOf name) (← index.getNat?) (← node table b))
      | _, _ => throw "a term has a hole in it"
    table := table.push made
  return table

/-- A declaration as it travels. Inductive types and their like travel as their type alone. -/
structure Sent where
  name : Name
  kind : String
  levels : List Name
  type : Expr
  value : Expr
  height : Nat

def Sent.of (info : ConstantInfo) : Sent :=
  let (kind, value, height) := match info with
    | .thmInfo { value, .. } => ("theorem", value, 0)
    | .defnInfo { value, hints, .. } =>
      ("definition", value, match hints with | .opaque => 0 | .abbrev => 1 | .regular h => h.toNat + 2)
    | .opaqueInfo { value, .. } => ("opaque constant", value, 0)
    | .axiomInfo _ => ("axiom", .sort 0, 0)
    | .inductInfo { ctors, .. } => ("inductive type", mkAppN (.sort 0) (ctors.toArray.map mkConst), 0)
    | _ => ("inductive type", .sort 0, 0)
  let kind := if info.isUnsafe || info.isPartial then "unsafe declaration" else kind
  { name := info.name, kind, levels := info.levelParams, type := info.type, value, height }

def encode (declarations : Array Sent) : String :=
  let (entries, writer) := Id.run <| (·.run {}) <| declarations.mapM (m := StateM Writer) fun sent => do
    return Json.arr #[.arr (nameJson sent.name), sent.kind, toJson (sent.levels.map nameJson),
      ← write sent.type, ← write sent.value, sent.height]
  (Json.arr #[.arr entries, writer.nodes, .arr writer.leaves]).compress

def decode (text : String) : Except String (Array Sent) := do
  let .arr #[.arr entries, .str nodes, .arr leaves] ← Json.parse text | throw "bad table"
  let table ← readNodes nodes leaves
  let node (json : Json) : Except String Expr := do table[← json.getNat?]?.elim (throw "bad reference") pure
  entries.mapM fun
    | .arr #[name, .str kind, .arr levels, type, value, height] => do
      return ⟨← nameOf name, kind, ← levels.toList.mapM nameOf, ← node type, ← node value, ← height.getNat?⟩
    | _ => throw "bad declaration"

end ResiMind.Repl.Transport
