/-! # Reading a numeral. Trusted, since statements have numerals. -/
namespace ResiMind.Decode

/-- By halves, because `String.toNat?` takes quadratic time. -/
private def value (bytes : ByteArray) (start count : Nat) : Nat :=
  if count ≤ 18 then count.fold (init := 0) fun i _ n => 10 * n + (bytes[start + i]!.toNat - 48)
  else
    let low := count / 2
    value bytes start (count - low) * 10 ^ low + value bytes (start + count - low) low

def natural (digits : String) : Except String Nat :=
  if digits.isEmpty || !digits.all Char.isDigit then throw s!"not a number: {digits}"
  else pure (value digits.toUTF8 0 digits.utf8ByteSize)

end ResiMind.Decode
