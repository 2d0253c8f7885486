"""Untrusted searches. They return certificates and points, never a status."""
