import ResiMind.Certificate.Ball.Casts
/-!
# Evaluating rational expressions

There is a lemma for each operation. Its conclusion has the value as unevaluated `Nat` arithmetic,
which the kernel runs once, at the end. Natural numbers have lemmas of their own, which have half
the arguments and cost half as much.
-/
namespace ResiMind.Ball
open Lean.Grind
variable {α : Type} [Reals α]

structure Natural (a : α) (p : Nat) : Prop where
  eq : a = p

/-- `a` is `(p - n) / d`. A division by zero makes `d` zero, and then this says nothing. -/
structure Exact (a : α) (p n d : Nat) : Prop where
  eq : d ≠ 0 → a * d = p - n

namespace Natural

/-- Lean's elaborator gives `0` another instance than the other numerals. -/
theorem zero : Natural (0 : α) #0 := ⟨Semiring.natCast_zero.symm⟩
theorem num (n : Nat) : Natural (OfNat.ofNat n : α) n := ⟨Semiring.ofNat_eq_natCast n⟩

variable (a : α) (p : Nat) (ha : Natural a p)
include ha

theorem pow (k : Nat) : Natural (a ^ k) (p ^ₙ k) := ⟨by rw [ha.eq]; push_casts⟩
theorem exact : Exact a p #0 #1 := ⟨fun _ => by rw [ha.eq]; push_casts; grind⟩

variable (b : α) (q : Nat) (hb : Natural b q)
include hb

theorem add : Natural (a + b) (p +ₙ q) := ⟨by rw [ha.eq, hb.eq]; push_casts⟩
theorem mul : Natural (a * b) (p *ₙ q) := ⟨by rw [ha.eq, hb.eq]; push_casts⟩
theorem sub : Exact (a - b) p q #1 := ⟨fun _ => by rw [ha.eq, hb.eq]; push_casts; grind⟩

theorem div : Exact (a / b) p #0 q := ⟨fun h => by
  have := Lemma.ne_of_pos (cast_pos (α := α) h)
  rw [ha.eq, hb.eq]; push_casts; grind⟩

theorem equal (h : Nat.beq p q = true) : a = b := by rw [ha.eq, hb.eq, Nat.eq_of_beq_eq_true h]

end Natural

namespace Exact
variable (a : α) (p n d : Nat) (ha : Exact a p n d)
include ha

theorem neg : Exact (-a) n p d := ⟨fun h => by have := ha.eq h; grind⟩

theorem abs : Exact (Reals.abs a) (gap p n) #0 d := ⟨fun h => by
  rw [cast_gap, ← ha.eq h, Law.abs_mul, Law.abs_of_nonneg _ (cast_nonneg d)]; push_casts; grind⟩

