"""The largest jobs that mlfigs accepts, each well above real use."""

import sys
from typing import Annotated, get_type_hints

from mlfigs.errors import InputError

CONFIG_BYTES: Annotated[int, "bytes in a config"] = 200_000
CONFIG_VALUES: Annotated[int, "values in a config, with its aliases expanded"] = 100_000
FIGURES: Annotated[int, "figures in a config"] = 500
JOBS: Annotated[int, "jobs in a build"] = 10_000
TEXT_LENGTH: Annotated[int, "characters in a title, label or name"] = 400
DATA_BYTES: Annotated[int, "bytes in a data file, unpacked workbook, font or recording"] = (
    100_000_000
)
MAGNITUDE: Annotated[int, "size of a number in the data"] = 10**15
POINTS: Annotated[int, "points, or rows of a data file"] = 1_000_000
CLASSES: Annotated[int, "classes in a classification figure"] = 12
CATEGORIES: Annotated[int, "different values in a text feature"] = 50
INPUT_VALUES: Annotated[int, "rows × features, with one feature for each category"] = 100_000_000
ITERATIONS: Annotated[int, "iterations"] = 1_000_000
SNAPSHOT_VALUES: Annotated[int, "iterations × parameters"] = 50_000_000
TRAINING_WORK: Annotated[int, "iterations × parameters × points"] = 200_000_000_000
SIDE_PIXELS: Annotated[int, "pixels of width or height"] = 4_000
FRAMES: Annotated[int, "frames in an animation"] = 20_000
ANIMATION_PIXELS: Annotated[int, "frames × width × height"] = 10_000_000_000
REPEATS: Annotated[int, "n_repeat"] = 10_000
RESAMPLED_VALUES: Annotated[int, "n_repeat × training points, or n_repeat × test points"] = (
    20_000_000
)
SWEPT_POINTS: Annotated[int, "n_repeat × the sum of a sweep's n_train values"] = 100_000_000
STUDY_CLASSES: Annotated[int, "classes under `loss: zero_one`"] = 200
PREDICTIONS: Annotated[int, "n_repeat × test points × models and sweep values"] = 200_000_000
SWEEP_VALUES: Annotated[int, "values in a sweep"] = 100
ENSEMBLE_SIZE: Annotated[int, "n_estimators"] = 10_000
FITS: Annotated[int, "n_repeat × models and sweep values × n_estimators"] = 5_000_000
CURVES: Annotated[int, "curves in a recording"] = 8
RECORDING_BYTES: Annotated[int, "bytes in a recording, unpacked"] = 1_000_000_000

# What each limit counts, for messages and for the manual.
MEANINGS = {
    name: hint.__metadata__[0]
    for name, hint in get_type_hints(sys.modules[__name__], include_extras=True).items()
}


def enforce(name: str, amount: float, *key: str | int) -> None:
    """Refuse an amount that is past the limit of that name."""
    limit = globals()[name]
    if amount > limit:
        raise InputError(f"{MEANINGS[name]}: {amount:,.0f} is over the limit of {limit:,}", *key)
