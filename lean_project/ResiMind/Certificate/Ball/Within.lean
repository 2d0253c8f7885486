import ResiMind.Certificate.Ball.Casts
/-! # Bounds on an absolute value, in the form that linear arithmetic takes -/
namespace ResiMind.Ball
open Lean.Grind OrderedRing
variable {α : Type} [Reals α] {a b c r s : α}

abbrev Within (a r : α) : Prop := -r ≤ a ∧ a ≤ r

namespace Within

theorem abs (a : α) : Within a (Reals.abs a) := by unfold Reals.abs; grind

theorem gap (p n : Nat) : Within (p - n : α) (gap p n : Nat) := cast_gap (α := α) p n ▸ abs _

theorem mul (ha : Within a r) (hb : Within b s) : Within (a * b) (r * s) := by
  have := @mul_nonneg α _ _ _ _ _ _ (r - a) (s - b) (by grind) (by grind)
  have := @mul_nonneg α _ _ _ _ _ _ (r - a) (s + b) (by grind) (by grind)
  have := @mul_nonneg α _ _ _ _ _ _ (r + a) (s - b) (by grind) (by grind)
  have := @mul_nonneg α _ _ _ _ _ _ (r + a) (s + b) (by grind) (by grind)
  grind

theorem scale (h : Within a r) (nonneg : 0 ≤ c) : Within (a * c) (r * c) := h.mul (by grind)

theorem cancel (positive : 0 < c) (h : Within (a * c) (r * c)) : Within a r :=
  ⟨le_of_mul positive (Ring.neg_mul r c ▸ h.1), le_of_mul positive h.2⟩

theorem square (h : Within a r) : a ^ 2 ≤ r ^ 2 := by
  rw [Semiring.pow_two, Semiring.pow_two]; exact (h.mul h).2

theorem of_square (h : a ^ 2 ≤ r ^ 2) (nonneg : 0 ≤ r) : Within a r := by
  have := @mul_pos α _ _ _ _ _ (a - r) (a + r)
  have := @mul_pos α _ _ _ _ _ (-a - r) (r - a)
  grind

/-- The error of a product. -/
theorem product {m n u v : α} (ha : Within (a - m) r) (hb : Within (b - n) s) (hm : Within m u)
    (hn : Within n v) : Within (a * b - m * n) (u * s + v * r + r * s) := by
  have := ha.mul hb; have := hm.mul hb; have := hn.mul ha
  grind

theorem power {m u : α} (h : Within (a - m) r) (hm : Within m u) :
    ∀ k : Nat, Within (m ^ k) (u ^ k) ∧ Within (a ^ k - m ^ k) ((u + r) ^ k - u ^ k)
  | 0 => by simp only [Semiring.pow_zero]; grind
  | k + 1 => by
    have ⟨size, error⟩ := power h hm k
    have := product error h size hm
    simp only [Semiring.pow_succ]
    refine ⟨size.mul hm, ?_⟩
    generalize a ^ k = x, m ^ k = y, u ^ k = z, (u + r) ^ k = w at *
    grind

theorem inverse {m : α} (h : Within (a - m) r) (apart : r < m) :
    Within ((m - r) * (m + r) / a - m) r := by
  have positive : 0 < a := by grind
  have := @mul_nonneg α _ _ _ _ _ _ (m - r) (m + r - a) (by grind) (by grind)
  have := @mul_nonneg α _ _ _ _ _ _ (m + r) (a - (m - r)) (by grind) (by grind)
  have nonzero := Lemma.ne_of_pos positive
  refine cancel positive ?_
  rw [show ((m - r) * (m + r) / a - m) * a = (m - r) * (m + r) - m * a by grind]
  grind

end Within
end ResiMind.Ball
