import ResiMind.Tactic.Quote
/-! # Proofs from the lemmas of `Sparse`: multiplying out, with every step written down -/
namespace ResiMind.Collect
open Lean

/-- A `Sparse` list in order of keys. Each cell keeps its own quotation, so that tails are shared. -/
inductive Cells where
  | nil
  | cell (key coefficient : Nat) (rest : Cells) (quoted : Expr)
  deriving Inhabited

def Cells.quote : Cells → Expr
  | .nil => mkConst ``Sparse.nil
  | .cell _ _ _ quoted => quoted

def Cells.cons (key coefficient : Nat) (rest : Cells) : Cells :=
  .cell key coefficient rest
    (mkApp3 (mkConst ``Sparse.cons) (mkRawNatLit key) (mkRawNatLit coefficient) rest.quote)

def Cells.length : Cells → Nat
  | .nil => 0
  | .cell _ _ rest _ => rest.length + 1

/-- A proof about a pile. Each part has its length, and the pile's quotation from there down. -/
structure Piled where
  parts : List (Cells × Nat × Expr)
  proof : Expr
  deriving Inhabited

def Piled.quote (piled : Piled) : Expr :=
  (piled.parts.head?.map (·.2.2)).getD (.app (mkConst ``List.nil [0]) (mkConst ``Sparse))

def Piled.top (piled : Piled) : Cells := (piled.parts.head?.map (·.1)).getD .nil

def Piled.push (piled : Piled) (part : Cells) (proof : Expr) : Piled :=
  let quoted := mkApp3 (mkConst ``List.cons [0]) (mkConst ``Sparse) part.quote piled.quote
  ⟨(part, part.length, quoted) :: piled.parts, proof⟩

def Piled.one (part : Cells) (proof : Expr) : Piled := Piled.push ⟨[], proof⟩ part proof

section
variable (b : Bounds)

private def modular (lemma : Name) : Expr := .app (mkConst lemma) (mkRawNatLit b.base)
private def keyed (lemma : Name) : Expr := .app (mkConst lemma) (mkRawNatLit b.radix)
private def collects (lemma : Name) : Expr := .app (modular b lemma) (mkRawNatLit b.radix)

private def listed (cells : Cells) (rule : Expr) : Expr :=
  mkApp2 rule cells.quote (mkApp2 (mkConst ``Eq.refl [1]) (mkConst ``Sparse) cells.quote)

private def scale (j c : Nat) : Cells → Cells
  | .nil => .nil
  | .cell k d rest _ => .cons (j + k) (c * d % b.base) (scale j c rest)

private partial def merge (p q : Cells) : Cells × Expr :=
  let next (rule : Expr) (key : Nat) (p q : Cells) (wrap : Cells → Cells) :=
    let (r, proof) := merge p q
    (wrap r, mkApp5 rule (mkRawNatLit key) p.quote q.quote r.quote proof)
  match p, q with
  | .nil, _ => (q, .app (modular b ``Sparse.Merge.onlyRight) q.quote)
  | _, .nil => (p, .app (modular b ``Sparse.Merge.onlyLeft) p.quote)
  | .cell j c restP _, .cell k d restQ _ =>
    let sum := (c + d) % b.base
    let pair (lemma : Name) := mkApp2 (modular b lemma) (mkRawNatLit c) (mkRawNatLit d)
    if j < k then next (.app (modular b ``Sparse.Merge.left) (mkRawNatLit c)) j restP q (.cons j c)
    else if k < j then
      next (.app (modular b ``Sparse.Merge.right) (mkRawNatLit d)) k p restQ (.cons k d)
    else if sum == 0 then next (.app (pair ``Sparse.Merge.cancel) (computes 0)) j restP restQ id
    else
      next (mkApp2 (pair ``Sparse.Merge.both) (mkRawNatLit sum) (computes sum)) j restP restQ
        (.cons j sum)

/-- Merges the top parts while they are of like size, or `all` of them. -/
private partial def squash (rule : Expr) (all : Bool) (piled : Piled) : Piled :=
  match piled.parts with
  | (p, m, _) :: (q, n, _) :: below =>
    if !all && 3 * m < 2 * n then piled else
    let (r, merged) := merge b p q
    let below : Piled := { piled with parts := below }
    squash rule all (below.push r (mkApp6 rule p.quote q.quote r.quote below.quote piled.proof merged))
  | _ => piled

/-- A `Product` proof, with one row for each monomial of `p`. -/
private def rows (q : Cells) : (p : Cells) → Piled
  | .nil => ⟨[], .app (modular b ``Sparse.Product.empty) q.quote⟩
  | p@(.cell j c rest _) =>
    let earlier := rows q rest
    let row := scale b j c q
    let rule := mkApp6 (modular b ``Sparse.Product.row) q.quote rest.quote earlier.quote earlier.proof
      (mkRawNatLit j) (mkRawNatLit c)
    squash b (mkApp2 (modular b ``Sparse.Product.squash) p.quote q.quote) false
      (earlier.push row (listed row rule))

private def product (p q : Cells) : Piled :=
  if p.length ≤ q.length then rows b q p else
  let swapped := rows b p q
  { swapped with
    proof := mkApp4 (modular b ``Sparse.Product.swap) q.quote p.quote swapped.quote swapped.proof }

/-- A `Single` proof, with the key and the coefficient as numbers and as the kernel will see them. -/
private structure Single where
  (key coefficient : Nat)
  (term keyExpr coefficientExpr proof : Expr)

