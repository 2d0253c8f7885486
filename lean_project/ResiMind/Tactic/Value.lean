import ResiMind.Tactic.Formula
import ResiMind.Tactic.Quote
/-!
# Closed terms with their values, from the lemmas of `Ball`

Untrusted. Fractions are worked out here as well, to choose the cheapest lemma that fits.
-/
namespace ResiMind.Enclose
open Lean OverReals Ball

/-- The arguments of `Exact` as the kernel will see them, and what they come to. -/
structure Fraction where
  (pos neg den : Expr)
  numerator : Int
  denominator : Nat
  /-- The bits of the longest denominator that went into this one, each in its lowest terms. -/
  settled : Nat := denominator.log2

inductive Form where
  | natural (quoted : Expr) (value : Nat)
  | exact (fraction : Fraction)
  | ball (quoted : Expr)

/-- A term with a proof of `Natural`, `Exact` or `Has`. -/
structure Value where
  term : Expr
  form : Form
  proof : Expr

private def natAdd := mkApp2 (mkConst ``Nat.add)
private def natSub := mkApp2 (mkConst ``Nat.sub)
private def natMul := mkApp2 (mkConst ``Nat.mul)
private def natPow := mkApp2 (mkConst ``Nat.pow)
private def zero := mkRawNatLit 0
private def one := mkRawNatLit 1

namespace Value
variable (o : Operations)

private def rule (name : Name) : Expr := mkApp2 (mkConst name) o.type o.reals

/-- Applies a lemma of `Natural` or `Exact`. -/
private def feed (a : Value) (rule : Expr) : Expr :=
  match a.form with
  | .natural p _ => mkApp3 rule a.term p a.proof
  | .exact f => mkApp5 rule a.term f.pos f.neg f.den a.proof
  | .ball _ => rule

private def asExact (a : Value) : Value :=
  if let .natural p n := a.form then
    ⟨a.term, .exact ⟨p, zero, one, n, 1, 0⟩, a.feed (rule o ``Natural.exact)⟩
  else a

/-- A ball, and a proof that it has the term. -/
private def asBall (a : Value) : Expr × Expr :=
  let a := a.asExact o
  match a.form with
  | .exact f => (mkApp4 (mkConst ``Ball.mk) f.pos f.neg zero f.den, a.feed (rule o ``Exact.ball))
  | .ball x | .natural x _ => (x, a.proof)

