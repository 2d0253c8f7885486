"""Proofs and counterexamples for claims with roots, integers, sums, logarithms and angles.

A `Scope` holds some facts and proves claims from them. It rewrites each call, from the inside out,
by the `rules` for its function, until only *generators* are left: calls such as `sqrt(2)`, `ln(x)`
and `cos(x/2)` that no rule applies to. Those become variables with their defining facts, and the
polynomial searches do the rest. Closed comparisons are settled by bounds instead.

Every step cites a theorem in `ResiMind/Laws`. None of this is trusted: if a step misquotes its law,
the kernel refuses the proof.
"""
