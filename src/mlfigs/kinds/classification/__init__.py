"""A classifier on a dataset, step by step."""