/-- The value of `term` by a lemma about one ball, which ends with these arguments. -/
def through (a : Value) (lemma operation : Name) (term : Expr) (numbers : Array Nat := #[]) :
    Value :=
  let (x, has) := a.asBall o
  let numbers := numbers.map mkRawNatLit
  ⟨term, .ball (mkAppN (.app (mkConst operation) x) numbers),
    mkAppN (mkApp3 (rule o lemma) x a.term has) numbers⟩

private def joined (a b : Value) (lemma operation : Name) (term : Expr) (right := b.term) : Value :=
  let ((x, hasA), (y, hasB)) := (a.asBall o, b.asBall o)
  ⟨term, .ball (mkApp2 (mkConst operation) x y), mkApp6 (rule o lemma) x y a.term right hasA hasB⟩

/-- Cancels once the denominator has doubled in length, so that the divisors are found seldom. -/
private def reduced (term : Expr) (f : Fraction) (proof : Expr) : Value :=
  let a : Value := ⟨term, .exact f, proof⟩
  if f.denominator.log2 < 2 * f.settled + 256 then a else
  let common := f.numerator.natAbs.gcd f.denominator
  let (numerator, denominator) := (f.numerator / common, f.denominator / common)
  let (pos, neg) := (mkRawNatLit numerator.toNat, mkRawNatLit (-numerator).toNat)
  let den := mkRawNatLit denominator
  ⟨term, .exact { pos, neg, den, numerator, denominator },
    mkApp5 (a.feed (rule o ``Exact.reduce)) pos neg den eagerReflBoolTrue eagerReflBoolTrue⟩

def num (n : Nat) : Value :=
  let literal := mkRawNatLit n
  ⟨o.num n, .natural literal n,
    if n == 0 then rule o ``Natural.zero else .app (rule o ``Natural.num) literal⟩

def pi : Value := ⟨rule o ``Reals.pi, .ball (mkConst ``Ball.pi), rule o ``Has.pi⟩

def neg (a : Value) : Value :=
  let (a, term) := (a.asExact o, .app o.neg a.term)
  if let .exact f := a.form then
    ⟨term, .exact { f with pos := f.neg, neg := f.pos, numerator := -f.numerator },
      a.feed (rule o ``Exact.neg)⟩
  else a.through o ``Has.neg ``negate term

def abs (a : Value) : Value :=
  let (a, term) := (a.asExact o, .app (rule o ``Reals.abs) a.term)
  if let .exact f := a.form then
    let pos := mkApp2 (mkConst ``gap) f.pos f.neg
    ⟨term, .exact { f with pos, neg := zero, numerator := f.numerator.natAbs },
      a.feed (rule o ``Exact.abs)⟩
  else a.through o ``Has.abs ``Ball.abs term

def sum (subtract : Bool) (a b : Value) : Value := Id.run do
  let term := mkApp2 (if subtract then o.sub else o.add) a.term b.term
  let pick (plus minus : Name) := if subtract then minus else plus
  if let (.natural p m, .natural q n) := (a.form, b.form) then
    let form := if subtract then .exact ⟨p, q, one, m - n, 1, 0⟩ else .natural (natAdd p q) (m + n)
    return ⟨term, form, b.feed (a.feed (rule o (pick ``Natural.add ``Natural.sub)))⟩
  let (a, b) := (a.asExact o, b.asExact o)
  let (.exact f, .exact g) := (a.form, b.form)
    | return joined o a b (pick ``Has.add ``Has.sub) (pick ``Ball.add ``Ball.sub) term
  let (q, m, added) :=
    if subtract then (g.neg, g.pos, -g.numerator) else (g.pos, g.neg, g.numerator)
  if f.denominator == g.denominator then
    let alike := a.feed (rule o (pick ``Exact.add_alike ``Exact.sub_alike))
    let total :=
      { f with pos := natAdd f.pos q, neg := natAdd f.neg m, numerator := f.numerator + added }
    return ⟨term, .exact total, mkApp4 alike b.term g.pos g.neg b.proof⟩
  let cross (left right : Expr) := natAdd (natMul left g.den) (natMul right f.den)
  reduced o term
    ⟨cross f.pos q, cross f.neg m, natMul f.den g.den,
      f.numerator * g.denominator + added * f.denominator, f.denominator * g.denominator,
      max f.settled g.settled⟩
    (b.feed (a.feed (rule o (pick ``Exact.add ``Exact.sub))))

def mul (a b : Value) : Value := Id.run do
  let term := mkApp2 o.mul a.term b.term
  if let (.natural p m, .natural q n) := (a.form, b.form) then
    return ⟨term, .natural (natMul p q) (m * n), b.feed (a.feed (rule o ``Natural.mul))⟩
  let (a, b) := (a.asExact o, b.asExact o)
  let (.exact f, .exact g) := (a.form, b.form) | return joined o a b ``Has.mul ``Ball.mul term
  let cross (left right : Expr) := natAdd (natMul f.pos left) (natMul f.neg right)
  reduced o term
    ⟨cross g.pos g.neg, cross g.neg g.pos, natMul f.den g.den, f.numerator * g.numerator,
      f.denominator * g.denominator, max f.settled g.settled⟩
    (b.feed (a.feed (rule o ``Exact.mul)))

private def exactDiv? (a b : Value) : Option Value := do
  let term := mkApp2 o.div a.term b.term
  if let (.natural p m, .natural q n) := (a.form, b.form) then
    return ⟨term, .exact ⟨p, zero, q, m, n, n.log2⟩, b.feed (a.feed (rule o ``Natural.div))⟩
  let (a, b) := (a.asExact o, b.asExact o)
  let (.exact f, .exact g) := (a.form, b.form) | none
  let (lemma, pos, neg, divisor) :=
    if g.numerator > 0 then (``Exact.div, f.pos, f.neg, natSub g.pos g.neg)
    else (``Exact.div_negative, f.neg, f.pos, natSub g.neg g.pos)
  reduced o term
    ⟨natMul pos g.den, natMul neg g.den, natMul f.den divisor,
      f.numerator * g.denominator * g.numerator.sign, f.denominator * g.numerator.natAbs,
      max f.settled g.settled⟩
    (.app (b.feed (a.feed (rule o lemma))) eagerReflBoolTrue)

def div (a b : Value) : Except String Value := do
  if b.form matches .natural _ 0 | .exact { numerator := 0, .. } then throw "a divisor is zero"
  if let some quotient := exactDiv? o a b then return quotient
  let inverse := (exactDiv? o (num o 1) b).getD <|
    b.through o ``Has.inv ``inv (mkApp2 o.div (o.num 1) b.term)
  return joined o a inverse ``Has.div ``Ball.mul (mkApp2 o.div a.term b.term) b.term

/-- Lean's runtime ends the process at a greater exponent, and a deadline cannot stop one power. -/
def checkPower (base k : Nat) : Except String Unit :=
  if k > 2 ^ 24 || base.log2 * k > 2 ^ 30 then throw "a power is too large" else pure ()

def pow (a : Value) (k : Nat) : Except String Value := do
  let exponent := mkNatLit k
  let term := mkApp2 o.pow a.term exponent
  let raised (base : Expr) := natPow base exponent
  match a.form with
  | .natural p n =>
    checkPower n k
    return ⟨term, .natural (raised p) (n ^ k), .app (a.feed (rule o ``Natural.pow)) exponent⟩
  | .exact f =>
    checkPower (max f.numerator.natAbs f.denominator) k
    let size := raised (mkApp2 (mkConst ``gap) f.pos f.neg)
    let flips := mkApp3 (mkConst ``flips) f.pos f.neg exponent
    let power : Fraction :=
      { pos := natMul size (natSub one flips), neg := natMul size flips, den := raised f.den
        numerator := f.numerator ^ k, denominator := f.denominator ^ k }
    return ⟨term, .exact power, .app (a.feed (rule o ``Exact.pow)) exponent⟩
  | .ball x =>
    checkPower (2 ^ 64) k
    return ⟨term, .ball (mkApp2 (mkConst ``Ball.pow) x exponent),
      mkApp4 (rule o ``Has.pow) x a.term a.proof exponent⟩

/-- A proof that the terms are so related, if their values show it. -/
def compare (relation : String) (a b : Value) : Except String Expr := do
  if let ("=", .natural .., .natural ..) := (relation, a.form, b.form) then
    return .app (b.feed (a.feed (rule o ``Natural.equal))) eagerReflBoolTrue
  let (exact, outcome, inexact) ← match relation with
    | "=" => pure (``Exact.equal, eagerReflBoolTrue, ``Has.equal)
    | "!=" => pure (``Exact.different, eagerReflBoolFalse, ``Has.different)
    | "<" => pure (``Exact.lt, eagerReflBoolFalse, ``Has.lt)
    | "<=" => pure (``Exact.le, eagerReflBoolTrue, ``Has.le)
    | _ => throw s!"unknown relation {relation}"
  let (a, b) := (a.asExact o, b.asExact o)
  if let (.exact _, .exact _) := (a.form, b.form) then
    return mkApp2 (b.feed (a.feed (rule o exact))) eagerReflBoolTrue outcome
  let ((x, hasA), (y, hasB)) := (a.asBall o, b.asBall o)
  return mkApp7 (rule o inexact) x y a.term b.term hasA hasB eagerReflBoolTrue

end Value
end ResiMind.Enclose
