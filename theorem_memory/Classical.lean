import ResiMind.Tactic

/-! The source of the starter library. `make memory` turns it into the log and the export. -/

theorem add_sq (a b : Rat) : (a + b) ^ 2 = a ^ 2 + 2 * a * b + b ^ 2 := by resimind
theorem sub_sq (a b : Rat) : (a - b) ^ 2 = a ^ 2 - 2 * a * b + b ^ 2 := by resimind
theorem sq_sub_sq (a b : Rat) : a ^ 2 - b ^ 2 = (a - b) * (a + b) := by resimind
theorem add_cube (a b : Rat) : (a + b) ^ 3 = a ^ 3 + 3 * a ^ 2 * b + 3 * a * b ^ 2 + b ^ 3 := by resimind
theorem cube_add_cube (a b : Rat) : a ^ 3 + b ^ 3 = (a + b) * (a ^ 2 - a * b + b ^ 2) := by resimind
theorem cube_sub_cube (a b : Rat) : a ^ 3 - b ^ 3 = (a - b) * (a ^ 2 + a * b + b ^ 2) := by resimind

theorem three_cubes (a b c : Rat) :
    a ^ 3 + b ^ 3 + c ^ 3 - 3 * a * b * c
      = (a + b + c) * (a ^ 2 + b ^ 2 + c ^ 2 - a * b - b * c - c * a) := by resimind

theorem sophie_germain (a b : Rat) :
    a ^ 4 + 4 * b ^ 4 = (a ^ 2 + 2 * b ^ 2 - 2 * a * b) * (a ^ 2 + 2 * b ^ 2 + 2 * a * b) := by
  resimind

theorem brahmagupta_fibonacci (a b c d : Rat) :
    (a ^ 2 + b ^ 2) * (c ^ 2 + d ^ 2) = (a * c + b * d) ^ 2 + (a * d - b * c) ^ 2 := by resimind

theorem euler_four_square (a b c d p q r s : Rat) :
    (a ^ 2 + b ^ 2 + c ^ 2 + d ^ 2) * (p ^ 2 + q ^ 2 + r ^ 2 + s ^ 2)
      = (a * p - b * q - c * r - d * s) ^ 2 + (a * q + b * p + c * s - d * r) ^ 2
        + (a * r - b * s + c * p + d * q) ^ 2 + (a * s + b * r - c * q + d * p) ^ 2 := by resimind

theorem heron (a b c : Rat) :
    (a + b + c) * (b + c - a) * (a - b + c) * (a + b - c)
      = 2 * (a ^ 2 * b ^ 2 + b ^ 2 * c ^ 2 + c ^ 2 * a ^ 2) - (a ^ 4 + b ^ 4 + c ^ 4) := by resimind

theorem complete_square (a b c x : Rat) (h : a ≠ 0) :
    a * x ^ 2 + b * x + c = a * (x + b / (2 * a)) ^ 2 + (c - b ^ 2 / (4 * a)) := by resimind

theorem div_self (x : Rat) (h : x ≠ 0) : x / x = 1 := by resimind

theorem div_add_div (a b c d : Rat) (hb : b ≠ 0) (hd : d ≠ 0) :
    a / b + c / d = (a * d + b * c) / (b * d) := by resimind

theorem telescoping (n : Rat) (h : n ≠ 0) (h' : n + 1 ≠ 0) :
    1 / (n * (n + 1)) = 1 / n - 1 / (n + 1) := by resimind

theorem parallelogram (a b : Rat) : (a + b) ^ 2 + (a - b) ^ 2 = 2 * (a ^ 2 + b ^ 2) := by
  rw [add_sq, sub_sq]
  resimind

theorem cubes_of_zero_sum (a b c : Rat) (h : a + b + c = 0) :
    a ^ 3 + b ^ 3 + c ^ 3 = 3 * a * b * c := by
  have := three_cubes a b c
  grind

theorem sq_nonneg (a : Rat) : 0 ≤ a ^ 2 := Lean.Grind.OrderedRing.sq_nonneg

theorem two_mul_le_sq_add_sq (a b : Rat) : 2 * a * b ≤ a ^ 2 + b ^ 2 := by
  have := sq_nonneg (a - b)
  rw [sub_sq] at this
  grind

theorem am_gm (a b : Rat) : 4 * a * b ≤ (a + b) ^ 2 := by
  have := two_mul_le_sq_add_sq a b
  rw [add_sq]
  grind

theorem products_le_squares (a b c : Rat) : a * b + b * c + c * a ≤ a ^ 2 + b ^ 2 + c ^ 2 := by
  have := two_mul_le_sq_add_sq a b
  have := two_mul_le_sq_add_sq b c
  have := two_mul_le_sq_add_sq c a
  grind

theorem cauchy_schwarz (a b c d : Rat) :
    (a * c + b * d) ^ 2 ≤ (a ^ 2 + b ^ 2) * (c ^ 2 + d ^ 2) := by
  have := sq_nonneg (a * d - b * c)
  rw [brahmagupta_fibonacci]
  grind
