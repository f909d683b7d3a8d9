"""Classification: a classifier on points in classes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from mlfigs.errors import InputError, under
from mlfigs.methods.runs.with_model import Recorded, WithModel, model_parser
from mlfigs.settings.datasets import (
    Blobs,
    Generated,
    LabelledData,
)
from mlfigs.settings.descent import Model, OwnModel
from mlfigs.settings.estimators import (
    Spec,
)
from mlfigs.settings.fields import Keywords, Name
from mlfigs.settings.style import Style

if TYPE_CHECKING:
    from mlfigs.data.dataset import Dataset

ClassPicture = Literal[
    "dataset", "boundary", "decision", "sweep", "loss", "landscape", "hidden", "filmstrip",
    "confusion", "roc", "precision_recall",
]  # fmt: skip
# Wider pictures get their regions traced twice as finely.
_WIDEST_AT_USUAL_DETAIL = 1100


class Classification(WithModel):
    """A dataset, and a model over its iterations, its members, or the values of a sweep."""

    FILM, STILL, SCORE, ROLE = "boundary", "decision", "accuracy", "classifier"

    data: LabelledData = Field(default_factory=Blobs)  # type: ignore[assignment]
    plane: tuple[Name, Name] | None = None
    """Of more than two features, those to draw on. Left out, the principal components."""
    positive: Name | None = None
    """Of two classes, the one that ROC and precision-recall are about. Left out, the rarer."""
    model: Annotated[Model | Recorded | Spec, model_parser(Model)] = Field(default_factory=Model)
    """One of ours, a recording, or a scikit-learn `class` and its parameters."""
    pictures: Annotated[list[ClassPicture], Keywords] | None = None  # type: ignore[assignment]

    def dataset(self, table: bytes) -> "Dataset":
        from mlfigs.data.slices import sliced
        from mlfigs.data.sources import labelled

        with under("data"):
            dataset = labelled(self.data, table)
        if self.plane and dataset.points.shape[1] <= 2:
            raise InputError("is for more than two features", "plane")
        return sliced(dataset.with_positive(self.positive), self.plane)

    @property
    def sizes(self) -> tuple[int, int]:
        sizes = self.data.class_sizes if isinstance(self.data, Generated) else [0, 0]
        return len(sizes), sum(sizes)

    def offers(self) -> dict[str, object]:
        return super().offers() | dict.fromkeys(["confusion", "roc", "precision_recall"])

    def sampling(self, style: Style, pictures: Sequence[str]) -> dict[str, Any]:
        if isinstance(self.model, OwnModel):  # It is asked as it is drawn.
            return {}
        own = {"ylim": style.ylim, "detail": detail_for(style), "has_bands": "decision" in pictures}
        return super().sampling(style, pictures) | own

    def check(self) -> None:
        super().check()
        if self.plane and (isinstance(self.data, Generated) or self.plane[0] == self.plane[1]):
            raise InputError("names two different features, of a table that has more", "plane")


def detail_for(style: Style) -> int:
    return 1 if style.width <= _WIDEST_AT_USUAL_DETAIL else 2
