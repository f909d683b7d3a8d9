"""mlfigs from Python: the config's pictures, of the caller's own data and models."""
