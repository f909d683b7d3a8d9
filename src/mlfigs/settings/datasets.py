"""Settings of datasets: points in classes, and points with a number to predict."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field

from mlfigs import limits
from mlfigs.errors import InputError
from mlfigs.settings.fields import (
    Coordinate,
    DataSection,
    Name,
    Number,
    Spread,
    kind_defaults_to,
    one_or_list,
)
from mlfigs.settings.tables import CsvFile, Names, TargetBundle, TargetCsv

FunctionName = Literal["two_bumps", "sine", "step", "polynomial"]
Size = Annotated[int, Number(2, limits.POINTS, whole=True)]
Point = tuple[Coordinate, Coordinate]
PerClass = Annotated[int, Number(1, limits.POINTS // 2, whole=True)]
HeldOut = Annotated[float, Number(0, 0.9)]


class Function(DataSection):
    kind: FunctionName = "two_bumps"
    coefficients: Annotated[list[Coordinate], Field(min_length=1, max_length=16)] | None = None
    """For `polynomial`, from the constant up: `[4, 3]` is 4 + 3x."""
    x_range: tuple[Coordinate, Coordinate] = (-5.0, 5.0)
    """x is uniform between these."""

    def check(self) -> None:
        if (self.kind == "polynomial") != bool(self.coefficients):
            raise InputError("go with `kind: polynomial`, as in [4, 3] for 4 + 3x", "coefficients")
        (low, high), reach = self.x_range, max(map(abs, self.x_range))
        if not high - low > 1e-6 * max(reach, 1):
            raise InputError("must be [low, high], with low below high", "x_range")
        terms = (abs(factor) * reach**power for power, factor in enumerate(self.coefficients or []))
        limits.enforce("MAGNITUDE", sum(terms), "coefficients")


def for_each(value: Any, classes: int) -> list[Any]:
    return value if isinstance(value, list) else [value] * classes


class Generated(DataSection):
    samples_per_class: PerClass = 100
    """Points in each class, held-out ones included."""
    test_fraction: HeldOut = 0.0
    """The share of each class that is held out of training and drawn hollow."""

    @property
    def class_count(self) -> int:
        return 2

    @property
    def class_sizes(self) -> list[int]:
        return for_each(self.samples_per_class, self.class_count)

    def check(self) -> None:
        limits.enforce("POINTS", sum(self.class_sizes), "samples_per_class")


class Blobs(Generated):
    """A Gaussian cloud for each class."""

    kind: Literal["blobs"] = "blobs"
    centers: Annotated[list[Point], Field(min_length=2, max_length=limits.CLASSES)] = [
        (2.5, 2.5),
        (7.5, 7.5),
    ]
    """An `[x, y]` for each class."""
    std: Annotated[Spread | list[Spread], one_or_list(Spread)] = 1.8
    """The standard deviation of every cloud, or a list with one for each."""
    samples_per_class: Annotated[PerClass | list[PerClass], one_or_list(PerClass)] = 40  # type: ignore[assignment]
    """Points in each class, held-out ones included: one number, or a list with one for each."""

    @property
    def class_count(self) -> int:
        return len(self.centers)

    def check(self) -> None:
        for key in ("std", "samples_per_class"):
            if (count := len(for_each(getattr(self, key), self.class_count))) != self.class_count:
                raise InputError(f"has {count} values for {self.class_count} centers", key)
        super().check()


class Rings(Generated):
    """One class inside a ring of the other."""

    kind: Literal["rings"] = "rings"
    radii: tuple[Spread, Spread] = (0.0, 4.0)
    """`[inner, outer]`. An inner radius of 0 is a blob."""
    std: Spread = 0.6
    """The standard deviation of the noise on each point."""

    def check(self) -> None:
        if self.radii[0] >= self.radii[1]:
            raise InputError("must be [inner, outer], with inner below outer", "radii")


class Moons(Generated):
    """Two interleaved half circles."""

    kind: Literal["moons"] = "moons"
    std: Spread = 0.15
    """The standard deviation of the noise on each point."""


class Xor(Generated):
    """Four clouds at (±1, ±1), opposite ones sharing a class."""

    kind: Literal["xor"] = "xor"
    std: Spread = 0.4
    """The standard deviation of every cloud."""


class Spirals(Generated):
    """An arm for each class, out to radius 1."""

    kind: Literal["spirals"] = "spirals"
    arms: Annotated[int, Number(2, limits.CLASSES, whole=True)] = 2
    """The number of classes."""
    turns: Annotated[float, Number(0, 10, above=True)] = 1.25
    """How many turns each arm makes."""
    std: Spread = 0.04
    """The standard deviation of the noise on each point."""

    @property
    def class_count(self) -> int:
        return self.arms


class LabelledCsv(CsvFile):
    """Your own points."""

    features: Names
    """One column or more. Two are the horizontal and the vertical axis."""
    label: Name
    """The column of classes."""
    test_fraction: HeldOut = 0.0
    """The share of each class that is held out of training and drawn hollow."""

    def check(self) -> None:
        self.check_columns([*self.features, self.label])


class LabelledBundle(DataSection):
    """A table that comes with scikit-learn."""

    kind: Literal["iris", "wine", "breast_cancer"]
    features: Names | None = None
    """One column or more, or `all`. Left out, a pair that tells the classes well apart."""
    test_fraction: HeldOut = 0.0
    """The share of each class that is held out of training and drawn hollow."""


LabelledData = Annotated[
    Blobs | Rings | Moons | Xor | Spirals | LabelledCsv | LabelledBundle,
    Field(discriminator="kind"),
    kind_defaults_to("blobs"),
]


class NoisyFunction(Function):
    """A known function of x, with Gaussian noise."""

    kind: FunctionName = "sine"
    n_train: Size = 30
    """Training points. Left out in a sweep over `n_train`, its largest value."""
    n_test: Annotated[int, Number(0, limits.POINTS, whole=True)] | None = None
    """Held-out points, drawn hollow. Left out, 100 for a sweep or an ensemble, and else none."""
    noise: Spread | None = None
    """Its standard deviation. Left out, 0.3 of the function's own."""

    def check(self) -> None:
        super().check()
        limits.enforce("POINTS", self.n_train + (self.n_test or 0), "n_train")

    def resolved(self, needs_test: bool, size: int) -> Self:
        usual = {"n_test": 100 * needs_test if self.n_test is None else self.n_test}
        if size and "n_train" not in self.model_fields_set:
            usual["n_train"] = min(size, limits.POINTS)
        return self.model_copy(update=usual)


class _HeldOutShare(DataSection):
    test_fraction: HeldOut | None = None
    """Held out and drawn hollow. Left out, 0.3 for an ensemble or a sweep without folds."""

    def resolved(self, needs_test: bool, size: int) -> Self:
        share = 0.3 * needs_test if self.test_fraction is None else self.test_fraction
        return self.model_copy(update={"test_fraction": share})


class MeasuredCsv(_HeldOutShare, TargetCsv):
    """Your own points. With one feature, the fit is drawn along it."""


class MeasuredBundle(_HeldOutShare, TargetBundle):
    """A table that comes with scikit-learn."""


MeasuredData = Annotated[
    NoisyFunction | MeasuredCsv | MeasuredBundle,
    Field(discriminator="kind"),
    kind_defaults_to("sine"),
]
