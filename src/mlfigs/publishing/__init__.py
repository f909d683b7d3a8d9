"""From finished jobs to the files in figures/."""
