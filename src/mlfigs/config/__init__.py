"""From the text of config.yaml to validated settings."""
