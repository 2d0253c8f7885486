"""Adapters that put other kinds of problem on the agent loop."""
