"""Datasets: generated, or taken from a table."""
