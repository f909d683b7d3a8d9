"""A comparison's pictures are those of classification, with several runs."""

from mlfigs.kinds.classification.pictures import animate, draw_stills

__all__ = ["animate", "draw_stills"]
