import Lean.Util.CollectFVars
import ResiMind.Certificate.Joints
/-! # Proofs that a template keeps its value when equals fill its holes. Untrusted. -/
namespace ResiMind.Replace
open Lean

/-- A hole of this sort, and a proof that its two fillings are equal. -/
structure Change where
  (hole sort before after proof : Expr)

/-- Makes the template a function of its holes, and applies it to one at a time. -/
private def chain (template sort : Expr) (changes : Array Change) : Expr := Id.run do
  let results := changes.foldr (init := #[sort]) fun c results =>
    results.push (mkApp2 (mkConst ``Arrow) c.sort results.back!)
  let mut f :=
    changes.foldr (.lam `hole ·.sort · .default) (template.abstract (changes.map (·.hole)))
  let mut g := f
  let mut same := mkApp2 (mkConst ``Eq.refl [1]) results.back! f
  for c in changes, result in results.pop.reverse do
    same := mkApp8 (mkConst ``Arrow.congr) c.sort result f g same c.before c.after c.proof
    f := .app f c.before
    g := .app g c.after
  return same

/-- The kernel's time for a chain is quadratic in its length. -/
private def longest : Nat := 16

private abbrev Changes := Std.HashMap FVarId Change

private def Changes.within (changes : Changes) (template : Expr) : Array Change :=
  (collectFVars {} template).fvarIds.filterMap (changes[·]?)

/-- Makes one hole of each part that has many. Also counts the holes that are left. -/
private def gather (type : Expr) (e : Expr) : StateM Changes (Expr × Nat) := do
  if !e.hasFVar then return (e, 0)
  match e with
  | .fvar id => return (e, if (← get).contains id then 1 else 0)
  | .lam name domain body info =>
    let (body, count) ← gather type body
    return (.lam name domain body info, count)
  | .app f a =>
    let ((f, left), (a, right)) := (← gather type f, ← gather type a)
    let part := Expr.app f a
    if left + right < longest || part.hasLooseBVars then return (part, left + right)
    let isNumber := [``HAdd.hAdd, ``HSub.hSub, ``HMul.hMul, ``HDiv.hDiv].any (part.isAppOfArity · 6)
    unless isNumber || [``And, ``Or].any (part.isAppOfArity · 2) do return (part, left + right)
    let sort := if isNumber then type else mkSort 0
    modifyGet fun changes =>
      let inside := changes.within part
      let filled (side : Change → Expr) := part.replaceFVars (inside.map (·.hole)) (inside.map side)
      let id : FVarId := ⟨.num `gathered changes.size⟩
      let change := ⟨.fvar id, sort, filled (·.before), filled (·.after), chain part sort inside⟩
      ((.fvar id, 1), changes.insert id change)
  | _ => return (e, 0)

/-- A proof of `template[holes := before] = template[holes := after]`. Numbers have this `type`. -/
def prove (type template sort : Expr) (changes : Array Change) : Expr :=
  if changes.size ≤ longest then chain template sort changes else
  let ((template, _), changes) :=
    Id.run <| (gather type template).run (.ofArray (changes.map fun c => (c.hole.fvarId!, c)))
  chain template sort (changes.within template)

end ResiMind.Replace