private def Single.feed (s : Single) (rule : Expr) : Expr :=
  mkApp4 rule s.term s.keyExpr s.coefficientExpr s.proof

private def single? : Term → Option Single
  | t@(.num n) =>
    let literal := mkRawNatLit n
    some ⟨0, n, t.quote, mkRawNatLit 0, literal, .app (keyed b ``Sparse.Single.num) literal⟩
  | t@(.var i) =>
    some ⟨b.radix ^ i, 1, t.quote, mkApp (keyed b ``Nat.pow) (mkRawNatLit i), mkRawNatLit 1,
      .app (keyed b ``Sparse.Single.var) (mkRawNatLit i)⟩
  | .mul s t => do
    let t ← single? t
    let s ← single? s
    return ⟨s.key + t.key, s.coefficient * t.coefficient, mkApp2 (mkConst ``Term.mul) s.term t.term,
      mkApp2 (mkConst ``Nat.add) s.keyExpr t.keyExpr,
      mkApp2 (mkConst ``Nat.mul) s.coefficientExpr t.coefficientExpr,
      s.feed (t.feed (keyed b ``Sparse.Single.mul))⟩
  | .pow s n => do
    let s ← single? s
    let literal := mkRawNatLit n
    return ⟨s.key * n, s.coefficient ^ n, mkApp2 (mkConst ``Term.pow) s.term literal,
      mkApp2 (mkConst ``Nat.mul) s.keyExpr literal,
      mkApp2 (mkConst ``Nat.pow) s.coefficientExpr literal,
      .app (s.feed (keyed b ``Sparse.Single.pow)) literal⟩
  | _ => none

/-- A quoted term and a `Collects` proof for it. -/
private abbrev Collected := Expr × Piled

private def collapse : Collected → Collected
  | (t, ⟨[], proof⟩) => (t, .one .nil (mkApp2 (collects b ``Sparse.Collects.empty) t proof))
  | (t, piled) => (t, squash b (.app (collects b ``Sparse.Collects.squash) t) true piled)

/-- Applies `rule` to a collapsed term. -/
private def feed (rule : Expr) : Collected → Expr
  | (t, piled) => mkApp3 rule t piled.top.quote piled.proof

private def negate (a : Collected) : Collected :=
  let result := scale b 0 (b.base - 1) a.2.top
  let rule := mkApp2 (collects b ``Sparse.Collects.neg) (mkRawNatLit (b.base - 1)) (computes b.base)
  (.app (mkConst ``Term.neg) a.1, .one result (listed result (feed rule a)))

private def multiply (s t : Collected) : Collected :=
  let piled := product b s.2.top t.2.top
  let rule := feed (feed (collects b ``Sparse.Collects.mul) t) s
  (mkApp2 (mkConst ``Term.mul) s.1 t.1, { piled with proof := mkApp2 rule piled.quote piled.proof })

private def power (a : Collected) : Nat → Collected
  | 0 => (mkApp2 (mkConst ``Term.pow) a.1 (mkRawNatLit 0),
    .one (.cons 0 1 .nil) (.app (collects b ``Sparse.Collects.powZero) a.1))
  | k + 1 =>
    let (rule, piled) := if k == 0 then (.app (collects b ``Sparse.Collects.powOne) a.1, a.2) else
      (mkApp4 (collects b ``Sparse.Collects.powNext) a.1 (mkRawNatLit k) (mkRawNatLit (k + 1))
        (computes (k + 1)), (multiply b (collapse b (power a k)) a).2)
    (mkApp2 (mkConst ``Term.pow) a.1 (mkRawNatLit (k + 1)),
      { piled with proof := mkApp2 rule piled.quote piled.proof })

private def sum (constructor lemma : Name) (s t : Collected) : Collected :=
  let term := mkApp2 (mkConst constructor) s.1 t.1
  let proof := mkApp3 (feed (collects b lemma) t) s.1 s.2.quote s.2.proof
  (term, squash b (.app (collects b ``Sparse.Collects.squash) term) false (s.2.push t.2.top proof))

private partial def collect (t : Term) : Collected :=
  let whole (t : Term) := collapse b (collect t)
  if let some s := single? b t then
    if s.coefficient == 0 then
      (s.term, .one .nil (.app (s.feed (collects b ``Sparse.Collects.zero)) (computes 0)))
    else
      let numbers := #[s.key, s.coefficient]
      let rule := s.feed (collects b ``Sparse.Collects.single)
      (s.term, .one (.cons s.key s.coefficient .nil)
        (mkAppN rule (numbers.map mkRawNatLit ++ numbers.map computes)))
  else match t with
    | .neg a => negate b (whole a)
    | .add s t => sum b ``Term.add ``Sparse.Collects.add (collect s) (whole t)
    | .sub s t =>
      let t := whole t
      sum b ``Term.sub ``Sparse.Collects.sub (collect s) (t.1, (negate b t).2)
    | .mul s t => multiply b (whole s) (whole t)
    | .pow a k => power b (whole a) k
    | _ => default

/-- A proof that `t` vanishes, if it does and the bounds are right. -/
def vanishes (t : Term) : Expr :=
  let (term, piled) := collapse b (collect b t)
  mkApp4 (mkConst ``Sparse.sound) b.quote term eagerReflBoolTrue piled.proof

end
end ResiMind.Collect
