"""Indexing modules, ranking premises, and what is learned from a library."""
