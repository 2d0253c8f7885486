import ResiMind.Certificate.Ball.Exp
import ResiMind.Laws.Angles
/-!
# The sine and cosine of a ball

The centre is divided by `3 ^ k`, and the angle then tripled `k` times. Unlike doubling, that needs
no cosine, and in terms of `(1 + sin) / 2` it needs no sign. A step multiplies an error by 9 at
most, so the loop carries one natural number. The radius is added at the end.
-/
namespace ResiMind.Ball
open Lean.Grind OrderedRing
variable {α : Type} [Reals α] {x : Ball} {a : α}

private theorem bounded (a : α) : Within (Reals.sin a) 1 ∧ Within (Reals.cos a) 1 := by
  have := Law.pythagoras a
  have := @sq_nonneg α _ _ _ _ _ _ (Reals.sin a)
  have := @sq_nonneg α _ _ _ _ _ _ (Reals.cos a)
  exact ⟨.of_square (by grind) zero_le_one, .of_square (by grind) zero_le_one⟩

private theorem sin_within {t : α} (h : Within a t) : Within (Reals.sin a) t := by
  have nonneg (a : α) (low : 0 ≤ a) : Within (Reals.sin a) a := by
    by_cases high : a ≤ 1
    · have second := mul_le_mul_of_nonneg_right high low
      have third := mul_le_mul_of_nonneg_right second low
      have fourth := mul_le_mul_of_nonneg_right third low
      have cube := mul_nonneg (mul_nonneg low low) low
      have := mul_nonneg cube low
      have := Within.of_square (Reals.sin_near a (by grind)) (by grind)
      grind
    · have := (bounded a).1; grind
  have positive := nonneg a
  have negative := nonneg (-a)
  rw [Law.sin_neg] at negative
  clear nonneg; grind

private theorem sin_near_sin {b t : α} (h : Within (a - b) t) :
    Within (Reals.sin a - Reals.sin b) t := by
  obtain ⟨u, v, rfl, rfl⟩ : ∃ u v, a = u + v ∧ b = u + -v := ⟨(a + b) / 2, (a - b) / 2, by grind⟩
  have := (bounded u).2.mul (sin_within (a := v) (t := t / 2) (by grind))
  rw [Law.sin_add, Law.sin_add, Law.sin_neg, Law.cos_neg]; grind

private theorem sin_triple (a : α) : Reals.sin (a * 3) = 3 * Reals.sin a - 4 * Reals.sin a ^ 3 := by
  have := Law.pythagoras a
  rw [show a * 3 = a + a + a by grind, Law.sin_add, Law.sin_add, Law.cos_add]; grind

/-- `(1 + sin ((p - n) / d)) / 2` for a small argument. -/
noncomputable def sinNear (p n d : Nat) : Ball :=
  let square := gap p n ^ₙ #2
  let first := #48 *ₙ d ^ₙ #3
  let third := #8 *ₙ d *ₙ square
  provided (Nat.ble (gap p n) d)
    ⟨first *ₙ (d +ₙ p) +ₙ third *ₙ n, first *ₙ n +ₙ third *ₙ p, #3 *ₙ square ^ₙ #2, #96 *ₙ d ^ₙ #4⟩

theorem Has.sinNear (p n d : Nat) : Has (sinNear p n d) ((1 + Reals.sin ((p - n) / d : α)) / 2) :=
  .provided fun inside => ⟨fun defined => by
    have defined : d ≠ 0 := fun zero => defined (by subst zero; rfl)
    have value := Field.div_mul_cancel (x := (p - n : α)) (Lemma.ne_of_pos (cast_pos defined))
    generalize ((p - n) / d : α) = h at value
    have ⟨square, error⟩ := small defined (Nat.le_of_ble_eq_true inside) value (Reals.sin_near h)
    push_casts
    refine Eq.mp (congrArg (Within · _) ?_) error
    clear error; grind⟩

