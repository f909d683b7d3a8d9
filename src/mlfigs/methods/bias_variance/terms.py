"""The terms of the error at each test point, their means, and the standard errors of those."""

from typing import Any

import numpy as np
from numpy.random import RandomState

from mlfigs.arrays import Floats, reported
from mlfigs.methods.bias_variance.naming import summed_terms
from mlfigs.methods.bias_variance.records import TestSet

_RESAMPLES = 400
_BLOCK = 1024
_MOST_PAIRED = 500


def squared_terms(
    weights: Floats, predictions: Floats, truth: Floats, targets: Floats
) -> dict[str, Floats]:
    """The terms of the squared error, each (weightings, points), for weights on the repeats."""
    bias, variance = _moments(weights, predictions - truth)
    if not len(targets):
        return {"error": bias**2 + variance, "bias2": bias**2, "variance": variance}
    offset, noise = _moments(weights, targets - truth)
    # The mean over all pairs of target and prediction, without forming the pairs.
    error = (bias - offset) ** 2 + variance + noise
    return {"error": error, "bias2": bias**2, "variance": variance, "noise": noise}


def zero_one_terms(weights: Floats, predictions: Floats, truth: Floats) -> dict[str, Floats]:
    """Domingos's terms: variance adds errors where the vote is right, and else removes some."""
    shape = (len(weights), len(truth))
    most, winner = np.zeros(shape), np.zeros(shape)
    for label in np.unique(predictions):
        votes = weights @ (predictions == label)
        winner[votes > most] = label  # A tie goes to the first class.
        most = np.maximum(most, votes)
    repeats = len(predictions)
    error, variance = weights @ (predictions != truth) / repeats, 1 - most / repeats
    bias = (winner != truth).astype(np.float64)
    net_variance = np.where(bias, error - 1, variance)
    return {"error": error, "bias": bias, "variance": variance, "net_variance": net_variance}


def decompose(
    predictions: Floats, test: TestSet
) -> tuple[dict[str, Any], dict[str, Floats], Floats]:
    """One model's entry in metrics.json, its terms at each test point, and its error by weighting.

    Standard errors come from resampling the repeats; the first weighting is the plain one.
    """
    repeats, points = predictions.shape
    resampled = RandomState(0).multinomial(repeats, np.full(repeats, 1 / repeats), _RESAMPLES)
    weights = np.vstack([np.ones(repeats), resampled])
    means: dict[str, Floats] = {}
    at_points: dict[str, Floats] = {}
    for start in range(0, points, _BLOCK):
        block = slice(start, start + _BLOCK)
        found = (weights, predictions[:, block], test.truth[block])
        terms = (
            zero_one_terms(*found)
            if test.classes
            else squared_terms(*found, test.targets[:, block])
        )
        for name, values in terms.items():
            means[name] = means.get(name, 0) + values.sum(axis=1) / points
            at_points.setdefault(name, np.empty(points))[block] = values[0]

    residual = means["error"][0] - sum(means[name][0] for name in summed_terms(means))
    # What is left at the level of rounding differs between CPUs, and means nothing.
    negligible = (
        1e-12 * means["error"][0] + 1e-24 * test.truth.var() + 1e-29 * np.mean(test.truth**2)
    )

    def cleaned(value: float) -> float:
        return reported(value) if abs(value) > negligible else 0.0

    entry: dict[str, Any] = {name: cleaned(values[0]) for name, values in means.items()}
    entry |= {"noise": entry.get("noise"), "residual": cleaned(residual)}
    errors = {name: cleaned(values[1:].std(ddof=1)) for name, values in means.items()}
    if "bias2" in errors:
        errors["bias2"] = cleaned(_bias2_error(predictions, test.truth))
    return (
        entry | {"standard_error": errors | {"noise": errors.get("noise")}},
        at_points,
        means["error"],
    )


def paired_difference(errors: Floats, others: Floats) -> dict[str, float]:
    """The gap between two models' errors, in which what the training sets do to both cancels."""
    gaps, negligible = errors - others, 1e-12 * max(errors[0], others[0])
    found = {"error": gaps[0], "standard_error": gaps[1:].std(ddof=1)}
    return {key: reported(gap) if abs(gap) > negligible else 0.0 for key, gap in found.items()}


def _bias2_error(predictions: Floats, truth: Floats) -> float:
    """The standard error of bias², which resampling would overstate where the bias is small.

    For a bias b, and fits of covariance S, its square is 4·bᵀSb/n + 2·tr(S²)/n².
    """
    repeats, points = predictions.shape
    centre = predictions.mean(axis=0)
    deviations = predictions - centre
    some = deviations[:_MOST_PAIRED]
    trace = (some @ some.T / points)[np.triu_indices(len(some), 1)].var()
    along_bias = (deviations @ (centre - truth) / points).var(ddof=1)
    # The measured bias holds some of the fits' own scatter, worth tr(S²)/n here.
    return float(
        np.sqrt(4 * max(along_bias - trace / repeats, 0) / repeats + 2 * trace / repeats**2)
    )


def _moments(weights: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Weighted mean and variance over the repeats."""
    centre = values.mean(axis=0)
    deviations = values - centre
    shift = weights @ deviations / len(values)
    return centre + shift, np.maximum(weights @ deviations**2 / len(values) - shift**2, 0)


def running_moments(values: Floats) -> tuple[Floats, Floats]:
    """The mean and the variance of the rows up to each row."""
    counts = np.arange(1, len(values) + 1)[:, None]
    deviations = values - values[0].astype(np.float64)  # About the first, which keeps them accurate
    shift = deviations.cumsum(axis=0) / counts
    return values[0] + shift, np.maximum((deviations**2).cumsum(axis=0) / counts - shift**2, 0)
