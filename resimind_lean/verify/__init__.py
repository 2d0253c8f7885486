"""Untrusted proofs, judged against locked statements."""
