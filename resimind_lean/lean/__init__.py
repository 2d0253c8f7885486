"""The only place that runs Lean: finding it, building the worker, and talking to workers."""
