"""Finding the outlines of a fitted classifier's regions, which are what `predict` says."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.data.dataset import Dataset
from mlfigs.models.emphasis import boosting_weights, margins, support_vectors
from mlfigs.models.fitted import Classifier
from mlfigs.models.guards import optional
from mlfigs.models.outlines import Cells, Nodes, Window, evenly
from mlfigs.models.scores import CONFIDENCE_LEVELS
from mlfigs.models.snapshots import Area, Outlines
from mlfigs.models.trees import TreeSum

_NODES, _MOST_EDGES = 256, 1024  # Across the window, for a picture up to 1,000 pixels wide
_MOST_ANCHORS = 2000
_BANDS = len(CONFIDENCE_LEVELS) + 1

Areas = tuple[int, list[Area]]  # The ground, and what lies on it


@dataclass(frozen=True)
class OutlineFinder:
    dataset: Dataset
    window: Window
    detail: int = 1  # A factor on the resolution
    has_emphasis: bool = True  # False unless the model was fitted to these very points

    def outlines(
        self, classifier: Classifier, members: Sequence[int] = (), has_bands: bool = False
    ) -> Iterator[Outlines]:
        """Yield the outlines at each count of an ensemble's members, or of the whole model.

        Only the last can have bands.
        """
        data, is_of_trees = self.dataset, optional(TreeSum.suits, classifier)
        counts = members or [optional(lambda: len(classifier.final.estimators_)) or 1]
        inputs = data.own_inputs
        stages = [classifier.first(count) for count in members[:-1]] + [classifier]
        is_upright = len(inputs) == 2 and not any(one.categories for one in data.features)
        has_bands = has_bands and classifier.has_probabilities and not data.is_line
        regions: Iterable[Areas] | None = None
        if is_of_trees and is_upright and not data.slice and not data.is_line:
            regions = optional(lambda: list(self._of_trees(TreeSum(classifier), counts, has_bands)))
        regions = regions or (self._sampled(one, has_bands and one is classifier) for one in stages)
        emphasised = counts if self.has_emphasis else []
        weights = optional(lambda: list(boosting_weights(classifier, data, emphasised)))
        for at, (stage, (ground, areas)) in enumerate(zip(stages, regions, strict=True)):
            emphasis = weights[at] if weights else None
            if not weights and self.has_emphasis:
                emphasis = optional(support_vectors, stage, data)
            yield Outlines(
                ground,
                areas,
                has_probabilities=stage.has_probabilities,
                margins=optional(margins, stage, data, self.window) or [],
                emphasis=emphasis,
                emphasis_is_weight=bool(weights),
                chances=self._chances(stage) if data.is_line else None,
            )

    def _of_trees(self, trees: TreeSum, counts: Sequence[int], has_bands: bool) -> Iterator[Areas]:
        ends = self.dataset.inputs_at(np.reshape(self.window, (2, 2)))
        found = trees.cells(self.window, ends, _MOST_EDGES * self.detail, counts)
        for (x, y, leads), count in zip(found, counts, strict=True):
            confidence = (
                trees.confidence(leads, count) if has_bands and count == counts[-1] else None
            )
            cells = Cells(_coded(trees.answers(leads), confidence), x, y)
            yield _areas(cells, None if confidence is None else cells)

    def _sampled(self, classifier: Classifier, has_bands: bool) -> Areas:
        """Bands are sampled apart, so that the regions are the same with or without them."""
        return _areas(
            self._nodes(classifier, False), self._nodes(classifier, True) if has_bands else None
        )

    def _nodes(self, classifier: Classifier, has_bands: bool) -> Nodes:
        def coder(places: Floats) -> Ints:
            inputs = self.dataset.inputs_at(places)
            answers = classifier.predict(inputs)
            if not has_bands:
                return _coded(answers, None)
            return _coded(
                answers, classifier.probabilities(inputs)[answers, np.arange(len(answers))]
            )

        places = self.dataset.places
        is_striped = classifier.is_striped
        anchors = None if is_striped else places[:: 1 + len(places) // _MOST_ANCHORS].T
        cells = (2 if is_striped else 1) * _NODES * self.detail
        return Nodes.sampled(coder, self.window, cells, anchors)

    def _chances(self, classifier: Classifier) -> Floats:
        inputs = self.dataset.inputs_at(evenly(self.window, 4 * _NODES))
        answers = classifier.predict(inputs)
        chances = 1.0 * (answers == np.arange(classifier.classes)[:, None])
        chances = classifier.probabilities(inputs) if classifier.has_probabilities else chances
        return np.where(answers < 0, np.nan, chances)


def _coded(answers: Ints, confidence: Floats | None) -> NDArray[Any]:
    """A class and a band in one number; negative where there is no answer."""
    codes = answers * _BANDS
    if confidence is not None:
        codes = codes + np.searchsorted(CONFIDENCE_LEVELS, confidence, side="right")
    return codes.astype(np.int8, copy=False)


def _areas(regions: Nodes | Cells, bands: Nodes | Cells | None) -> Areas:
    ground, last = int(regions.codes.min()) // _BANDS, int(regions.codes.max()) // _BANDS
    areas = []
    for band, grid in enumerate([regions, *([bands] * (_BANDS - 1) if bands else [])]):
        for label in range(max(ground, 0) if band else ground + 1, last + 1):
            outline = grid.outline(
                partial(_is_between, label * _BANDS + band, (label + 1) * _BANDS)
            )
            if len(outline.vertices):
                areas.append(Area(label, band, outline))
    return ground, areas


def _is_between(low: int, high: int, codes: NDArray[Any]) -> Mask:
    return (low <= codes) & (codes < high)
