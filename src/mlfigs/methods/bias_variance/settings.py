"""Settings of bias-variance figures."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from mlfigs import limits
from mlfigs.errors import InputError, suggestion
from mlfigs.settings.datasets import Function, Size
from mlfigs.settings.estimators import (
    Estimator,
    Spec,
    final_step,
    imputes,
    members,
    role_of,
    settable,
    twin_of,
)
from mlfigs.settings.fields import (
    DataSection,
    Keyword,
    Name,
    Number,
    Section,
    Seed,
    Spread,
    kind_defaults_to,
)
from mlfigs.settings.figure import AllFigures, FigureSettings
from mlfigs.settings.style import Playback, Style, check_names, switchable
from mlfigs.settings.sweep import ValueSweep, spec_with
from mlfigs.settings.tables import TargetBundle, TargetCsv

MOST_MODELS = 6
Repeats = Annotated[int, Number(2, limits.REPEATS, whole=True)]


class RepeatedFunction(Function):
    """A known function of x, with Gaussian noise."""

    n_train: Size = 50
    """Points in each training set."""
    n_test: Size = 1000
    """Points in the one test set."""
    n_repeat: Repeats = 50
    """The number of training sets, and of noisy targets at each test point."""
    noise: Spread = 0.1
    """The standard deviation of the noise."""

    def check(self) -> None:
        super().check()
        limits.enforce("RESAMPLED_VALUES", self.n_repeat * self.n_train, "n_train")
        limits.enforce("RESAMPLED_VALUES", self.n_repeat * self.n_test, "n_test")


class Resampled(DataSection):
    n_repeat: Repeats = 200
    """The number of bootstrap samples."""
    test_fraction: Annotated[float, Number(0, 0.9, above=True)] = 0.3
    """The share of rows that is held out."""


class ResampledCsv(Resampled, TargetCsv):
    """Bootstrap samples of your table. The target is numbers, or labels with `loss: zero_one`."""


class ResampledBundle(Resampled, TargetBundle):
    """A table that comes with scikit-learn, resampled as a file is."""


StudyData = Annotated[
    RepeatedFunction | ResampledCsv | ResampledBundle,
    Field(discriminator="kind"),
    kind_defaults_to("two_bumps"),
]


class _OfModel(Section):  # A base, so that its key comes first.
    model: Name | None = None
    """A key of `models`. Left out, the first."""


class Sweep(ValueSweep, _OfModel):
    """One model's terms as one setting varies, in `sweep.png`."""


class ResamplingAnimation(Playback):
    """`animation: false` leaves only the stills."""

    fps: Annotated[float, Number(0.1, 50, why="a GIF cannot play faster")] = 5.0
    """Frames a second."""


def _usual_loss(earlier_keys: dict[str, Any]) -> Literal["squared", "zero_one"]:
    data = earlier_keys.get("data")
    has_labels = isinstance(data, ResampledBundle) and data.kind != "diabetes" and not data.target
    return "zero_one" if has_labels else "squared"


def _tree_and_bagging(earlier_keys: dict[str, Any]) -> dict[str, Spec]:
    task = "Classifier" if earlier_keys.get("loss") == "zero_one" else "Regressor"
    tree = {"class": f"DecisionTree{task}"}
    return {"Tree": tree, "Bagging(Tree)": {"class": f"Bagging{task}", "estimator": tree}}


