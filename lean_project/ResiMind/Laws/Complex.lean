import ResiMind.Laws.Integers
/-!
# Laws of complex powers

They let a power with a numeral for its exponent be built up by squaring.
-/
namespace ResiMind
open Reals
variable {α : Type} [Reals α]

namespace Lemma
theorem complex_pow_zero (z : Complex α) : Complex.pow z 0 = Complex.of 1 := by
  rw [Complex.pow, whole_ofNat 0]; rfl
theorem complex_pow_succ (z : Complex α) (n : Nat) :
    Complex.pow z (OfNat.ofNat (n + 1)) = Complex.mul (Complex.pow z (OfNat.ofNat n)) z := by
  rw [Complex.pow, Complex.pow, whole_ofNat, whole_ofNat]; rfl
theorem complex_pow_add (z : Complex α) (m n : Nat) : Complex.pow z (OfNat.ofNat (m + n)) =
    Complex.mul (Complex.pow z (OfNat.ofNat m)) (Complex.pow z (OfNat.ofNat n)) := by
  have one : ∀ u : Complex α, u = u.mul (.of 1) := fun ⟨a, b⟩ => by
    simp only [Complex.mul, re, im, Complex.mk.injEq]; constructor <;> grind
  have assoc (u v : Complex α) : (u.mul v).mul z = u.mul (v.mul z) := by
    clear one; simp only [Complex.mul, re, im, Complex.mk.injEq]; constructor <;> grind
  induction n with
  | zero => rw [complex_pow_zero]; exact one _
  | succ n ih => rw [← Nat.add_assoc, complex_pow_succ, complex_pow_succ, ih, assoc]
end Lemma

namespace Law
open Lemma
theorem re_pow_zero (z : Complex α) : re (Complex.pow z 0) = 1 := congrArg re (complex_pow_zero z)
theorem im_pow_zero (z : Complex α) : im (Complex.pow z 0) = 0 := congrArg im (complex_pow_zero z)
theorem re_pow_one (z : Complex α) : re (Complex.pow z 1) = re z := by
  rw [complex_pow_succ z 0, complex_pow_zero]; simp only [re, im]; grind
theorem im_pow_one (z : Complex α) : im (Complex.pow z 1) = im z := by
  rw [complex_pow_succ z 0, complex_pow_zero]; simp only [re, im]; grind
theorem re_pow_add (z : Complex α) (m n k : Nat) : Nat.beq (Nat.add m n) k = true →
    re (Complex.pow z (OfNat.ofNat k)) =
      re (Complex.mul (Complex.pow z (OfNat.ofNat m)) (Complex.pow z (OfNat.ofNat n))) :=
  fun h => Nat.eq_of_beq_eq_true h ▸ congrArg re (complex_pow_add z m n)
theorem im_pow_add (z : Complex α) (m n k : Nat) : Nat.beq (Nat.add m n) k = true →
    im (Complex.pow z (OfNat.ofNat k)) =
      im (Complex.mul (Complex.pow z (OfNat.ofNat m)) (Complex.pow z (OfNat.ofNat n))) :=
  fun h => Nat.eq_of_beq_eq_true h ▸ congrArg im (complex_pow_add z m n)
end Law

end ResiMind
