"""A run: a model on its data over some steps, with its numbers and its files."""
