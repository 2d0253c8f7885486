/-!
# Arithmetic terms

The syntax that every checker works on. Checkers are written for the kernel: raw recursors and
`Nat` primitives by name, because compiled pattern matching costs several extra reductions a node.
-/
namespace ResiMind

inductive Term where
  | num (n : Nat)
  | var (index : Nat)
  | neg (a : Term)
  | add (a b : Term)
  | sub (a b : Term)
  | mul (a b : Term)
  | div (a b : Term)
  | pow (a : Term) (k : Nat)
  deriving Inhabited, BEq, Hashable

namespace Term

/-- `Term.rec` as a program, so that the planner can run a checker's own definitions. -/
@[specialize] def recCompiled.{u} {motive : Term → Sort u}
    (onNum : ∀ n, motive (num n)) (onVar : ∀ i, motive (var i))
    (onNeg : ∀ a, motive a → motive (neg a))
    (onAdd : ∀ a b, motive a → motive b → motive (add a b))
    (onSub : ∀ a b, motive a → motive b → motive (sub a b))
    (onMul : ∀ a b, motive a → motive b → motive (mul a b))
    (onDiv : ∀ a b, motive a → motive b → motive (div a b))
    (onPow : ∀ a k, motive a → motive (pow a k)) (t : Term) : motive t :=
  let rec @[specialize] go : ∀ t, motive t
    | num n => onNum n
    | var i => onVar i
    | neg a => onNeg a (go a)
    | add a b => onAdd a b (go a) (go b)
    | sub a b => onSub a b (go a) (go b)
    | mul a b => onMul a b (go a) (go b)
    | div a b => onDiv a b (go a) (go b)
    | pow a k => onPow a k (go a)
  go t

@[csimp] theorem rec_eq_recCompiled : @Term.rec = @recCompiled := by
  funext motive _ _ _ _ _ _ _ _ t
  induction t <;> simp_all [recCompiled, recCompiled.go]

/-- The operations are separate arguments so that, at `Rat`, this unfolds to the very instances that
a person's statement has. It is an `abbrev` so that the kernel unfolds it before `Rat.add` and the
like. Without either, comparing the two costs 30 times more. -/
abbrev denote {α : Type} [∀ n, OfNat α n] [Neg α] [Add α] [Sub α] [Mul α] [Div α]
    [HPow α Nat α] (x : Nat → α) (t : Term) : α :=
  Term.rec (fun n => OfNat.ofNat n) x (fun _ a => -a) (fun _ _ a b => a + b) (fun _ _ a b => a - b)
    (fun _ _ a b => a * b) (fun _ _ a b => a / b) (fun _ k a => a ^ k) t

set_option allowUnsafeReducibility true in
attribute [semireducible] denote

section
variable {α : Type} [∀ n, OfNat α n] [Neg α] [Add α] [Sub α] [Mul α] [Div α] [HPow α Nat α]
variable (x : Nat → α) (a b : Term) (n : Nat)

@[simp] theorem denote_num : denote x (num n) = OfNat.ofNat n := rfl
@[simp] theorem denote_var : denote x (var n) = x n := rfl
@[simp] theorem denote_neg : denote x (neg a) = -denote x a := rfl
@[simp] theorem denote_add : denote x (add a b) = denote x a + denote x b := rfl
@[simp] theorem denote_sub : denote x (sub a b) = denote x a - denote x b := rfl
@[simp] theorem denote_mul : denote x (mul a b) = denote x a * denote x b := rfl
@[simp] theorem denote_div : denote x (div a b) = denote x a / denote x b := rfl
@[simp] theorem denote_pow : denote x (pow a n) = denote x a ^ n := rfl
end

/-- The value in a commutative ring. A ring has no division, so a quotient counts as zero here;
`Fraction` removes quotients before it hands a term to a ring checker. -/
noncomputable abbrev inRing {α : Type} [Lean.Grind.CommRing α] (x : Nat → α) (t : Term) : α :=
  letI : Div α := ⟨fun _ _ => 0⟩
  denote x t

@[simp] theorem inRing_div {α : Type} [Lean.Grind.CommRing α] (a b : α) :
    @HDiv.hDiv α α α (@instHDiv α ⟨fun _ _ => 0⟩) a b = 0 := rfl

/-- Zero at every point of every commutative ring: what both identity checkers establish. -/
def Vanishes (t : Term) : Prop := ∀ (α : Type) [Lean.Grind.CommRing α] (x : Nat → α), t.inRing x = 0

theorem Vanishes.equal {α : Type} [Lean.Grind.CommRing α] (x : Nat → α) (lhs rhs : Term)
    (h : (sub lhs rhs).Vanishes) : lhs.inRing x = rhs.inRing x :=
  Lean.Grind.AddCommGroup.sub_eq_zero_iff.mp (h α x)

/-- Syntactic equality. -/
def same (t : Term) : Term → Bool :=
  Term.rec (fun m => fun | num n => Nat.beq m n | _ => false)
    (fun i => fun | var j => Nat.beq i j | _ => false)
    (fun _ a => fun | neg c => a c | _ => false)
    (fun _ _ a b => fun | add c d => b d && a c | _ => false)
    (fun _ _ a b => fun | sub c d => b d && a c | _ => false)
    (fun _ _ a b => fun | mul c d => b d && a c | _ => false)
    (fun _ _ a b => fun | div c d => b d && a c | _ => false)
    (fun _ j a => fun | pow c k => Nat.beq j k && a c | _ => false) t

theorem eq_of_same {a b : Term} (h : same a b = true) : a = b := by
  induction a generalizing b with
  | num | var => cases b <;> first | cases h; done | exact congrArg _ (Nat.eq_of_beq_eq_true h)
  | neg _ ih => cases b <;> first | cases h; done | exact congrArg _ (ih h)
  | pow _ _ ih =>
    cases b <;> try (cases h; done)
    have h := (Bool.and_eq_true ..).mp h
    rw [ih h.2, Nat.eq_of_beq_eq_true h.1]
  | add _ _ left right | sub _ _ left right | mul _ _ left right | div _ _ left right =>
    cases b <;> try (cases h; done)
    have h := (Bool.and_eq_true ..).mp h
    rw [left h.2, right h.1]

def isPolynomial (t : Term) : Bool :=
  Term.rec (fun _ => true) (fun _ => true) (fun _ a => a) (fun _ _ a b => b && a)
    (fun _ _ a b => b && a) (fun _ _ a b => b && a) (fun _ _ _ _ => false) (fun _ _ a => a) t

theorem denote_eq_inRing {α : Type} [Lean.Grind.CommRing α] [Div α] (x : Nat → α) {t : Term}
    (h : t.isPolynomial = true) : denote x t = inRing x t := by
  induction t <;> simp_all [isPolynomial, inRing]

end Term
end ResiMind
