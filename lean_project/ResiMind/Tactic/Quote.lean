import Lean.Data.RArray
import ResiMind.Certificate
/-! # Certificates as `Expr`s, with raw literals, which the kernel need not unfold -/
namespace ResiMind
open Lean

def Term.quote : Term → Expr
  | .num n => .app (mkConst ``Term.num) (mkRawNatLit n)
  | .var i => .app (mkConst ``Term.var) (mkRawNatLit i)
  | .neg a => .app (mkConst ``Term.neg) a.quote
  | .add a b => mkApp2 (mkConst ``Term.add) a.quote b.quote
  | .sub a b => mkApp2 (mkConst ``Term.sub) a.quote b.quote
  | .mul a b => mkApp2 (mkConst ``Term.mul) a.quote b.quote
  | .div a b => mkApp2 (mkConst ``Term.div) a.quote b.quote
  | .pow a k => mkApp2 (mkConst ``Term.pow) a.quote (mkRawNatLit k)

def Claim.quote (c : Claim) : Expr :=
  let relation := match c.relation with
    | .eq => ``Relation.eq | .ne => ``Relation.ne | .le => ``Relation.le | .lt => ``Relation.lt
  mkApp3 (mkConst ``Claim.mk) (mkConst relation) c.lhs.quote c.rhs.quote

def Claim.quoteList (claims : List Claim) : Expr :=
  claims.foldr (mkApp3 (mkConst ``List.cons [0]) (mkConst ``Claim) ·.quote ·)
    (.app (mkConst ``List.nil [0]) (mkConst ``Claim))

def Bounds.quote (b : Bounds) : Expr :=
  mkAppN (mkConst ``Bounds.mk) (#[b.count, b.radix, b.base, b.weight].map mkRawNatLit)

def Witness.quote : Witness → Expr
  | .fact i => .app (mkConst ``Witness.fact) (mkRawNatLit i)
  | .num n => .app (mkConst ``Witness.num) (mkRawNatLit n)
  | .inverse n => .app (mkConst ``Witness.inverse) (mkRawNatLit n)
  | .any t => .app (mkConst ``Witness.any) t.quote
  | .neg a => .app (mkConst ``Witness.neg) a.quote
  | .square a => .app (mkConst ``Witness.square) a.quote
  | .add a b => mkApp2 (mkConst ``Witness.add) a.quote b.quote
  | .mul a b => mkApp2 (mkConst ``Witness.mul) a.quote b.quote

/-- A proof that something computes to this literal. -/
def computes (n : Nat) : Expr := mkApp2 (mkConst ``Eq.refl [1]) (mkConst ``Nat) (mkRawNatLit n)

/-- The atoms as a balanced tree. `filler` serves if there is none. -/
def quoteTree (type filler : Expr) (atoms : Array Expr) : Expr :=
  let rec tree : RArray Expr → Expr
    | .leaf atom => mkApp2 (mkConst ``RArray.leaf [0]) type atom
    | .branch pivot l r =>
      mkApp4 (mkConst ``RArray.branch [0]) type (mkRawNatLit pivot) (tree l) (tree r)
  tree (if h : 0 < atoms.size then .ofArray atoms h else .leaf filler)

/-- The function from an index to its atom. -/
def quoteAtoms (type filler : Expr) (atoms : Array Expr) : Expr :=
  mkApp2 (mkConst ``RArray.get [0]) type (quoteTree type filler atoms)

end ResiMind
