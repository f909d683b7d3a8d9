"""Each limit refuses, and does so without the work or the memory that was asked for."""

import re
import resource

import pytest
from support import GARDEN, classification, study

from mlfigs import limits
from mlfigs.errors import InputError

BOMB = "x-0: &a0 [x, x]\n" + "".join(
    f"x-{at + 1}: &a{at + 1} [{f'*a{at}, ' * 9}]\n" for at in range(12)
)
OF_DATA_FILES = {
    "CURVES",
    "RECORDING_BYTES",
    "DATA_BYTES",
    "MAGNITUDE",
    "STUDY_CLASSES",
    "CATEGORIES",
    "INPUT_VALUES",
}
LONG = {"iterations": 1_000_000}
OVER = {
    "CONFIG_BYTES": "#" * 200_001,
    "CONFIG_VALUES": BOMB,
    "FIGURES": {"classification": {f"f{at}": None for at in range(501)}},
    "TEXT_LENGTH": classification(style={"title": "x" * 401}),
    "POINTS": classification(data={"centers": [[0, 0]] * 3, "samples_per_class": 400_000}),
    "CLASSES": classification(data={"centers": [[0, 0]] * 13}),
    "ITERATIONS": classification(train={"iterations": 10**9}),
    "SNAPSHOT_VALUES": classification(model={"hidden": [64]}, train=LONG),
    "TRAINING_WORK": classification(data={"samples_per_class": 500_000}, train=LONG),
    "SIDE_PIXELS": classification(style={"width": 100_000}),
    "FRAMES": classification(train=LONG, animation={"frames": "all"}),
    "ANIMATION_PIXELS": classification(
        train=LONG, animation={"frames": 5000}, style={"width": 4000}
    ),
    "REPEATS": study(data={"n_repeat": 10**6}),
    "RESAMPLED_VALUES": study(data={"n_repeat": 10_000, "n_test": 100_000}),
    "JOBS": study(data={"n_repeat": 10_000}, repeats_per_job=1),
    "SWEPT_POINTS": study(
        data={"n_repeat": 2}, sweep={"param": "n_train", "values": list(range(999_900, 10**6))}
    ),
    "PREDICTIONS": study(
        data={"n_test": 400_000}, sweep={"param": "max_depth", "values": list(range(1, 20))}
    ),
    "SWEEP_VALUES": study(sweep={"param": "max_depth", "values": list(range(1, 200))}),
    "ENSEMBLE_SIZE": study(
        sweep={"model": "Bagging(Tree)", "param": "n_estimators", "values": [1, 10**8]}
    ),
    "FITS": study(
        data={"n_repeat": 10_000}, models={"F": {"class": "BaggingRegressor", "n_estimators": 9000}}
    ),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))


def test_every_limit_has_a_case():
    assert limits.MEANINGS.keys() - OVER.keys() == OF_DATA_FILES


@pytest.mark.parametrize("name", OVER)
def test_a_config_past_a_limit_is_refused_with_it(project, name):
    with pytest.raises(InputError, match=re.escape(f" {getattr(limits, name):,}")):
        project.configure(OVER[name]).plan()


@pytest.mark.parametrize("text", ["a: " + "[" * 100_000, "a: &a [*a]"])
def test_endless_nesting_is_refused(project, text):
    with pytest.raises(InputError, match="30 levels"):
        project.configure(text).plan()


def test_data_files_past_a_limit_are_refused_in_little_memory(project):
    project.configure(classification(data=GARDEN)).write(
        "data.csv", "length,width,species\n" + "1,2,a\n" * 1_500_000
    )
    assert (
        "over the limit of 1,000,000"
        in project.mlfigs("build", status=2, preexec_fn=cap_memory).stderr
    )
    with (project.folder / "data.csv").open("wb") as file:
        file.truncate(5 * 10**9)
    assert (
        "over the limit of 100,000,000"
        in project.mlfigs("build", status=2, preexec_fn=cap_memory).stderr
    )
