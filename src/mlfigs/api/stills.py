"""One fitted model, as a still."""

from collections.abc import Sequence
from typing import Any

from mlfigs.api.agreement import verified
from mlfigs.api.drawing import Drawing
from mlfigs.api.given import Labelled, Pair, parts_of
from mlfigs.api.guest import undisturbed
from mlfigs.api.onlooker import Onlooker
from mlfigs.api.options import Options, as_keywords
from mlfigs.api.readings import Reading
from mlfigs.api.tasks import Regressing
from mlfigs.kinds.classification.pictures import stills_of
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.kinds.classification.plan import detail_for
from mlfigs.kinds.classification.window import window_for
from mlfigs.kinds.regression import pictures as regression
from mlfigs.kinds.regression.estimators import Regressor
from mlfigs.kinds.regression.fits import Fits
from mlfigs.kinds.regression.pictures.run import run_of
from mlfigs.models.guards import optional
from mlfigs.models.progression import Steps
from mlfigs.models.traced import Traced
from mlfigs.models.tracing import accuracies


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
    options, given = Options.of(style), Labelled.of(parts_of(X, y, test), plane, model=model)
    look = options.look
    window = window_for(given.dataset, look.xlim, look.ylim)
    with undisturbed(model):
        guest = verified(model, given.given)
        snapshot = Onlooker(given, window, detail_for(options.style), outputs).snapshot(guest)
    assert snapshot.verdict
    steps = Steps("", [1])
    curves = steps.at_every_step([accuracies(given.dataset, snapshot.verdict.predicted)])
    run = Run("", given.dataset, Traced([snapshot], steps, window, curves), guest.name)
    return Drawing(stills_of([run])["decision"], options, rows_left_out=given.dataset.rows_left_out)


@as_keywords()
def fit(model: Any, X: Any, y: Any, *, test: Pair | None = None, **style: Any) -> Drawing:
    """A fitted regressor's curve through the points, as in a config's fit.png.

    With several columns, it shows predicted against actual. Arguments are as for `boundary`.
    """
    options = Options.of(style)
    task = Regressing(parts_of(X, y, test), None, options)
    with undisturbed(model):
        found = task.take(guest := verified(model, task.given))
        if guest.is_scikit_learns:
            regressor = Regressor(model, guest.presented, guest.asker)
            found = optional(regressor.with_insights, found, task.data, task.places) or found
    fits = Fits(task.places, [found], [found.errors])
    run = run_of("", task.data, Steps("", [1]), [fits], guest.name)
    return Drawing(
        regression.stills_of([run])["fit"], options, rows_left_out=task.data.rows_left_out
    )
