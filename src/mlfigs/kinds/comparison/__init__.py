"""Classification figures in step, side by side."""