noncomputable def triples (s start k : Nat) : Nat :=
  k.rec start fun _ t => (s -ₙ t) *ₙ gap (#4 *ₙ t) s ^ₙ #2 /ₙ s ^ₙ #2

private theorem triple_step {s t u v e : α} (positive : 0 < s) (unit : Within v 1) (low : 0 ≤ t)
    (high : t ≤ s) (near : Within (v * s - (2 * t - s)) e)
    (rounded : u * s ^ 2 ≤ (s - t) * (4 * t - s) ^ 2 ∧
      (s - t) * (4 * t - s) ^ 2 ≤ (u + 1) * s ^ 2) :
    u ≤ s ∧ Within ((3 * v - 4 * v ^ 3) * s - (2 * u - s)) (9 * e + 2) := by
  have area := Lemma.pow_pos positive 2
  have slope : Within (3 * s ^ 2 - 4 * ((v * s) ^ 2 + v * s * (2 * t - s) + (2 * t - s) ^ 2))
      (9 * s ^ 2) := by
    clear near rounded
    have exact := unit.scale (Preorder.le_of_lt positive)
    have guess : Within (2 * t - s) s := by grind
    have := exact.square; have := guess.square; have := (exact.mul guess).2
    have := @sq_nonneg α _ _ _ _ _ _ (v * s)
    have := @sq_nonneg α _ _ _ _ _ _ (2 * t - s)
    have := @sq_nonneg α _ _ _ _ _ _ (v * s + (2 * t - s))
    grind
  have := mul_nonneg low (@sq_nonneg α _ _ _ _ _ _ (4 * t - 3 * s))
  have := near.mul slope
  exact ⟨le_of_mul area (by grind), .cancel area (by grind)⟩

private theorem triples_near {s start : Nat} {h e : α} (defined : s ≠ 0) (high : (start : α) ≤ s)
    (first : Within (Reals.sin h * s - (2 * start - s)) (e - 1)) :
    ∀ k, (triples s start k : α) ≤ s ∧
      Within (Reals.sin (h * 3 ^ k) * s - (2 * triples s start k - s)) (e * 9 ^ k - 1)
  | 0 => by simp only [Semiring.pow_zero, Semiring.mul_one]; exact ⟨high, first⟩
  | k + 1 => by
    have ⟨high, near⟩ := triples_near defined high first k
    have next : triples s start (k + 1) =
      (s - triples s start k) * gap (4 * triples s start k) s ^ 2 / s ^ 2 := rfl
    rw [next, Semiring.pow_succ (3 : α), Semiring.pow_succ (9 : α), ← Semiring.mul_assoc h,
      sin_triple]
    clear next first
    generalize triples s start k = t at high near ⊢
    have rounded := cast_div (α := α) ((s - t) * gap (4 * t) s ^ 2)
      (Nat.ne_of_gt (Nat.pow_pos (n := 2) (Nat.pos_of_ne_zero defined)))
    generalize (s - t) * gap (4 * t) s ^ 2 / s ^ 2 = u at rounded ⊢
    push_casts at rounded
    rw [cast_sub (le_of_natCast_le_natCast _ _ high), cast_gap, Law.abs_square] at rounded
    push_casts at rounded
    have := triple_step (cast_pos defined) (bounded _).1 (cast_nonneg t) high near rounded
    clear rounded near
    generalize Reals.sin (h * 3 ^ k) = v, (9 : α) ^ k = growth at this ⊢
    grind

/-- Works in units of `1 / s`, and loses about `9 ^ k` of them. -/
noncomputable def sin (x : Ball) (k s : Nat) : Ball :=
  let start := sinNear x.pos x.neg (x.den *ₙ #3 ^ₙ k)
  provided (Nat.ble #1 (x.den *ₙ start.den))
    ⟨#2 *ₙ triples s (start.lower s) k, s,
      (#2 *ₙ (start.upper s -ₙ start.lower s) +ₙ #1) *ₙ #9 ^ₙ k +ₙ (x.rad *ₙ s /ₙ x.den +ₙ #1), s⟩

theorem Has.sin (h : Has x a) (k s : Nat) : Has (x.sin k s) (Reals.sin a) :=
  .provided fun both => ⟨fun scale => by
    have ⟨defined, small⟩ := Nat.mul_ne_zero_iff.mp (Nat.ne_of_gt (Nat.le_of_ble_eq_true both))
    have start := Has.sinNear (α := α) x.pos x.neg (x.den *ₙ #3 ^ₙ k)
    have centre := undivided defined (x.pos - x.neg : α) 3 k nofun
    have radius := Field.div_mul_cancel (x := (x.rad : α)) (Lemma.ne_of_pos (cast_pos defined))
    have rounded := le_quotient defined (Std.le_of_eq radius) s
    replace scale : s ≠ 0 := scale
    rw [cast_literal] at centre
    clear both; dsimp only
    generalize Ball.sinNear x.pos x.neg (x.den *ₙ #3 ^ₙ k) = y at small start ⊢
    generalize ((x.pos - x.neg) / (x.den *ₙ 3 ^ₙ k : Nat) : α) = t at centre start
    have moved := (sin_near_sin (a := a) (b := t * 3 ^ k) (t := x.rad / x.den)
      (.cancel (cast_pos defined) (by
        rw [radius, sub_mul, centre]; exact h.near defined))).scale (cast_nonneg s)
    clear centre radius
    generalize (x.rad / x.den : α) = r, x.rad *ₙ s /ₙ x.den +ₙ #1 = extra at rounded moved ⊢
    have unit := (bounded t).1
    have low := start.lower_le small (by grind) s
    have high := start.le_upper small s
    have := unit.scale (cast_nonneg s)
    have := sub_le_cast (α := α) (y.upper s) (y.lower s)
    have near := (triples_near (h := t) (start := y.lower s)
      (e := 2 * (y.upper s - y.lower s : Nat) + 1) scale (by grind) (by grind) k).2
    push_casts
    generalize (3 : α) ^ k = u, (9 : α) ^ k = v at near moved ⊢
    grind⟩

noncomputable def cos (x : Ball) (k s : Nat) : Ball :=
  let square := (sin ⟨x.pos, x.neg, x.rad, x.den *ₙ #2⟩ k s).pow #2
  ⟨square.den +ₙ #2 *ₙ square.neg, #2 *ₙ square.pos, #2 *ₙ square.rad, square.den⟩

theorem Has.cos (h : Has x a) (k s : Nat) : Has (x.cos k s) (Reals.cos a) := by
  have half : Has ⟨x.pos, x.neg, x.rad, x.den *ₙ #2⟩ (a / 2) := ⟨fun defined => by
    have := h.near (Nat.mul_ne_zero_iff.mp defined).1
    push_casts; grind⟩
  have double : Reals.cos a = 1 - 2 * Reals.sin (a / 2) ^ 2 := by
    have := Law.cos_add (a / 2) (a / 2)
    rw [show a / 2 + a / 2 = a by grind] at this
    have := Law.pythagoras (a / 2)
    grind
  have square := (half.sin k s).pow #2
  rw [double, Ball.cos]; clear double half
  generalize (Ball.sin _ k s).pow #2 = y at square ⊢
  exact ⟨fun defined => by have := square.near defined; push_casts; grind⟩

end ResiMind.Ball
