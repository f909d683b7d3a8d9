"""Gradient descent that keeps the parameters of every iteration."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs.arrays import Floats
from mlfigs.data.dataset import Dataset
from mlfigs.errors import InputError
from mlfigs.models import starts
from mlfigs.models.network import Network
from mlfigs.models.snapshots import Trajectory
from mlfigs.settings.descent import OwnModel, Training, check_feasible
from mlfigs.words import those

# Past this, squares overflow and nothing can be drawn.
_OVERFLOW = 1e100


@np.errstate(all="ignore")  # Overflow is reported below, with its iteration.
def descend(
    dataset: Dataset,
    model: OwnModel,
    train: Training,
    seed: int,
    progress: Callable[[float], None] = lambda share: None,
    start_of: Training | None = None,
) -> Trajectory:
    """Train one of our models. With `start_of`, it starts where it would under those settings."""
    (inputs, targets), classes = _as_columns(dataset, held_out=False), len(dataset.classes)
    check_feasible(model, train, classes, len(dataset.targets), len(inputs))
    loss = "perceptron" if model.kind == "perceptron" else "cross-entropy" if classes else "squared"
    network = Network(model.layer_sizes(classes, len(inputs)), model.activation or "tanh", loss)
    start = descend(dataset, model, start_of, seed).parameters[0] if start_of else None
    start = np.array([*model.init.W, model.init.b]) if model.init else start
    set_up = starts.for_classes if classes else starts.for_numbers
    path, units, penalised = set_up(network, inputs, targets, model.bias, train, seed, start)
    tests = units.of(*_as_columns(dataset, held_out=True))

    steps = train.iterations + 1
    states, rows = np.empty((steps, len(network.is_weight))), np.zeros((steps, 5))
    for iteration, (parameters, fit) in zip(range(steps), path, strict=False):
        if not np.abs(parameters).max() + fit.loss < _OVERFLOW:
            raise InputError(
                f"the parameters overflowed at iteration {iteration}; lower the rate, "
                "or leave it out to have one chosen",
                "train",
                "learning_rate",
            )
        states[iteration] = parameters
        rows[iteration, :3] = fit.data_loss, fit.accuracy, fit.penalty
        if dataset.sizes[1]:
            rows[iteration, 3:] = network.evaluate(parameters, *tests, with_gradient=False)[:2]
        progress(iteration / steps)

    # The perceptron rule ends with its last mistake.
    names = "loss", "accuracy", "penalty", "test_loss", "test_accuracy"
    curves = dict(zip(names, rows[: iteration + 1].T, strict=True))
    if not classes:
        factor = 2 * units.targets.scale[0] ** 2
        parts = zip(("", "test_"), dataset.sizes, strict=True)
        curves = {
            f"{part}mse": factor * curves[f"{part}loss"] / size for part, size in parts if size
        }
    lacking = those({"penalty": not train.l1 + train.l2, "test_": not dataset.sizes[1]})
    curves = {name: curves[name] for name in curves if not name.startswith(tuple(lacking))}
    across, up = penalised.inputs.scale, penalised.targets.scale
    parameters = units.to_data(network, states[: iteration + 1])
    l1, l2 = train.l1 * across * up, train.l2 * across**2
    return Trajectory(network, model.bias, l1, l2, parameters, curves)


def _as_columns(dataset: Dataset, held_out: bool) -> tuple[Floats, NDArray[Any]]:
    points, targets = dataset.part(held_out)
    return np.ascontiguousarray(dataset.inputs(points)), targets
