"""Text, LaTeX, tables and documents, read into terms. Nothing here asks Lean."""
