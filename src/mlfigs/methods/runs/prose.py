"""What there is to say about a run or a comparison: its caption, alt texts and summary."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from mlfigs.claims import attributed, caveat_sentences, sweep_sentence
from mlfigs.errors import listed
from mlfigs.look import Look
from mlfigs.methods.runs.tables import (
    class_names,
    has_losses_per_point,
    quoted_losses,
    runs_table,
    sweep_table,
    with_spread,
)
from mlfigs.narration import Description, Stored, each, is_sheet, judged_by, left_out, went_on
from mlfigs.words import count_text, fixed, literal, number, score_text, sweep_value

# The phrase of each picture's alt text, in the order that an article would show them. Where
# there are two, the second is for a regression.
_ALTS = {
    "dataset": ("alt_dataset", "alt_measurements"),
    "boundary.gif": ("alt_boundary",),
    "fit.gif": ("alt_moving_fit",),
    "decision": ("alt_decision",),
    "fit": ("alt_fit",),
    "sweep": ("alt_swept_sweep", "alt_swept_error"),
    "loss": ("alt_loss", "alt_error_curves"),
    **{name: (f"alt_{name}",) for name in ("landscape", "hidden", "coefficients", "residuals")},
    "filmstrip": ("alt_filmstrip", "alt_fits"),
    **{name: (f"alt_{name}",) for name in ("confusion", "roc", "precision_recall")},
}


def metrics(settings: Stored, found: dict[str, Stored]) -> Stored:
    """metrics.json, from the metrics of each run's job."""
    return found.get("") or {"runs": found}


def describe(look: Look, settings: Stored, metrics: Stored) -> Description:
    runs: dict[str, Stored] = metrics.get("runs") or {"": metrics}
    run, score = next(iter(runs.values())), _score(runs)
    values = _values(look, runs, score)
    phrases = {name: own[0 if score == "accuracy" else -1] for name, own in _ALTS.items()}
    caption = "caption_regression"
    if score == "accuracy":
        caption = "caption_classification" if "loss" in metrics else "caption_fitted"
        if len(runs) > 1:
            caption = "caption_sheet" if is_sheet(runs) else "caption_comparisons"
        if not values["iterations"] and "loss" not in metrics:
            phrases["boundary.gif"] = "alt_changing"
    if metrics.get("average_precision") is not None:
        phrases |= {name: f"alt_{name}_of" for name in ("roc", "precision_recall")}
    if "curves" in metrics:
        phrases["loss"] = "alt_logged" if run["curves"] else "alt_scores"
    table, said = runs_table(look, runs, score), look.say(caption, **values)
    if "sweep" in metrics:
        values |= _of_sweep(look, settings, metrics, score)
        phrases |= {"boundary.gif": "alt_swept_boundary", "fit.gif": "alt_swept_fit"}
        phrases |= {"filmstrip": "alt_swept_filmstrip"} if score == "accuracy" else {}
        table = sweep_table(look, settings, metrics["sweep"], score) if settings["sweep"] else table
        said = values["best"]
    else:
        del phrases["sweep"]
    return Description(
        caption=said,
        alts={name: look.say(phrase, **values) for name, phrase in phrases.items()},
        tables=[table],
        method=_method(look, settings, runs, score),
        step_text=partial(_step_text, look, runs),
    )


def summary(settings: Stored, metrics: Stored) -> Iterator[str]:
    """Lines for the end of a build. A comparison has none, since its runs print their own."""
    if "runs" in metrics:
        return
    if "classes" in metrics and settings["data"]["kind"] == "csv":
        yield f"classes: {listed(_classes(settings, metrics))}"
    score, start = _score({"": metrics}), metrics.get("initial_mse")
    line = "accuracy " if score == "accuracy" else "mean squared error "
    line += "" if start is None else f"{number(start, 4)} → "
    line += score_text(score, metrics[score], 4)
    if "loss" in metrics:
        name = "penalised loss" if "cross_entropy" in metrics else "loss"
        line = f"{name} {number(metrics['initial_loss'], 4)} → {number(metrics['loss'], 4)}, {line}"
    if metrics["test_points"]:
        line += f", on test points {score_text(score, metrics[f'test_{score}'], 4)}"
    yield line
    yield from (f"note: {sentence}" for sentence in _caveats(Look(), metrics))
    if count := metrics.get("unconverged"):
        yield f"note: fits that did not converge: {count}; scale the features, or raise max_iter"


def _score(runs: dict[str, Stored]) -> str:
    return "accuracy" if all("classes" in run for run in runs.values()) else "mse"


def _classes(settings: Stored, metrics: Stored) -> Iterator[str]:
    """Each class with its size and name, which shows up a mistyped label or names out of order."""
    look = Look.from_style(settings["style"], settings["style"]["languages"][0])
    for at, (label, size) in enumerate(
        zip(metrics["classes"], metrics["class_sizes"], strict=True)
    ):
        name = look.class_name(at, label)
        is_renamed = name != Look(look.language).class_name(at, label)
        yield f"{label} ({size:,})" + (f" as {name}" if is_renamed else "")


