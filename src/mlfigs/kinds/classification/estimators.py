"""Fitting a scikit-learn classifier, and keeping what it predicts."""

from collections.abc import Callable

from mlfigs.data.dataset import Dataset
from mlfigs.kinds.stepwise.fitting import blamed
from mlfigs.models.classifier import fitted_classifier
from mlfigs.models.estimators import estimator_class
from mlfigs.models.guards import quietly
from mlfigs.models.outlines import Window
from mlfigs.models.traced import Tracing
from mlfigs.models.tracing import Tracer, accuracies
from mlfigs.settings.estimators import Spec, final_step
from mlfigs.words import those


def traced(
    spec: Spec,
    dataset: Dataset,
    seed: int,
    window: Window,
    detail: int,
    members: list[int],
    is_last: bool,
    has_bands: bool,
    starting: Callable[[], None],
) -> Tracing:
    """`starting` is called before the fit, and again before each snapshot."""
    estimator_class(final_step(spec)[1])  # Importing is no part of a fit's time.
    with blamed(spec), quietly() as is_unconverged:
        starting()
        classifier = fitted_classifier(spec, dataset, seed)
        if members:  # Boosting may have stopped early.
            size = len(classifier.final.estimators_)
            members = sorted({min(count, size) for count in members})
        snapshots = []
        starting()
        for snapshot in Tracer(dataset, window, detail).snapshots(
            classifier, members, is_last, has_bands
        ):
            snapshots.append(snapshot)
            starting()
        inputs = dataset.inputs(dataset.points)
        answers = classifier.staged_predictions(inputs) if members else [classifier.predict(inputs)]
        scores = [accuracies(dataset, predicted) for predicted in answers]
        caveats = {"unconverged": is_unconverged(), "rescaled": classifier.units.is_changed}
        return Tracing(snapshots, members, window, scores, those(caveats))
