"""Each model fitted to each training set."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from joblib import Parallel, delayed

from mlfigs.arrays import Floats
from mlfigs.bias_variance.estimators import families, fit_family
from mlfigs.bias_variance.records import Fits, TrainingSets
from mlfigs.bias_variance.samples import saved_state
from mlfigs.config.estimators import Spec
from mlfigs.errors import InputError


def fit_independently(
    specs: Sequence[Spec],
    training: TrainingSets,
    test_features: Floats,
    repeats: range,
    seed: int,
    cores: int = 1,
    progress: Callable[[float], None] = lambda share: None,
) -> Iterator[tuple[int, Fits]]:
    """Each spec's index and fits. A fit's seed depends on its repeat and on nothing else.

    An error's key is the index of its spec.
    """
    groups = families(specs)
    # Workers import scikit-learn side by side; this process never does.
    with Parallel(cores, return_as="generator") as parallel:
        for done, group in enumerate(groups):
            family = [specs[index] for index in group]
            predictions = np.empty((len(group), len(repeats), len(test_features)))
            tasks = (
                delayed(fit_family)(
                    family, training.of_repeat(at), test_features, (seed, at), at == repeats[0]
                )
                for at in repeats
            )
            try:
                for at, found in enumerate(parallel(tasks)):
                    predictions[:, at] = found
                    progress((done + at / len(repeats)) / len(groups))
            except InputError as error:
                raise InputError(error.message, group[-1]) from None
            yield from (
                (index, Fits(fits, [])) for index, fits in zip(group, predictions, strict=True)
            )


def fit_from_stream(
    spec: Spec, training: TrainingSets, test_features: Floats, stream: list[object]
) -> Fits:
    """One model's fits, drawing from NumPy's global stream as the published script does."""
    np.random.set_state(tuple(stream))  # type: ignore[arg-type]
    predictions = [
        fit_family([spec], training.of_repeat(at), test_features, None, validate=at == 0)[0]
        for at in range(len(training.rows))
    ]
    return Fits(np.array(predictions), saved_state(np.random))
