"""Settings of points that lie along a known function."""

from typing import Annotated, Literal

from pydantic import Field

from mlfigs import limits
from mlfigs.errors import InputError
from mlfigs.settings.fields import Coordinate, DataSection, Number

FunctionName = Literal["two_bumps", "sine", "step", "polynomial"]
Size = Annotated[int, Number(2, limits.POINTS, whole=True)]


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
