"""The largest jobs that mlfigs accepts, each well above real use."""

from mlfigs.errors import InputError

CONFIG_BYTES = 200_000
CONFIG_VALUES = 100_000
FIGURES = 500
JOBS = 10_000
TEXT_LENGTH = 400
DATA_BYTES = 100_000_000
MAGNITUDE = 10**15
POINTS = 1_000_000
CLASSES = 12
CATEGORIES = 50
INPUT_VALUES = 100_000_000
ITERATIONS = 1_000_000
SNAPSHOT_VALUES = 50_000_000
TRAINING_WORK = 200_000_000_000
SIDE_PIXELS = 4_000
FRAMES = 20_000
ANIMATION_PIXELS = 10_000_000_000
REPEATS = 10_000
RESAMPLED_VALUES = 20_000_000
SWEPT_POINTS = 100_000_000
STUDY_CLASSES = 200
PREDICTIONS = 200_000_000
SWEEP_VALUES = 100
ENSEMBLE_SIZE = 10_000
FITS = 5_000_000
CURVES = 8
RECORDING_BYTES = 1_000_000_000

# What each limit counts, for messages and for the manual.
MEANINGS = {
    "CONFIG_BYTES": "bytes in a config",
    "CONFIG_VALUES": "values in a config, with its aliases expanded",
    "FIGURES": "figures in a config",
    "JOBS": "jobs in a build",
    "TEXT_LENGTH": "characters in a title, label or name",
    "DATA_BYTES": "bytes in a data file, unpacked workbook, font or recording",
    "MAGNITUDE": "size of a number in the data",
    "POINTS": "points, or rows of a data file",
    "CLASSES": "classes in a classification figure",
    "CATEGORIES": "different values in a text feature",
    "INPUT_VALUES": "rows × features, with one feature for each category",
    "ITERATIONS": "iterations",
    "SNAPSHOT_VALUES": "iterations × parameters",
    "TRAINING_WORK": "iterations × parameters × points",
    "SIDE_PIXELS": "pixels of width or height",
    "FRAMES": "frames in an animation",
    "ANIMATION_PIXELS": "frames × width × height",
    "REPEATS": "n_repeat",
    "RESAMPLED_VALUES": "n_repeat × training points, or n_repeat × test points",
    "SWEPT_POINTS": "n_repeat × the sum of a sweep's n_train values",
    "STUDY_CLASSES": "classes under `loss: zero_one`",
    "PREDICTIONS": "n_repeat × test points × models and sweep values",
    "SWEEP_VALUES": "values in a sweep",
    "ENSEMBLE_SIZE": "n_estimators",
    "FITS": "n_repeat × models and sweep values × n_estimators",
    "CURVES": "curves in a recording",
    "RECORDING_BYTES": "bytes in a recording, unpacked",
}


def enforce(name: str, amount: float, *key: str | int) -> None:
    """Refuse an amount that is past the limit of that name."""
    limit = globals()[name]
    if amount > limit:
        raise InputError(f"{MEANINGS[name]}: {amount:,.0f} is over the limit of {limit:,}", *key)
