"""Terms and claims, their values, and their printers."""
