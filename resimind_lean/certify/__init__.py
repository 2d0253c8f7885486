"""Searches for certificates and counterexamples. Untrusted: only the kernel accepts."""
