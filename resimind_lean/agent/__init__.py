"""The loop: proposers propose, a verifier judges, and a domain says what is left."""
