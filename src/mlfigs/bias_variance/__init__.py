"""From settings to resampled fits and the decomposition of their error."""
