"""The theorem library: a log of what happened, and an index of what is known."""
