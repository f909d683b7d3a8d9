"""The processes that run jobs, and the limits that they are held to."""
