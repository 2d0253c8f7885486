import ResiMind.Laws.Complex
import ResiMind.Laws.Factorials
import ResiMind.Laws.Logic
import ResiMind.Laws.Slopes
/-!
# The laws that proofs cite

Every theorem of `ResiMind.Law` follows from the table in `Reals/Table.lean`. Proofs apply them
without the elaborator, as `@Law.name α inst arg₁ … argₙ`, so a law's name, the order of its
arguments and the shape of its statement are fixed. `ResiMind.Lemma` holds what only their own
proofs need.
-/
