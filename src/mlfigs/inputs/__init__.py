"""From users' files to text, tables and numbers."""
