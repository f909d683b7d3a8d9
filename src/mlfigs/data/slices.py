"""Choosing the plane on which to draw more than two features."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.data.dataset import Dataset, Slice
from mlfigs.errors import InputError
from mlfigs.inputs.table import position


def sliced(dataset: Dataset, names: Sequence[str] | None) -> Dataset:
    """Give a dataset its plane: two features that are named or vary, or principal components."""
    if dataset.points.shape[1] <= 2:
        return dataset
    chosen = _positions(dataset, names) if names else dataset.varying
    return replace(
        dataset, slice=_of_features(dataset, chosen) if len(chosen) == 2 else _principal(dataset)
    )


def _positions(dataset: Dataset, names: Sequence[str]) -> list[int]:
    known = [feature.name.removesuffix(" (cm)") for feature in dataset.features]
    try:
        return [position("the data", known, name.removesuffix(" (cm)")) for name in names]
    except InputError as error:
        raise InputError(error.message, "plane") from None


def _of_features(dataset: Dataset, chosen: list[int]) -> Slice:
    typical = [
        np.bincount(values.astype(int)).argmax() if feature.categories else np.median(values)
        for feature, values in zip(dataset.features, dataset.points.T, strict=True)
    ]
    return Slice(chosen, np.array(typical, float), np.empty((0, 2)), dataset.points[:, chosen])


def _principal(dataset: Dataset) -> Slice:
    """The principal plane of the standardised inputs, since features seldom share a unit."""
    inputs = dataset.inputs(dataset.points)
    mean, spread = inputs.mean(axis=1), inputs.std(axis=1)
    standard = (inputs - mean[:, None]) / np.where(spread > 0, spread, 1)[:, None]
    directions, share = principal_plane(standard.T)
    places = np.round(standard.T @ directions.T, 9)
    return Slice([], mean, directions.T * spread[:, None], places, share)


def principal_plane(offsets: Floats) -> tuple[Floats, float]:
    """The two directions that hold most of the rows' squared length, and that share."""
    variances, vectors = np.linalg.eigh(offsets.T @ offsets)
    directions = np.round(vectors.T[::-1][:2], 10)  # The last digits differ between CPUs.
    # An eigenvector's sign is arbitrary; this one puts the first row at the upper left.
    directions *= np.where((directions @ offsets[0]) * [-1, 1] < 0, -1, 1)[:, None]
    total = variances.sum()
    return directions, float(variances[-2:].sum() / total) if total else 1.0
