"""From a training loop to an animation."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from mlfigs import limits
from mlfigs.api.drawing import Drawing, format_of, written
from mlfigs.api.given import Pair
from mlfigs.api.guest import undisturbed
from mlfigs.api.journal import Journal
from mlfigs.api.options import Options, as_keywords, checked
from mlfigs.api.readings import Reading
from mlfigs.api.tasks import Classifying, Regressing
from mlfigs.errors import InputError, suggestion
from mlfigs.look import FILMS, STILLS
from mlfigs.settings.fields import Number, Section


class _Length(Section):
    steps: Annotated[int, Number(1, limits.ITERATIONS + 1, whole=True)] | None = None


class Recorder:
    """Keeps what a model predicts at the steps of your loop, but never the model.

    With `steps`, the number of `add`s to come, the model is asked only for frames that will be
    shown. `panels` are among "boundary", "loss" (your curves) and "accuracy", or for
    regression "fit", "loss", "error" and "residuals". `test`, `outputs` and `plane` are as for
    `boundary`. Of two classes, `positive` is the one that ROC and precision-recall are about.
    Other keywords are the config's style and animation keys.
    """

    @as_keywords()
    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        task: Literal["classification", "regression"] = "classification",
        steps: int | None = None,
        test: Pair | None = None,
        outputs: Reading | None = None,
        plane: Sequence[str | int] | None = None,
        positive: Any = None,
        panels: Sequence[str] | None = None,
        **style: Any,
    ) -> None:
        self._options = options = Options.of(style)
        self._task: Any
        if task == "classification":
            self._task = Classifying(X, y, test, outputs, plane, positive, panels, options)
        elif task != "regression":
            raise InputError(suggestion(str(task), ["classification", "regression"]), "task")
        elif outputs or plane or positive is not None:
            key = "outputs" if outputs else "plane" if plane else "positive"
            raise InputError("is for classification", key)
        else:
            self._task = Regressing(X, y, test, panels, options)
        length = checked(_Length, {"steps": steps}).steps
        self._journal = Journal[Any](length, options.playback.frames)

    @as_keywords()
    def add(self, model: Any, /, **curves: Any) -> None:
        """Note the model as it is now. Each keyword, such as `loss=`, becomes a curve.

        The first call is iteration 0, so call it before each update.
        """
        numbers, take = self._journal.numbers(curves), None
        if self._journal.is_wanted:
            with undisturbed():
                take = self._task.take(model)
        self._journal.add(take, numbers)

    def __len__(self) -> int:
        return self._journal.count

    @property
    def pictures(self) -> dict[str, Drawing]:
        """By the names that a config's files have."""
        stills, film = self._task.pictures(self._filled())
        drawings = {name: Drawing(picture, self._options) for name, picture in stills.items()}
        return drawings | {self._task.film: Drawing(film, self._options, moves=True)}

    def save(self, path: str | PathLike[str], **keywords: Any) -> Path:
        """Write .gif, .webp or .mp4; the last step as .png, .svg or .pdf; or .npz for a config.

        Keywords change the style for this file alone.
        """
        format_ = format_of(path, (*FILMS, *STILLS, "npz"))
        if format_ != "npz":
            name = self._task.film if format_ in FILMS else self._task.still
            return self.pictures[name].save(path, **keywords)
        if keywords:
            raise InputError("a recording holds no style; set that in the config that uses it")
        return written(path, self._task.file(self._filled()))

    def on(self, ax: Any) -> None:
        """Draw the last step into your own Axes."""
        self.pictures[self._task.still].on(ax)

    def _repr_html_(self) -> str | None:
        return self.pictures[self._task.film]._repr_html_() if self._journal.kept else None

    def __repr__(self) -> str:
        return f"<mlfigs.Recorder of {len(self):,} steps>"

    def _filled(self) -> Journal[Any]:
        if not self._journal.kept:
            raise InputError("nothing is recorded yet; call add(model) in your loop")
        return self._journal
