"""Untrusted proofs, and whole Lake projects."""
