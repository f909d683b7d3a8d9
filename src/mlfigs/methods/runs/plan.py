"""The jobs of a figure of one run, or of a comparison of several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mlfigs.methods.runs.settings import JudgedSweep, RunSettings, Variant
from mlfigs.methods.runs.with_model import Recorded
from mlfigs.settings.descent import OwnModel, Training, common_start
from mlfigs.settings.tables import CsvFile

if TYPE_CHECKING:
    from mlfigs.workflow.planner import Planner


@dataclass(frozen=True)
class FitRequest:
    """One fit. Its id leaves out a sweep's other values, so that a later job can take it over."""

    id: str
    settings: dict[str, Any]
    size: int | None  # Of the training set, in a sweep over that
    start_of: Training | None  # Other settings, whose start it takes


def plan(figure: Any, planner: "Planner") -> tuple[list[str], dict[str, str]]:
    """The jobs whose files go to the figure's folder, and those with its runs' metrics."""
    if not (pictures := figure.pictures):
        return [], {}
    published, runs = [], {}
    for name in figure.compared:
        with planner.on_behalf_of(name) as settings:
            runs[name] = _plan_run(settings, pictures, planner)[-1]
    if not runs:
        published = _plan_run(figure, pictures, planner)
        runs[""] = published[-1]
    inputs = {"runs": list(runs.values())}
    panels = figure.animation.panels if figure.animation else []
    if "landscape" in [*pictures, *panels]:
        key = ("animation", "panels") if "landscape" in panels else ("pictures",)
        inputs |= {"landscape": [planner.job("survey_landscape", inputs, {}, origins={"": key})]}
    shared = {"names": list(runs), "columns": getattr(figure, "columns", None)}
    stills = {
        "wanted": [name for name in pictures if name != "boundary"],
        "filmstrip": getattr(figure, "filmstrip", None),
        # Names from the top-level style may be meant for other figures.
        "checks_names": bool(figure.style.class_names),
    }
    drawn = planner.pictures(inputs, shared | stills, shared | {"panels": panels})
    return [*published, *drawn], runs


def _plan_run(figure: RunSettings, pictures: Sequence[str], planner: "Planner") -> list[str]:
    """The jobs that publish a run's files, of which the last yields the run."""
    model, section = getattr(figure, "model", None), planner.section
    if isinstance(model, Recorded):
        own = {"section": section, "positive": getattr(figure, "positive", None)}
        return [planner.job("open_recording", {}, own, recording=model.path, mem_mb=1500)]
    table = figure.data.path if isinstance(figure.data, CsvFile) else None
    dataset = planner.job(
        "generate_data", {}, {"section": section, "settings": figure.of_data}, table
    )
    sampling = figure.sampling(planner.style, pictures)
    requests, origins = [], {}
    for variant in figure.variants():
        parts = variant.settings.fitted, variant.size, _start_of(figure, variant, planner)
        id_ = planner.fingerprint(section, dataset, sampling | {"has_bands": 0}, *parts)
        requests.append(FitRequest(id_, *parts))
        origins[requests[-1].id] = variant.key

    def train(requests: list[FitRequest], sweep: JudgedSweep | None, parts: list[str]) -> str:
        settings = {"section": section, "requests": requests, "sweep": sweep, "sampling": sampling}
        inputs = {"dataset": [dataset], "parts": parts}
        return planner.job("train", inputs, settings, mem_mb=2000, origins=origins)

    # Descents are long enough to be worth a job each, on cores of their own.
    is_split = figure.sweep and isinstance(model, OwnModel)
    parts_ = [train([request], None, []) for request in requests] if is_split else []
    return [dataset, train(requests, figure.sweep, parts_)]


def _start_of(figure: RunSettings, variant: Variant, planner: "Planner") -> Training | None:
    """Any other settings whose start a descent takes, to match those it is compared with."""

    def basis(of: RunSettings, one: Variant) -> object:
        """Equal for descents that share their data, model and seed."""
        model, data = getattr(one.settings, "model", None), of.of_data["data"]
        if not isinstance(model, OwnModel) or model.init:
            return None
        shape = model.hidden_layers, model.activation or "tanh", model.bias
        return data.model_dump(exclude={"n_test"}), of.seed, shape

    if not (own := basis(figure, variant)):
        return None
    others = [
        one for of in planner.compared_with() for one in of.variants() if basis(of, one) == own
    ]
    return common_start(variant.settings.train, [one.settings.train for one in others])
