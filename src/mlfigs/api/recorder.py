"""From a training loop to an animation."""

import warnings
from collections.abc import Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from mlfigs import limits
from mlfigs.api.adapter import ModelAdapter, undisturbed
from mlfigs.api.agreement import verified
from mlfigs.api.boundary_sampler import BoundarySampler
from mlfigs.api.drawing import Drawing, format_of, written
from mlfigs.api.fit_sampler import FitSampler
from mlfigs.api.given import Pair, parts_of
from mlfigs.api.journal import Journal
from mlfigs.api.options import Options, as_keywords, checked
from mlfigs.api.readings import Reading
from mlfigs.errors import InputError, suggestion
from mlfigs.look import FILMS, STILLS, Look
from mlfigs.narration import went_on
from mlfigs.pictures import pictures_of
from mlfigs.pictures.view import Scene
from mlfigs.runs.log import Log
from mlfigs.runs.recording import encoded
from mlfigs.settings.fields import Name, Number, Section


class _TaskPictures(NamedTuple):
    """What a task's pictures and panels are called."""

    film: str
    stills: list[str]  # The main one first
    panels: list[str]  # The first two unless others are chosen


_TASKS = {
    "classification": _TaskPictures(
        "boundary",
        ["decision", "dataset", "filmstrip", "loss", "confusion", "roc", "precision_recall"],
        ["boundary", "loss", "accuracy"],
    ),
    "regression": _TaskPictures(
        "fit.gif",
        ["fit", "dataset", "filmstrip", "loss", "residuals"],
        ["fit", "loss", "error", "residuals"],
    ),
}


class _Loop(Section):
    unit: Name = "iteration"
    steps: Annotated[int, Number(1, limits.ITERATIONS + 1, whole=True)] | None = None


class Recorder:
    """Keeps what a model predicts at the steps of your loop, but never the model.

    With `steps`, the number of `add`s to come, the model is asked only for frames that will be
    shown. `unit` is what a step is called, such as "epoch". `panels` are among "boundary", "loss"
    (your curves) and "accuracy", or for regression "fit", "loss", "error" and "residuals".
    `test`, `outputs` and `plane` are as for `boundary`. Of two classes, `positive` is the one that
    ROC and precision-recall are about. Other keywords are the config's style and animation keys.
    """

    @as_keywords()
    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        task: Literal["classification", "regression"] = "classification",
        steps: int | None = None,
        unit: str = "iteration",
        test: Pair | None = None,
        outputs: Reading | None = None,
        plane: Sequence[str | int] | None = None,
        positive: Any = None,
        panels: Sequence[str] | None = None,
        **style: Any,
    ) -> None:
        self._options = options = Options.of(style)
        if task not in _TASKS:
            raise InputError(suggestion(str(task), _TASKS), "task")
        self._names, parts = _TASKS[task], parts_of(X, y, test)
        known = self._names.panels
        self._panels = [panels] if isinstance(panels, str) else list(panels or known[:2])
        for name in self._panels:
            if name not in known:
                raise InputError(f"cannot be {name}; {suggestion(str(name), known)}", "panels")
        self._sampler: BoundarySampler | FitSampler
        if task == "classification":
            self._sampler = BoundarySampler(parts, options, outputs, plane, positive)
        elif outputs or plane or positive is not None:
            key = "outputs" if outputs else "plane" if plane else "positive"
            raise InputError("is for classification", key)
        else:
            self._sampler = FitSampler(parts, options)
        loop = checked(_Loop, {"steps": steps, "unit": unit})
        self._journal = Journal[Any](loop.steps, options.playback.frames, loop.unit)
        self._asked, self._is_exact = 0, False

    @as_keywords()
    def add(self, model: Any, /, *, step: float | None = None, **curves: Any) -> None:
        """Note the model as it is now. Each other keyword, such as `loss=`, becomes a curve.

        `step` is your own count. Left out, it starts at 0, for the model before any update, and
        goes up by one.
        """
        self._journal.add(partial(self._take, model), step, curves)

    def __len__(self) -> int:
        return len(self._journal)

    @property
    def pictures(self) -> dict[str, Drawing]:
        """The stills and the animation, by the names that a config's files have."""
        return self._drawings(self._journal.log())

    @as_keywords()
    def save(
        self, path: str | PathLike[str], *, step: float | None = None, **keywords: Any
    ) -> Path:
        """Write .gif, .webp or .mp4; the last step as .png, .svg or .pdf; or .npz for a config.

        With `step`, a picture ends there. Other keywords change the style for this file alone.
        """
        format_, log = format_of(path, (*FILMS, *STILLS, "npz")), self._journal.log(step)
        if log.went_on:
            advice = "leave out steps=, and the model is seen at its last step"
            advice = advice if step is None else "only some steps are kept"
            warnings.warn(f"{went_on(Look(), log.metrics)[0]} ({advice})", stacklevel=3)
        if format_ != "npz":
            name = self._names.film if format_ in FILMS else self._names.stills[0]
            return self._drawings(log)[name].save(path, **keywords)
        if keywords or step is not None:
            raise InputError(
                "a recording holds every step and no style; choose those in its config"
            )
        return written(path, encoded(self._sampler.run(log, self._journal.kept)))

    def on(self, ax: Any) -> None:
        """Draw the last step into your own Axes."""
        self.pictures[self._names.stills[0]].on(ax)

    def _repr_html_(self) -> str | None:
        return self.pictures[self._names.film]._repr_html_() if self._journal.kept else None

    def __repr__(self) -> str:
        return f"<mlfigs.Recorder of {len(self):,} steps>"

    def _take(self, model: Any) -> Any:
        given, self._asked = self._sampler.given, self._asked + 1
        with undisturbed(model):
            # The guard costs as much as a frame, so it runs on the 1st, 2nd, 4th, 8th and so on.
            if self._asked.bit_count() == 1 or not self._journal.kept:
                self._is_exact = verified(model, given).is_exact
            return self._sampler.take(ModelAdapter(model, given, self._is_exact))

    def _drawings(self, log: Log) -> dict[str, Drawing]:
        scene = Scene([self._sampler.run(log, self._journal.kept)], self._panels)
        pictures, left_out = pictures_of(scene), scene.run.dataset.rows_left_out
        names = [*self._names.stills, self._names.film]
        return {name: Drawing(pictures[name], self._options, left_out) for name in names}
