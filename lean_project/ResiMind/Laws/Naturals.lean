/-!
# Functions on `Nat` that the kernel runs quickly

Powers modulo a number, and products of consecutive numbers. They use raw recursors and the
operations that the kernel hands to GMP, and they halve their work so that its stack stays shallow.
-/
namespace ResiMind.Naturals
noncomputable section

/-- `next n`, with `n` evaluated first. The kernel would otherwise pass it on as a growing term. -/
def strictly (n : Nat) (next : Nat → Nat) : Nat :=
  Nat.rec (next (nat_lit 0)) (fun before _ => next (Nat.succ before)) n

theorem strictly_eq (n : Nat) (next : Nat → Nat) : strictly n next = next n := by cases n <;> rfl

/-- `2 ^ 2 ^ depth`. -/
def width (depth : Nat) : Nat := Nat.pow (nat_lit 2) (Nat.pow (nat_lit 2) depth)

/-- `carry ^ width depth * a ^ n` modulo `m`: square and multiply, for `2 ^ depth` bits of `n`. -/
def powBits (a m depth : Nat) : (carry n : Nat) → Nat :=
  Nat.rec (fun carry n => Nat.mod (Nat.mul (Nat.mul carry carry) (Nat.pow a n)) m)
    (fun depth half carry n => strictly (half carry (Nat.div n (width depth))) fun carry =>
      half carry (Nat.mod n (width depth))) depth

/-- The least depth whose width is above `n`. Only speed depends on it. -/
def depth (n : Nat) : Nat :=
  Nat.rec (motive := fun _ => Nat → Nat) (fun depth => depth)
    (fun _ search depth => (Nat.ble (width depth) n).rec depth (search (Nat.succ depth)))
    (nat_lit 24) (nat_lit 0)

/-- `a ^ n` modulo `m`. -/
def powMod (a n m : Nat) : Nat := strictly (depth n) fun depth => powBits a m depth (nat_lit 1) n

theorem powBits_eq (a m depth carry n : Nat) :
    powBits a m depth carry n = carry ^ width depth * a ^ n % m := by
  induction depth generalizing carry n with
  | zero => exact congrArg (· * a ^ n % m) (Nat.pow_two carry).symm
  | succ depth ih =>
    have square : width (depth + 1) = width depth * width depth := by
      change 2 ^ 2 ^ (depth + 1) = 2 ^ 2 ^ depth * 2 ^ 2 ^ depth
      rw [Nat.pow_succ, Nat.pow_mul, Nat.pow_two]
    change strictly (powBits a m depth carry (n / width depth))
      (fun carry => powBits a m depth carry (n % width depth)) = _
    rw [strictly_eq, ih, ih, Nat.mul_mod, ← Nat.pow_mod, ← Nat.mul_mod, Nat.mul_pow, ← Nat.pow_mul,
      ← Nat.pow_mul, Nat.mul_assoc, ← Nat.pow_add, Nat.div_add_mod', square]

theorem powMod_eq (a n m : Nat) : powMod a n m = a ^ n % m := by
  rw [powMod, strictly_eq, powBits_eq]
  exact congrArg (· % m) ((congrArg (· * a ^ n) (Nat.one_pow _)).trans (Nat.one_mul _))

/-- `(low + 1) * … * (low + n)`. -/
def rising (low n : Nat) : Nat := Nat.rec 1 (fun i total => total * (low + (i + 1))) n

theorem rising_succ (low n : Nat) : rising low (n + 1) = rising low n * (low + (n + 1)) := rfl

theorem rising_add (low m : Nat) : ∀ n, rising low (m + n) = rising low m * rising (low + m) n
  | 0 => (Nat.mul_one _).symm
  | n + 1 => by
    rw [← Nat.add_assoc, rising_succ, rising_succ, rising_add low m n, Nat.mul_assoc,
      Nat.add_assoc low, Nat.add_assoc m]

theorem rising_pos (low : Nat) : ∀ n, 0 < rising low n
  | 0 => Nat.one_pos
  | n + 1 => Nat.mul_pos (rising_pos low n) (Nat.succ_pos _)

/-- `rising`, by halves while the fuel lasts. -/
def halves (fuel : Nat) : (low n : Nat) → Nat :=
  Nat.rec rising (fun _ half low n => (Nat.ble n (nat_lit 16)).rec
    (Nat.mul (half low (Nat.div n (nat_lit 2)))
      (half (Nat.add low (Nat.div n (nat_lit 2))) (Nat.sub n (Nat.div n (nat_lit 2)))))
    (Nat.rec (nat_lit 1) (fun i total => Nat.mul total (Nat.add low (Nat.succ i))) n)) fuel

theorem halves_eq (fuel low n : Nat) : halves fuel low n = rising low n := by
  induction fuel generalizing low n with
  | zero => rfl
  | succ fuel ih =>
    change Bool.rec (motive := fun _ => Nat)
      (halves fuel low (n / 2) * halves fuel (low + n / 2) (n - n / 2)) (rising low n)
      (Nat.ble n 16) = _
    rw [ih, ih, ← rising_add, Nat.add_sub_cancel' (Nat.div_le_self n 2)]
    cases Nat.ble n 16 <;> rfl

def factorial (n : Nat) : Nat := halves (nat_lit 64) (nat_lit 0) n

/-- The binomial coefficient of `m + k` and `k`, in time that goes with `k`. -/
def shuffles (m k : Nat) : Nat := Nat.div (halves (nat_lit 64) m k) (factorial k)

def binom (n k : Nat) : Nat :=
  (Nat.ble k n).rec (nat_lit 0)
    ((Nat.ble k (Nat.sub n k)).rec (shuffles k (Nat.sub n k)) (shuffles (Nat.sub n k) k))

end
end ResiMind.Naturals
