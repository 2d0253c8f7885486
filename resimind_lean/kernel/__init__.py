"""The one door to truth: it asks Lean's kernel, and alone makes theorems and verdicts."""