class BiasVariance(FigureSettings):
    """Models fitted to many training sets, and their error split into its terms."""

    seed: Seed = 0
    """Decides the fits of this figure alone, and its data unless that has a seed."""
    random_stream: Annotated[Literal["independent", "shared"], Keyword] = "independent"
    """`shared` fits the models in turn from one stream, on one core, as the article did."""
    data: StudyData = Field(default_factory=RepeatedFunction)
    loss: Annotated[Literal["squared", "zero_one"], Keyword] = Field(default_factory=_usual_loss)
    """`zero_one` is for classifiers, on a table. Left out, `squared`, but for bundled labels."""
    models: Annotated[dict[Name, Estimator], Field(min_length=1, max_length=MOST_MODELS)] = Field(
        default_factory=_tree_and_bagging
    )
    """By name: a scikit-learn `class` and its parameters. Left out, a tree and its bagging."""
    sweep: Sweep | None = None
    repeats_per_job: Annotated[int, Number(1, limits.REPEATS, whole=True)] = 250
    """Training sets in one Snakemake job. Lower it to spread slow fits over a cluster."""
    animation: Annotated[ResamplingAnimation | None, switchable(ResamplingAnimation)] = Field(
        default_factory=ResamplingAnimation
    )
    style: Style = Field(default_factory=Style)

    def step_count(self, figures: AllFigures) -> int:
        return self.data.n_repeat

    @property
    def swept_model(self) -> str:
        return (self.sweep and self.sweep.model) or next(iter(self.models))

    @property
    def swept_subject(self) -> str | None:
        """The swept model's class, where its own name may tell one value of the swept setting."""
        assert self.sweep
        spec = self.models[self.swept_model]
        owner, own_name = settable(spec).get(self.sweep.param, ({}, ""))
        is_pinned = own_name in owner and (
            len(self.models) > 1 or str(owner[own_name]) in self.swept_model
        )
        return final_step(spec)[1]["class"] if is_pinned else None

    @property
    def keeps_missing(self) -> bool:
        """Models are compared on the same rows, so gaps stay only if every one fills them in."""
        return all(map(imputes, [*self.models.values(), *(spec for spec, _ in self.swept())]))

    def swept(self) -> list[tuple[Spec, int | None]]:
        """For each sweep value, the estimator and the size of its training sets, if that varies."""
        if self.sweep is None:
            return []
        base = self.models[self.swept_model]
        if self.sweep.param == "n_train":
            return [(base, size) for size in self.sweep.values]
        return [(spec_with(base, self.sweep.param, value), None) for value in self.sweep.values]

    def check(self) -> None:
        if self.loss == "zero_one" and isinstance(self.data, RepeatedFunction):
            message = f"zero_one needs labels from a table, but {self.data.kind} is a curve"
            raise InputError(message, "loss")
        for name, spec in self.models.items():
            self._check_role(spec, "models", name)
        if self.swept_model not in self.models:
            hint = suggestion(self.swept_model, self.models)
            raise InputError(f"no model has this name; {hint}", "sweep", "model")
        check_names(self.style, list(self.models))
        swept = self.swept()
        sizes = sum(size or 0 for _, size in swept)
        limits.enforce("SWEPT_POINTS", self.data.n_repeat * sizes, "sweep", "values")
        for at, (spec, size) in enumerate(swept):
            self._check_role(spec, "sweep", "values", at)
            limits.enforce("RESAMPLED_VALUES", self.data.n_repeat * (size or 0), "sweep", "values")
        specs = [*self.models.values(), *(spec for spec, _ in swept)]
        if isinstance(
            self.data, RepeatedFunction
        ):  # A file's size is checked once it has been read.
            limits.enforce(
                "PREDICTIONS", self.data.n_repeat * self.data.n_test * len(specs), "data"
            )
        limits.enforce("FITS", self.data.n_repeat * sum(map(members, specs)), "data", "n_repeat")

    def _check_role(self, spec: Spec, *key: str | int) -> None:
        estimator, role = role_of(spec)
        wrong, loss = (
            ("classifier", "zero_one") if self.loss == "squared" else ("regressor", "squared")
        )
        if role == "other":
            raise InputError(f"{estimator} is not a regressor or a classifier", *key)
        if role == wrong:
            other = twin_of(estimator) or "another model"
            raise InputError(f"{estimator} is a {wrong}; use {other}, or `loss: {loss}`", *key)


@dataclass(frozen=True)
class FitUnit:
    """One estimator, fitted to one stretch of repeats.

    Its id leaves out the other units, so a new job can take over what an earlier one has fitted.
    """

    id: str
    spec: dict[str, Any]
    size: int | None  # Of the training sets, in a sweep over that


@dataclass(frozen=True)
class SweptModel:
    model: str
    subject: str | None  # What to call the model, if not by its name
    param: str
    values: list[Any]
