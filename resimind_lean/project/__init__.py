"""Lake projects: their layout, their settings and their audit."""
