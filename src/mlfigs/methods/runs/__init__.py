"""All that a method gets for yielding a run: its sweeps, jobs, pictures, comparisons and prose."""
