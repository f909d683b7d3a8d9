"""Figures of one kind in step, side by side, drawn by that kind's own steps and pictures."""
