"""A comparison's one step of its own."""

from mlfigs.kinds.classification.steps import survey_landscape

__all__ = ["survey_landscape"]
