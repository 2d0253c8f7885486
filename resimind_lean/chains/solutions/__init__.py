"""Whole answers: each formula is judged in the role that the text round it allows."""
