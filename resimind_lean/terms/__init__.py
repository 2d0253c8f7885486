"""Terms and claims, and how they are read and printed. Nothing here runs Lean."""
