"""One fitted model, as a still."""

from collections.abc import Sequence
from typing import Any

from mlfigs.api.adapter import undisturbed
from mlfigs.api.agreement import verified
from mlfigs.api.boundary_sampler import BoundarySampler
from mlfigs.api.drawing import Drawing
from mlfigs.api.fit_sampler import FitSampler
from mlfigs.api.given import Pair, parts_of
from mlfigs.api.options import Options, as_keywords
from mlfigs.api.readings import Reading
from mlfigs.pictures import pictures_of
from mlfigs.pictures.view import Scene


@as_keywords()
def boundary(
    model: Any,
    X: Any,
    y: Any,
    *,
    test: Pair | None = None,
    outputs: Reading | None = None,
    plane: Sequence[str | int] | None = None,
    **style: Any,
) -> Drawing:
    """A fitted classifier's regions under the points, as in a config's decision.png.

    `model` is an estimator, a torch module, or a function of X that returns labels,
    probabilities or logits; `outputs` says which, where that cannot be told. `test` is an
    (X, y) to draw hollow. Of more than two columns, `plane` names those to draw on. Other
    keywords are the config's style keys.
    """
    options = Options.of(style)
    sampler = BoundarySampler(parts_of(X, y, test), options, outputs, plane, model=model)
    return _drawing(model, sampler, "decision", options)


@as_keywords()
def fit(model: Any, X: Any, y: Any, *, test: Pair | None = None, **style: Any) -> Drawing:
    """A fitted regressor's curve through the points, as in a config's fit.png.

    With several columns, it shows predicted against actual. Arguments are as for `boundary`.
    """
    options = Options.of(style)
    return _drawing(model, FitSampler(parts_of(X, y, test), options), "fit", options)


def _drawing(
    model: Any, sampler: BoundarySampler | FitSampler, name: str, options: Options
) -> Drawing:
    with undisturbed(model):
        run = sampler.exact(verified(model, sampler.given))
    return Drawing(pictures_of(Scene([run]))[name], options, run.dataset.rows_left_out)
