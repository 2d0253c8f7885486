"""Scoring a group of completions, as a training loop would. The completions are scripted."""

from resimind_lean.frontends.rewards import proof_reward

statement = "theorem t (a b : Nat) (h : a < b) : a + 1 ≤ b := by sorry"
completions = [
    "Linear arithmetic settles it.\n```lean\nomega\n```",
    [{"role": "assistant", "content": "exact h"}],
    "sorry",
    "theorem t (a b : Nat) (h : a < b) : True := trivial",
]
# With TRL: GRPOTrainer(..., reward_funcs=proof_reward), on a data set with a `statement` column.
print(proof_reward(completions, statement=[statement] * len(completions)))
