import ResiMind.Certificate.Dense
/-!
# The dense checker, unrolled

`Dense.check` makes the kernel walk a term four times, at about 15 µs a node each time. Checking one
lemma application a node is three times cheaper, and each lemma below carries all four results. The
three numbers pile up as unevaluated `Nat` expressions, which the kernel hands to GMP at the end.
Arguments that repeat come first, because the kernel caches partial applications.

`scale` is a common denominator, which lets rational coefficients take this path too.
-/
namespace ResiMind

/-- `x * scale` is a polynomial in the atoms, for which `Dense.check` would find these numbers. -/
def Trace (atoms : Nat → Rat) (b : Bounds) (scale : Nat) (x : Rat) (size weighted value : Nat) :
    Prop :=
  0 < scale ∧ ∃ t : Term, t.inRing atoms = x * scale ∧ t.size (fun _ => 1) = size ∧
    t.size b.weigh = weighted ∧
    Modular.Congruent (Dense.modulus b) value (t.inRing fun i => (Dense.point b i : Int))

namespace Trace
variable (atoms : Nat → Rat) (b : Bounds)

theorem num (n : Nat) : Trace atoms b (nat_lit 1) (OfNat.ofNat n) n n n :=
  ⟨by decide, .num n, (Rat.mul_one _).symm, rfl, rfl, .refl n⟩

theorem varPow (i : Nat) (x : Rat) (hx : atoms i = x) (k : Nat) :
    Trace atoms b (nat_lit 1) (x ^ (OfNat.ofNat k : Nat)) (nat_lit 1) (Nat.pow (b.weigh i) k)
      (Nat.pow (Dense.point b i) k) :=
  ⟨by decide, .pow (.var i) k, hx ▸ (Rat.mul_one _).symm, Nat.one_pow k, rfl,
    (Int.natCast_pow (Dense.point b i) k ▸ .refl _ :
      Modular.Congruent _ _ ((Dense.point b i : Int) ^ k))⟩

theorem var (i : Nat) (x : Rat) (hx : atoms i = x) :
    Trace atoms b (nat_lit 1) x (nat_lit 1) (b.weigh i) (Dense.point b i) :=
  ⟨by decide, .var i, hx ▸ (Rat.mul_one _).symm, rfl, rfl, .refl _⟩

theorem reduce (d : Nat) (x : Rat) (s w v : Nat) (hx : Trace atoms b d x s w v) :
    Trace atoms b d x s w (Nat.mod v (Dense.modulus b)) :=
  have ⟨positive, t, value, size, weighted, congruent⟩ := hx
  ⟨positive, t, value, size, weighted, congruent.reduce⟩

theorem neg (d : Nat) (x : Rat) (s w v : Nat) (hx : Trace atoms b d x s w v) :
    Trace atoms b d (-x) s w (Nat.sub (Dense.modulus b) (Nat.mod v (Dense.modulus b))) :=
  have ⟨positive, t, value, size, weighted, congruent⟩ := hx
  ⟨positive, .neg t, (congrArg Neg.neg value).trans (by grind), size, weighted, congruent.neg⟩

