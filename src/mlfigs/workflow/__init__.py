"""From settings to the jobs that Snakemake runs, and the folder that caches them."""
