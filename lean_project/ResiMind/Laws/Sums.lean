import ResiMind.Laws.Integers
/-!
# Laws of sums and products

A sum or product runs from `low` to `high` in steps of one, and is empty if `high < low`.
-/
namespace ResiMind
open Lean.Grind Reals
attribute [local instance] Ring.intCast
variable {α : Type} [Reals α]

namespace Lemma
theorem sumOf_succ (low : α) (f : α → α) (n : Nat) :
    sumOf low f (n + 1) = sumOf low f n + f (low + OfNat.ofNat n) := rfl
theorem productOf_succ (low : α) (f : α → α) (n : Nat) :
    productOf low f (n + 1) = productOf low f n * f (low + OfNat.ofNat n) := rfl
theorem exists_steps {low high : α} (hl : floor low = low) (hh : floor high = high)
    (h : low ≤ high) : ∃ n : Nat, high = low + OfNat.ofNat n := by
  obtain ⟨n, hn⟩ := exists_nat (Law.whole_sub _ _ hh hl) (OrderedAdd.sub_nonneg_iff.mpr h)
  exact ⟨n, by rw [← hn, Semiring.add_comm, AddCommGroup.sub_add_cancel]⟩
end Lemma

namespace Law
open Lemma
private theorem whole_succ (a : α) : whole (a + 1) = whole a + 1 := by
  rw [← whole_add_cast, Ring.intCast_one]
private theorem count {low high : α} {n : Nat} (h : high + 1 = low + OfNat.ofNat n) :
    (whole high + 1 - whole low).toNat = n := by
  rw [← whole_succ, h, ← cast_nat n, whole_add_cast]; omega
private theorem count_empty {low high : α} (h : high + 1 ≤ low) :
    (whole high + 1 - whole low).toNat = 0 := by
  have := le_whole (Std.le_trans (whole_le _) h)
  rw [whole_succ] at this
  omega
private theorem next (low : α) (n : Nat) : low + OfNat.ofNat n + 1 = low + OfNat.ofNat (n + 1) := by
  rw [Semiring.ofNat_succ n, Semiring.add_assoc]
private theorem induction {P : α → Prop} {low high : α} (hl : floor low = low)
    (hh : floor high = high) (h : low ≤ high) (first : P low)
    (step : ∀ k, floor k = k → low ≤ k → k + 1 ≤ high → P k → P (k + 1)) : P high := by
  have upto (n : Nat) : low + OfNat.ofNat n ≤ high → P (low + OfNat.ofNat n) := by
    induction n with
    | zero => exact fun _ => (Semiring.add_zero low).symm ▸ first
    | succ n ih =>
      have nonneg := OrderedRing.ofNat_nonneg (R := α) n
      have whole := whole_add _ _ hl (whole_num n)
      rw [← next]
      generalize (OfNat.ofNat n : α) = k at *
      exact fun le => step _ whole (by grind only) le (ih (by grind only))
  obtain ⟨n, rfl⟩ := exists_steps hl hh h
  exact upto n (Std.le_refl _)

/-- By `rfl` the right side is `0 + f (low + 0) + f (low + 1) + …`. -/
theorem sum_unrolled (low high : α) (f : α → α) (n : Nat) :
    high + 1 = low + (OfNat.ofNat n : α) → sum low high f = sumOf low f n :=
  fun h => congrArg _ (count h)
theorem product_unrolled (low high : α) (f : α → α) (n : Nat) :
    high + 1 = low + (OfNat.ofNat n : α) → product low high f = productOf low f n :=
  fun h => congrArg _ (count h)
theorem sum_empty (low high : α) (f : α → α) : high + 1 ≤ low → sum low high f = 0 :=
  fun h => congrArg (sumOf low f) (count_empty h)
theorem product_empty (low high : α) (f : α → α) : high + 1 ≤ low → product low high f = 1 :=
  fun h => congrArg (productOf low f) (count_empty h)
theorem sum_last (low high : α) (f : α → α) : floor low = low → floor high = high → low ≤ high →
    sum low high f = sum low (high - 1) f + f high := fun hl hh h => by
  obtain ⟨n, rfl⟩ := exists_steps hl hh h
  rw [sum_unrolled _ _ f _ (next low n), sum_unrolled _ _ f n AddCommGroup.sub_add_cancel,
    sumOf_succ]
theorem product_last (low high : α) (f : α → α) : floor low = low → floor high = high → low ≤ high →
    product low high f = product low (high - 1) f * f high := fun hl hh h => by
  obtain ⟨n, rfl⟩ := exists_steps hl hh h
  rw [product_unrolled _ _ f _ (next low n), product_unrolled _ _ f n AddCommGroup.sub_add_cancel,
    productOf_succ]
private theorem le_succ {a b : α} (h : a ≤ b) : a ≤ b + 1 := by grind
/-- The induction starts at the first term, since a closed form need not be defined before it. -/
theorem sum_induction (low high : α) (f g : α → α) :
    floor low = low → floor high = high → low ≤ high → g low = f low →
    (∀ k, floor k = k → low ≤ k → k + 1 ≤ high → g (k + 1) = g k + f (k + 1)) →
    sum low high f = g high := fun hl hh h first step => by
  refine induction (P := fun k => sum low k f = g k) hl hh h ?_ fun k hk above below ih => ?_
  · rw [sum_unrolled low low f 1 rfl, first]
    exact (AddCommMonoid.zero_add _).trans (congrArg f (Semiring.add_zero low))
  · rw [sum_last _ _ f hl (whole_add k 1 hk (whole_num 1)) (le_succ above),
      AddCommGroup.add_sub_cancel, ih, step k hk above below]
theorem sum_nonneg (low high : α) (f : α → α) : floor low = low → floor high = high → low ≤ high →
    (∀ k, floor k = k → low ≤ k → k ≤ high → 0 ≤ f k) → 0 ≤ sum low high f := fun hl hh h each => by
  have add {a b : α} (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a + b := by grind only
  refine induction (P := fun k => 0 ≤ sum low k f) hl hh h ?_ fun k hk above below ih => ?_
  · rw [sum_unrolled low low f 1 rfl]
    exact add (Std.le_refl _)
      (Std.le_trans (each low hl (Std.le_refl _) h)
        (Std.le_of_eq (congrArg f (Semiring.add_zero low).symm)))
  · have whole := whole_add k 1 hk (whole_num 1)
    rw [sum_last _ _ f hl whole (le_succ above), AddCommGroup.add_sub_cancel]
    exact add ih (each _ whole (le_succ above) below)
theorem product_induction (low high : α) (f g : α → α) :
    floor low = low → floor high = high → low ≤ high → g low = f low →
    (∀ k, floor k = k → low ≤ k → k + 1 ≤ high → g (k + 1) = g k * f (k + 1)) →
    product low high f = g high := fun hl hh h first step => by
  refine induction (P := fun k => product low k f = g k) hl hh h ?_ fun k hk above below ih => ?_
  · rw [product_unrolled low low f 1 rfl, first]
    exact (Semiring.one_mul _).trans (congrArg f (Semiring.add_zero low))
  · rw [product_last _ _ f hl (whole_add k 1 hk (whole_num 1)) (le_succ above),
      AddCommGroup.add_sub_cancel, ih, step k hk above below]
end Law

end ResiMind
