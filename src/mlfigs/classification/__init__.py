"""From settings to a dataset and the trajectory of its training."""