theorem add (d : Nat) (y : Rat) (s' w' v' : Nat) (hy : Trace atoms b d y s' w' v')
    (x : Rat) (s w v : Nat) (hx : Trace atoms b d x s w v) :
    Trace atoms b d (x + y) (Nat.add s s') (Nat.add w w') (Nat.add v v') := by
  obtain ⟨positive, t, left, rfl, rfl, congruent⟩ := hx
  obtain ⟨_, t', right, rfl, rfl, congruent'⟩ := hy
  exact ⟨positive, .add t t', (congr (congrArg HAdd.hAdd left) right).trans (by grind), rfl, rfl,
    congruent.add congruent'⟩

theorem sub (d : Nat) (y : Rat) (s' w' v' : Nat) (hy : Trace atoms b d y s' w' v')
    (x : Rat) (s w v : Nat) (hx : Trace atoms b d x s w v) :
    Trace atoms b d (x - y) (Nat.add s s') (Nat.add w w')
      (Nat.add v (Nat.sub (Dense.modulus b) (Nat.mod v' (Dense.modulus b)))) :=
  Rat.sub_eq_add_neg x y ▸ add atoms b d _ _ _ _ (neg atoms b d y s' w' v' hy) x s w v hx

theorem mul (d d' e : Nat) (he : Nat.mul d d' = e)
    (y : Rat) (s' w' v' : Nat) (hy : Trace atoms b d' y s' w' v')
    (x : Rat) (s w v : Nat) (hx : Trace atoms b d x s w v) :
    Trace atoms b e (x * y) (Nat.mul s s') (Nat.mul w w') (Nat.mul v v') := by
  obtain ⟨positive, t, left, rfl, rfl, congruent⟩ := hx
  obtain ⟨positive', t', right, rfl, rfl, congruent'⟩ := hy
  subst he
  exact ⟨Nat.mul_pos positive positive', .mul t t',
    (congr (congrArg HMul.hMul left) right).trans (by simp only [Nat.mul_eq]; grind), rfl, rfl,
    congruent.mul congruent'⟩

theorem pow (d k e : Nat) (he : Nat.pow d k = e) (x : Rat) (s w v : Nat)
    (hx : Trace atoms b d x s w v) : Trace atoms b e (x ^ (OfNat.ofNat k : Nat)) (Nat.pow s k)
      (Nat.pow w k) (Modular.pow (Dense.modulus b) v k) := by
  obtain ⟨positive, t, value, rfl, rfl, congruent⟩ := hx
  subst he
  refine ⟨Nat.pow_pos positive, .pow t k, (congrArg (· ^ k) value).trans ?_, rfl, rfl, congruent.pow k⟩
  rw [Nat.pow_eq, Rat.natCast_pow]
  exact Lean.Grind.CommSemiring.mul_pow ..

theorem div (d n e : Nat) (he : Nat.mul d n = e) (hn : Nat.ble (nat_lit 1) n = true)
    (x : Rat) (s w v : Nat) (hx : Trace atoms b d x s w v) :
    Trace atoms b e (x / OfNat.ofNat n) s w v := by
  obtain ⟨positive, t, value, rest⟩ := hx
  subst he
  have hn : 1 ≤ n := Nat.le_of_ble_eq_true hn
  have : (n : Rat) ≠ 0 := by simp; omega
  refine ⟨Nat.mul_pos positive hn, t, value.trans ?_, rest⟩
  change _ = x / (n : Rat) * ((d * n : Nat) : Rat)
  rw [Rat.natCast_mul, Rat.mul_comm d, ← Rat.mul_assoc, Rat.div_mul_cancel this]

theorem rescale (d n e : Nat) (he : Nat.mul d n = e) (hn : Nat.ble (nat_lit 1) n = true)
    (x : Rat) (s w v : Nat) (hx : Trace atoms b d x s w v) :
    Trace atoms b e x (Nat.mul s n) (Nat.mul w n) (Nat.mul v n) := by
  have divided := div atoms b d n e he hn _ _ _ _
    (mul atoms b d 1 d (Nat.mul_one d) _ _ _ _ (num atoms b n) x s w v hx)
  have : (n : Rat) ≠ 0 := by have : 1 ≤ n := Nat.le_of_ble_eq_true hn; simp; omega
  rwa [show x * OfNat.ofNat n / OfNat.ofNat n = x from Rat.mul_div_cancel this] at divided

noncomputable def accept (s w v : Nat) : Bool :=
  (b.admit s w).rec false (Nat.beq (Nat.mod v (Dense.modulus b)) (nat_lit 0))

theorem finish (d : Nat) (x y : Rat) (s w v : Nat) (difference : Trace atoms b d (x - y) s w v)
    (h : accept b s w v = true) : x = y := by
  obtain ⟨positive, t, value, rfl, rfl, congruent⟩ := difference
  change Bool.rec false _ (b.cover t) = true at h
  cases covered : b.cover t <;> simp only [covered, Bool.false_eq_true, Nat.beq_eq] at h
  have zero := value.symm.trans (Dense.vanishes atoms covered congruent h)
  have := (Rat.mul_eq_zero.mp zero).resolve_right (by simp; omega)
  grind

end Trace
end ResiMind
