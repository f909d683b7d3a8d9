"""Compare figures/ with a clean rebuild."""
