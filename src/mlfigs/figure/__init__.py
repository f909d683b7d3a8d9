"""A figure as data: marks in panels, the words around them, and operations on any panel."""