def _values(look: Look, runs: dict[str, Stored], score: str) -> dict[str, Any]:
    """What the phrases of captions and alt texts are filled with."""
    run, comma, names = next(iter(runs.values())), look.say("comma"), class_names(look, runs)
    scores = {name: _final_scores(look, one, score) for name, one in runs.items()}
    change = "from_to_per_point" if has_losses_per_point(runs) else "from_to"
    losses = {
        name: look.say(change, first=own["initial_loss"], last=own["final_loss"])
        for name, one in runs.items()
        if (own := quoted_losses(one, has_losses_per_point(runs)))
    }
    targets = dict.fromkeys(literal(one.get("target", "")) for one in runs.values())
    # With several features, the upright axis is the prediction.
    is_labelled = all(len(one.get("features", [])) == 1 for one in runs.values())
    return {
        "count": len(runs),
        "points": run["points"],
        "classes": comma.join(names.values()),
        "target": (is_labelled and look.ylabel) or comma.join(targets),
        "iterations": _shared_iterations(runs),
        "scores": look.say("see_table") if is_sheet(runs) else each(look, scores),
        "losses": each(look, losses),
        "auc": fixed(run.get("auc") or 0, 3),
        "name": names.get(run.get("positive", "")),
        "precision": fixed(run.get("average_precision") or 0, 3),
    }


def _final_scores(look: Look, run: Stored, score: str) -> str:
    """Such as "98% in training, 95% on test points"; only the number where there is but one."""
    texts = {key.removesuffix(score): score_text(key, run[key]) for key in judged_by(score, run)}
    said = (look.say(f"{part}score_is", value=text) for part, text in texts.items())
    return look.say("comma").join(said) if len(texts) > 1 else texts[""]


def _of_sweep(look: Look, settings: Stored, metrics: Stored, score: str) -> dict[str, str]:
    rows, param = metrics["sweep"], (settings["sweep"] or metrics).get("param", "members")
    judged = judged_by(score, rows[0])[-1]
    first, last = (literal(sweep_value(rows[at]["value"])) for at in (0, -1))
    best = sweep_sentence(look, param, rows, judged, [with_spread(row, judged) for row in rows])
    return {"param": look.parameter(param), "first": first, "last": last, "best": best}


def _method(look: Look, settings: Stored, runs: dict[str, Stored], score: str) -> list[str]:
    """The sentences that end any caption."""
    model, pictures = settings.get("model", {}), settings.get("pictures", [])
    is_own = model.get("kind") not in (None, "perceptron", "recording")
    is_flat = len(settings.get("data", {}).get("features") or "xy") > 1
    panels = set(settings["animation"]["panels"]) if settings["animation"] else set()
    has_chart = len(runs) == 1 or panels & {"accuracy", "error"}
    notes = {
        name: [*_caveats(look, run), *went_on(look, run), *left_out(look, run)]
        for name, run in runs.items()
    }
    said = {
        "shades_note": "boundary" in pictures and is_own and is_flat,
        "hidden_note": "hidden" in pictures and (model.get("hidden") or [16])[-1] > 2,
        "folds_note": has_chart
        and all(f"cv_{score}" in run.get("sweep", [run])[0] for run in runs.values()),
    }
    has_penalty = any("cross_entropy" in run for run in runs.values())
    return [
        *look.say_those({"penalty_note": has_penalty}),
        *attributed(look, notes),
        *look.say_those(said),
    ]


def _caveats(look: Look, run: Stored) -> list[str]:
    fits = [(row.get("value"), row) for row in run.get("sweep", [run])]
    return caveat_sentences(look, run.get("param", ""), fits)


def _shared_iterations(runs: dict[str, Stored]) -> int:
    """The number of iterations, if every run plays just so many; else 0."""
    counts = {
        0 if {"sweep", "unit"} & run.keys() else run.get("iterations", 0) for run in runs.values()
    }
    return counts.pop() if len(counts) == 1 else 0


def _step_text(look: Look, runs: dict[str, Stored], step: int) -> str:
    """What the gallery's player calls one of the `frames` of metrics.json."""
    run = next(iter(runs.values()))
    if len(runs) == 1 and "sweep" in run:
        name = look.parameter(run.get("param", ""), capital=True)
        return f"{name} {sweep_value(run['sweep'][step]['value'])}"
    is_recorded = any("curves" in one for one in runs.values())
    if len(runs) == 1 if is_recorded else _shared_iterations(runs):
        return f"{look.parameter(run.get('unit', 'iteration'), capital=True)} {count_text(step)}"
    return f"{step + 1:,}"
