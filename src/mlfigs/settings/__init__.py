"""The sections and kinds of value that figures' settings are made of."""
