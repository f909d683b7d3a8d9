"""One fitted model, as a still."""

from collections.abc import Sequence
from typing import Any

from mlfigs.api.drawing import Drawing
from mlfigs.api.given import Labelled, Pair
from mlfigs.api.guest import Guest, undisturbed
from mlfigs.api.onlooker import Onlooker
from mlfigs.api.options import Options, as_keywords
from mlfigs.api.readings import Reading
from mlfigs.kinds.classification.pictures import stills_of
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.kinds.classification.plan import detail_for
from mlfigs.kinds.classification.window import window_for
from mlfigs.models.progression import Steps
from mlfigs.models.traced import Traced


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
    options, given = Options.of(style), Labelled.of(X, y, test, plane)
    guest, look = Guest(model, given.columns), options.look
    window = window_for(given.dataset, look.xlim, look.ylim)
    with undisturbed():
        snapshot = Onlooker(given, window, detail_for(options.style), outputs).snapshot(guest)
    run = Run("", given.dataset, Traced([snapshot], Steps("members", [1]), window), guest.name)
    return Drawing(stills_of([run])["decision"], options)
