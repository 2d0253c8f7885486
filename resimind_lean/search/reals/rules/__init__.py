"""One rewriting step for each function.

A rule gets operands that are already tidy. It returns an equation for the call, whose right side is
rewritten in turn, or None if the call is a generator. Raising `UnprovedError` means the same.
"""
