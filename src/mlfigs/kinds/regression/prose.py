"""What there is to say about regression runs."""

from collections.abc import Iterator
from dataclasses import replace

from mlfigs.kinds.narration import Description, Stored, counted, each
from mlfigs.kinds.stepwise.prose import (
    final_scores,
    is_sheet,
    judged_by,
    logged_alt,
    logged_cells,
    metrics_over_steps,
    run_notes,
    runs_table,
    summary_notes,
    vector,
    with_sweep,
)
from mlfigs.look import Look
from mlfigs.words import literal, number

PICTURES = (
    "dataset",
    "fit",
    "sweep",
    "loss",
    "landscape",
    "coefficients",
    "residuals",
    "filmstrip",
)
_ALTS = {
    "dataset": "alt_measurements",
    "fit.gif": "alt_moving_fit",
    "fit": "alt_fit",
    "sweep": "alt_error_curves",
    "loss": "alt_error_curves",
    "landscape": "alt_landscape",
    "coefficients": "alt_coefficients",
    "residuals": "alt_residuals",
    "filmstrip": "alt_fits",
}
_SWEPT = {"fit.gif": "alt_swept_fit", "sweep": "alt_swept_error"}


def metrics(settings: Stored, found: dict[str, Stored]) -> Stored:
    return metrics_over_steps(found)


def describe(look: Look, settings: Stored, metrics: Stored) -> Description:
    said = describe_runs(look, {"": metrics})
    if "curves" in metrics:
        return replace(said, alts=said.alts | {"loss": logged_alt(look, metrics)})
    if "sweep" in metrics:
        return with_sweep(said, look, settings, metrics["sweep"], "mse", number, _SWEPT)
    return said


def describe_runs(look: Look, runs: dict[str, Stored]) -> Description:
    errors = {name: final_scores(look, run, "mse", number) for name, run in runs.items()}
    targets = dict.fromkeys(literal(run["target"]) for run in runs.values())
    # With several features, the upright axis is the prediction.
    is_labelled = all(len(run["features"]) == 1 for run in runs.values())
    values = {
        "errors": look.say("see_table") if is_sheet(runs) else each(look, errors),
        "points": next(iter(runs.values()))["points"],
        "target": (is_labelled and look.ylabel) or look.say("comma").join(targets),
    }
    return Description(
        step_text=counted(look, runs),
        caption=look.say("caption_regression", **values),
        alts={name: look.say(phrase, **values) for name, phrase in _ALTS.items()},
        tables=[runs_table(look, {name: _column(look, run) for name, run in runs.items()})],
        method=run_notes(look, runs),
    )


def summary(settings: Stored, metrics: Stored) -> Iterator[str]:
    start = f"{number(metrics['initial_mse'], 4)} → " if "initial_mse" in metrics else ""
    test = f", on test points {number(metrics['test_mse'], 4)}" if "test_mse" in metrics else ""
    yield f"mean squared error {start}{number(metrics['mse'], 4)}{test}"
    if metrics["mse"] > metrics.get("initial_mse", metrics["mse"]):
        yield "note: the error grew; lower the learning_rate, or leave it out to have one chosen"
    yield from summary_notes(metrics)


def _column(look: Look, run: Stored) -> dict[str, str]:
    cells = logged_cells(look, run)
    cells |= {look.say(key): number(run[key], 4) for key in judged_by("mse", run)}
    if "b" in run:
        weights = run["W"]
        cells |= {"w": number(weights[0], 4)} if len(weights) == 1 else {"W": vector(weights)}
        cells["b"] = number(run["b"], 4)
    return cells