theorem pow (k : Nat) : Exact (a ^ k) (gap p n ^ₙ k *ₙ (#1 -ₙ flips p n k))
    (gap p n ^ₙ k *ₙ flips p n k) (d ^ₙ k) := ⟨fun h => by
  rw [← cast_pow]; push_casts
  cases k with
  | zero => simp only [Semiring.pow_zero, Semiring.mul_one]
  | succ k => rw [← CommSemiring.mul_pow, ha.eq fun zero => h (by subst zero; rfl)]⟩

/-- Puts other numbers for the same value: those in lowest terms. -/
theorem reduce (q m e : Nat) (defined : Nat.ble #1 d = true)
    (same : Nat.beq (p *ₙ e +ₙ m *ₙ d) (q *ₙ d +ₙ n *ₙ e) = true) : Exact a q m e := ⟨fun _ => by
  have defined := Nat.ne_of_gt (Nat.le_of_ble_eq_true defined)
  have same := congrArg (Nat.cast (R := α)) (Nat.eq_of_beq_eq_true same)
  have := Lemma.ne_of_pos (cast_pos (α := α) defined)
  have := ha.eq defined
  push_casts at same; grind⟩

theorem add_alike (b : α) (q m : Nat) (hb : Exact b q m d) : Exact (a + b) (p +ₙ q) (n +ₙ m) d :=
  ⟨fun h => by have := ha.eq h; have := hb.eq h; push_casts; grind⟩

theorem sub_alike (b : α) (q m : Nat) (hb : Exact b q m d) : Exact (a - b) (p +ₙ m) (n +ₙ q) d :=
  Ring.sub_eq_add_neg a b ▸ ha.add_alike a p n d _ _ _ hb.neg

variable (b : α) (q m e : Nat) (hb : Exact b q m e)
include hb

private theorem both (h : d *ₙ e ≠ 0) : a * d = p - n ∧ b * e = q - m :=
  (Nat.mul_ne_zero_iff.mp h).imp ha.eq hb.eq

theorem add : Exact (a + b) (p *ₙ e +ₙ q *ₙ d) (n *ₙ e +ₙ m *ₙ d) (d *ₙ e) :=
  ⟨fun h => by have := both a p n d ha b q m e hb h; clear h; push_casts; grind⟩

theorem sub : Exact (a - b) (p *ₙ e +ₙ m *ₙ d) (n *ₙ e +ₙ q *ₙ d) (d *ₙ e) :=
  Ring.sub_eq_add_neg a b ▸ ha.add a p n d _ _ _ _ hb.neg

theorem mul : Exact (a * b) (p *ₙ q +ₙ n *ₙ m) (p *ₙ m +ₙ n *ₙ q) (d *ₙ e) :=
  ⟨fun h => by have := both a p n d ha b q m e hb h; clear h; push_casts; grind⟩

theorem div (defined : Nat.ble #1 e = true) : Exact (a / b) (p *ₙ e) (n *ₙ e) (d *ₙ (q -ₙ m)) :=
  ⟨fun h => by
    have ⟨left, right⟩ := Nat.mul_ne_zero_iff.mp h
    have nonzero := Lemma.ne_of_pos (cast_pos (α := α) right)
    have divisor := hb.eq (Nat.ne_of_gt (Nat.le_of_ble_eq_true defined))
    have := ha.eq left
    push_casts at nonzero ⊢
    rw [cast_sub (Nat.le_of_lt (Nat.lt_of_sub_ne_zero right)), ← divisor] at nonzero ⊢
    clear h left right divisor defined; grind⟩

theorem div_negative (defined : Nat.ble #1 e = true) :
    Exact (a / b) (n *ₙ e) (p *ₙ e) (d *ₙ (m -ₙ q)) := by
  have : a / b = -a / -b := by grind
  exact this ▸ ha.neg.div _ _ _ _ _ _ _ _ hb.neg defined

private theorem cross (defined : Nat.ble #1 (d *ₙ e) = true) : (0 : α) < (d *ₙ e : Nat) ∧
    (b - a) * (d *ₙ e : Nat) = (q *ₙ d +ₙ n *ₙ e : Nat) - (m *ₙ d +ₙ p *ₙ e : Nat) := by
  have defined := Nat.ne_of_gt (Nat.le_of_ble_eq_true defined)
  have := both a p n d ha b q m e hb defined
  exact ⟨cast_pos defined, by clear defined; push_casts; grind⟩

theorem le (defined : Nat.ble #1 (d *ₙ e) = true)
    (h : Nat.ble (m *ₙ d +ₙ p *ₙ e) (q *ₙ d +ₙ n *ₙ e) = true) : a ≤ b := by
  have ⟨positive, difference⟩ := cross a p n d ha b q m e hb defined
  have := cast_le (α := α) (Nat.le_of_ble_eq_true h)
  have : 0 ≤ (b - a) * (d *ₙ e : Nat) := by rw [difference]; clear difference; grind
  exact le_of_mul positive (by clear difference; grind)

theorem lt (defined : Nat.ble #1 (d *ₙ e) = true)
    (h : Nat.ble (q *ₙ d +ₙ n *ₙ e) (m *ₙ d +ₙ p *ₙ e) = false) : a < b := by
  have ⟨positive, difference⟩ := cross a p n d ha b q m e hb defined
  have := cast_lt (α := α) (Nat.lt_of_not_le (Nat.not_le_of_not_ble_eq_true (h ▸ nofun :
    ¬Nat.ble (q *ₙ d +ₙ n *ₙ e) (m *ₙ d +ₙ p *ₙ e) = true)))
  have : 0 < (b - a) * (d *ₙ e : Nat) := by rw [difference]; clear difference; grind
  exact lt_of_mul positive (by clear difference; grind)

theorem equal (defined : Nat.ble #1 (d *ₙ e) = true)
    (h : Nat.beq (m *ₙ d +ₙ p *ₙ e) (q *ₙ d +ₙ n *ₙ e) = true) : a = b := by
  have ⟨positive, difference⟩ := cross a p n d ha b q m e hb defined
  rw [Nat.eq_of_beq_eq_true h, AddCommGroup.sub_self] at difference
  exact (AddCommGroup.sub_eq_zero_iff.mp
    ((Field.of_mul_eq_zero difference).resolve_right (Lemma.ne_of_pos positive))).symm

theorem different (defined : Nat.ble #1 (d *ₙ e) = true)
    (h : Nat.beq (m *ₙ d +ₙ p *ₙ e) (q *ₙ d +ₙ n *ₙ e) = false) : a ≠ b := fun same => by
  have ⟨_, difference⟩ := cross a p n d ha b q m e hb defined
  rw [same, AddCommGroup.sub_self, Semiring.zero_mul, eq_comm, AddCommGroup.sub_eq_zero_iff]
    at difference
  rcases Nat.lt_or_gt_of_ne (Nat.ne_of_beq_eq_false h) with h | h <;>
    exact Preorder.lt_irrefl _ (difference ▸ cast_lt (α := α) h)

end Exact
end ResiMind.Ball
