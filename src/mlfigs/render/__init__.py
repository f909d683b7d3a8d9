"""Laying a figure out, and drawing it at one step."""
