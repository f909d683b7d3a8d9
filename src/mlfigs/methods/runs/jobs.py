"""The functions of the rules that make runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.data.copies import folds_of
from mlfigs.data.dataset import Dataset
from mlfigs.errors import Key, under
from mlfigs.methods import METHODS
from mlfigs.methods.runs.models import check_estimator
from mlfigs.methods.runs.plan import FitRequest
from mlfigs.methods.runs.settings import JudgedSweep
from mlfigs.models.landscape import survey
from mlfigs.outputs import Facts, File, Fitting, Output, Progress, Record
from mlfigs.runs.metrics import descent_advice, metrics_of
from mlfigs.runs.recording import decoded
from mlfigs.runs.run import Run
from mlfigs.runs.steps import Steps
from mlfigs.runs.tables import history_csv, points_csv
from mlfigs.runs.window import where_to_ask
from mlfigs.settings.descent import Training
from mlfigs.settings.estimators import is_estimator

_HOLDINGS = ("bands", "predictions", "scores")  # What a stored fit holds, from most to least


@dataclass(frozen=True)
class Task:
    """What a method is told about a fit, besides its data and its settings."""

    # Where to ask the model: the places of a regressor's curve, or a classifier's window.
    # It is empty if only the scores are wanted.
    places: Floats = field(default_factory=lambda: np.empty(0))
    members: Sequence[int] = ()  # The sizes at which to show an ensemble
    detail: int = 1
    is_last: bool = True  # Of a sweep's fits, only the last has its mistakes and its ranking shown
    has_bands: bool = False
    start_of: Training | None = None
    key: Key = ()  # For an estimator's errors to name
    progress: Progress = lambda share: None
    fitting: Fitting = lambda key: None


def generate_data(section: str, settings: dict[str, Any], table: bytes = b"") -> Iterator[Output]:
    dataset = METHODS[section].settings.restored(settings).dataset(table)
    yield Record(dataset)
    yield File("points.csv", points_csv(dataset))


def train(
    dataset: Dataset,
    parts: list[Run],
    section: str,
    requests: list[FitRequest],
    sweep: JudgedSweep | None,
    sampling: dict[str, Any],
    earlier: Mapping[str, Any],
    origins: dict[str, Key],
    fitting: Fitting,
    progress: Progress,
) -> Iterator[Output]:
    """Fit each request, unless it is among the `parts` or in an `earlier` job's results."""
    methods = {one.id: METHODS[section].settings.restored(one.settings) for one in requests}
    for request in requests:  # All are checked before any is fitted.
        with under(*origins[request.id]):
            dataset.with_training_size(request.size)
            if isinstance(spec := request.settings.get("model"), dict) and is_estimator(spec):
                check_estimator(spec, dataset)
    limits_ = sampling.pop("xlim", None), sampling.pop("ylim", None)
    shown = Task(where_to_ask(dataset, *limits_), **sampling)

    def fit(request: FitRequest, data: Dataset, task: Task) -> Run:
        key, start_of = origins[request.id], request.start_of
        task = replace(task, start_of=start_of, key=key, progress=progress, fitting=fitting)
        return methods[request.id].run(data.with_training_size(request.size), task)

    runs = list(parts)
    for request in requests[len(parts) :]:
        task = shown if request is requests[-1] else replace(shown, is_last=False, has_bands=False)
        # A fit that holds more serves in place of one that holds less, but not the other way.
        least = "bands" if task.has_bands else "predictions" if task.is_last else "scores"
        tags = [f"{request.id}-{held}" for held in _HOLDINGS[: _HOLDINGS.index(least) + 1]]
        if tag := next((one for one in tags if one in earlier), None):
            runs.append(replace(earlier[tag], dataset=dataset.with_training_size(request.size)))
        else:
            runs.append(fit(request, dataset, task))
        if sweep:
            nothing = dataset.only(np.zeros_like(dataset.held_out))
            yield Record(replace(runs[-1], dataset=nothing), tag or tags[-1])

    run = last = runs[-1]
    if sweep:
        run = Run.swept(dataset, Steps(sweep.param, sweep.values), runs)
    if sweep and sweep.folds:
        training, scores = dataset.only(~dataset.held_out), []
        fold_of = folds_of(training, sweep.folds, methods[requests[0].id].seed)
        for request in requests:
            tag = f"{request.id}-{sweep.folds}-folds"
            folds = (replace(training, held_out=fold_of == fold) for fold in range(sweep.folds))
            judged = (
                fit(request, fold, Task()).curves[f"test_{dataset.score}"][-1] for fold in folds
            )
            scores.append(earlier[tag] if tag in earlier else np.array(list(judged)))
            yield Record(scores[-1], tag)
        run.curves[f"cv_{dataset.score}"] = np.mean(scores, axis=1)
        run.curves[f"cv_{dataset.score}_std"] = np.std(scores, axis=1)
        yield File("folds.csv", ["fold\n", *(f"{fold}\n" for fold in fold_of.tolist())])
    yield Record(run)
    notes = []
    if last.descent:
        yield File("history.csv", history_csv(last.dataset, last.descent))
        notes = list(descent_advice(last.dataset, last.descent, methods[requests[-1].id].train))
    yield Facts(metrics_of(run, last), notes)


def open_recording(section: str, positive: str | None, recording: bytes) -> Iterator[Output]:
    with under("model", "path"):
        run = decoded(recording, section)
    run = replace(run, dataset=run.dataset.with_positive(positive))
    yield Record(run)
    yield File("points.csv", points_csv(run.dataset))
    yield Facts(metrics_of(run, run))


def survey_landscape(runs: list[Run], origins: dict[str, Key]) -> Iterator[Output]:
    with under(*origins[""]):
        yield Record(survey(runs[0].dataset, [run.descent for run in runs if run.descent]))
