import ResiMind.Certificate.Modular
/-!
# Counterexamples to equations

Two numbers differ if they differ modulo anything. These lemmas follow a closed term modulo one
number, in the manner of `Trace`, which is far cheaper for the kernel than `Rat` arithmetic.
-/
namespace ResiMind

/-- `x * scale` is an integer congruent to `value`. -/
def Residue (modulus scale : Nat) (x : Rat) (value : Nat) : Prop :=
  ∃ n : Int, x * scale = n ∧ Modular.Congruent modulus value n

namespace Residue
variable (m : Nat)

theorem num (n : Nat) : Residue m (nat_lit 1) (OfNat.ofNat n) n := ⟨n, Rat.mul_one _, .refl n⟩

theorem reduce (d : Nat) (x : Rat) (v : Nat) (hx : Residue m d x v) : Residue m d x (Nat.mod v m) :=
  have ⟨n, exact, congruent⟩ := hx
  ⟨n, exact, congruent.reduce⟩

theorem neg (d : Nat) (x : Rat) (v : Nat) (hx : Residue m d x v) :
    Residue m d (-x) (Nat.sub m (Nat.mod v m)) :=
  have ⟨n, exact, congruent⟩ := hx
  ⟨-n, by rw [Rat.neg_mul, exact, Rat.intCast_neg], congruent.neg⟩

theorem add (d : Nat) (y : Rat) (v' : Nat) (hy : Residue m d y v') (x : Rat) (v : Nat)
    (hx : Residue m d x v) : Residue m d (x + y) (Nat.add v v') :=
  have ⟨n, left, congruent⟩ := hx
  have ⟨n', right, congruent'⟩ := hy
  ⟨n + n', by rw [Rat.add_mul, left, right, Rat.intCast_add], congruent.add congruent'⟩

theorem sub (d : Nat) (y : Rat) (v' : Nat) (hy : Residue m d y v') (x : Rat) (v : Nat)
    (hx : Residue m d x v) : Residue m d (x - y) (Nat.add v (Nat.sub m (Nat.mod v' m))) :=
  Rat.sub_eq_add_neg x y ▸ add m d _ _ (neg m d y v' hy) x v hx

theorem mul (d d' e : Nat) (he : Nat.mul d d' = e) (y : Rat) (v' : Nat) (hy : Residue m d' y v')
    (x : Rat) (v : Nat) (hx : Residue m d x v) : Residue m e (x * y) (Nat.mul v v') :=
  have ⟨n, left, congruent⟩ := hx
  have ⟨n', right, congruent'⟩ := hy
  ⟨n * n', by rw [Rat.intCast_mul, ← left, ← right, ← he, Nat.mul_eq, Rat.natCast_mul]; grind,
    congruent.mul congruent'⟩

theorem pow (d k e : Nat) (he : Nat.pow d k = e) (x : Rat) (v : Nat) (hx : Residue m d x v) :
    Residue m e (x ^ (OfNat.ofNat k : Nat)) (Modular.pow m v k) := by
  obtain ⟨n, exact, congruent⟩ := hx
  refine ⟨n ^ k, ?_, congruent.pow k⟩
  rw [Rat.intCast_pow, ← exact, ← he, Nat.pow_eq, Rat.natCast_pow]
  exact (Lean.Grind.CommSemiring.mul_pow ..).symm

theorem div (d n e : Nat) (he : Nat.mul d n = e) (hn : Nat.ble (nat_lit 1) n = true) (x : Rat)
    (v : Nat) (hx : Residue m d x v) : Residue m e (x / OfNat.ofNat n) v := by
  obtain ⟨value, exact, congruent⟩ := hx
  have : (n : Rat) ≠ 0 := by have : 1 ≤ n := Nat.le_of_ble_eq_true hn; simp; omega
  refine ⟨value, ?_, congruent⟩
  change x / (n : Rat) * _ = _
  rw [← he, Nat.mul_eq, Rat.natCast_mul, Rat.mul_comm d, ← Rat.mul_assoc, Rat.div_mul_cancel this,
    exact]

theorem rescale (d n e : Nat) (he : Nat.mul d n = e) (_ : Nat.ble (nat_lit 1) n = true) (x : Rat)
    (v : Nat) (hx : Residue m d x v) : Residue m e x (Nat.mul v n) :=
  have ⟨value, exact, congruent⟩ := hx
  ⟨value * n, by rw [← he, Nat.mul_eq, Rat.natCast_mul, ← Rat.mul_assoc, exact, Rat.intCast_mul]; rfl,
    congruent.mul (.refl n)⟩

noncomputable def accept (v : Nat) : Bool :=
  (Nat.ble (nat_lit 1) m).rec false (Nat.ble (nat_lit 1) (Nat.mod v m))

theorem finish (d : Nat) (x y : Rat) (v : Nat) (difference : Residue m d (x - y) v)
    (h : accept m v = true) : ¬x = y := by
  obtain ⟨n, exact, congruent⟩ := difference
  cases positive : Nat.ble 1 m <;> simp only [accept, positive, Bool.false_eq_true, Nat.ble_eq] at h
  rintro rfl
  obtain rfl : n = 0 := by simpa [Rat.sub_self] using exact.symm
  exact Nat.ne_of_gt h ((congruent.dvd_iff (Nat.le_of_ble_eq_true positive)).mp (Int.dvd_zero _))

end Residue
end ResiMind
