"""Regression: a regressor on points with a number to predict."""

from typing import Annotated

from pydantic import Field

from mlfigs.methods.runs.with_model import Recorded, WithModel, model_parser
from mlfigs.settings.datasets import NoisyFunction
from mlfigs.settings.descent import CurveModel
from mlfigs.settings.estimators import Spec


class Regression(WithModel):
    """Points, and a regressor over its iterations, its members, or the values of a sweep."""

    ROLE = "regressor"

    model: Annotated[CurveModel | Recorded | Spec, model_parser(CurveModel)] = Field(
        default_factory=CurveModel
    )
    """One of ours, a recording, or a scikit-learn `class` and its parameters."""

    @property
    def sizes(self) -> tuple[int, int]:
        return 0, self.data.n_train if isinstance(self.data, NoisyFunction) else 0

    def offers(self) -> dict[str, object]:
        has_path = self.sweep or isinstance(self.model, CurveModel)
        return super().offers() | ({"coefficients": None} if has_path else {})
