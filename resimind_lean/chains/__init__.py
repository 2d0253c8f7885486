"""Files to chains, and chains to verdicts."""
