"""Asking the caller's model, and leaving no trace on their training."""

import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs.api.arrays import as_array, is_torch
from mlfigs.api.columns import Columns
from mlfigs.arrays import Floats
from mlfigs.errors import InputError
from mlfigs.models.classifier import BATCH
from mlfigs.models.guards import global_stream, reason_of
from mlfigs.settings.estimators import NAMED_LISTS, Spec, model_name


@contextmanager
def undisturbed() -> Iterator[None]:
    """Places far from the data make models warn of overflows that the caller never meets."""
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(np.errstate(all="ignore"))
        stack.enter_context(global_stream(np.random.get_state()))
        stack.callback(random.setstate, random.getstate())
        if "torch" in sys.modules:
            stack.enter_context(_evaluating(sys.modules["torch"]))
        yield


@contextmanager
def _evaluating(torch: Any) -> Iterator[None]:
    """A hook finds each module as it is called, so also those inside a plain function."""
    modes: dict[Any, bool] = {}

    def to_eval_mode(module: Any, inputs: object) -> None:
        for part in module.modules() if module not in modes else ():
            modes.setdefault(part, part.training)
            part.training = False

    hook = torch.nn.modules.module.register_module_forward_pre_hook(to_eval_mode)
    devices = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else []
    try:
        with torch.no_grad(), torch.random.fork_rng(devices):
            yield
    finally:
        hook.remove()
        for module, was_training in modes.items():
            module.training = was_training


class Guest:
    """An estimator, a torch module or a function, asked about (inputs, n)."""

    def __init__(self, model: Any, columns: Columns) -> None:
        self.model, self.columns = model, columns
        self._is_module = is_torch(model, "Module")
        self.is_estimator = hasattr(model, "predict") and not self._is_module
        if isinstance(model, type) or not (self.is_estimator or callable(model)):
            raise InputError(
                "the model must be a fitted estimator, a torch module or a function of X, "
                f"not {getattr(model, '__name__', type(model).__name__)}"
                + (", which is a class" if isinstance(model, type) else "")
                + ("; pass its .forward" if hasattr(model, "forward") else "")
            )

    @property
    def name(self) -> str:
        """Its class and those of its parts; empty for a function or a module."""
        return model_name(_as_spec(self.model)) if self.is_estimator else ""

    @property
    def is_scikit_learns(self) -> bool:
        return type(self.model).__module__.startswith("sklearn.") and self.is_estimator

    @property
    def role(self) -> str | None:
        """ "classifier" or "regressor", if it says so."""
        tags = getattr(self.model, "__sklearn_tags__", None)
        return tags().estimator_type if tags else None

    def __call__(self, inputs: Floats, method: str = "predict") -> NDArray[Any]:
        """(n,) or (n, outputs), all finite."""
        starts = range(0, inputs.shape[1], BATCH)
        values = np.concatenate([self._ask(inputs.T[at : at + BATCH], method) for at in starts])
        if values.dtype.kind == "f" and not np.isfinite(values.sum()):
            if np.isnan(values).any():
                raise InputError(
                    "the model returns NaN; if training diverged, lower the learning rate"
                )
            return np.clip(values.astype(np.float64), -1e100, 1e100)
        return values

    def _ask(self, rows: Floats, method: str) -> NDArray[Any]:
        try:
            answer = self._call(rows, method)
        except Exception as error:  # The caller's code, so its traceback is kept.
            if type(error).__name__ == "NotFittedError":
                raise InputError(
                    f"{self.name} is not fitted; give it after its fit or partial_fit"
                ) from None
            raise InputError(
                f"the model must take many points at once, one in each row, and failed on the "
                f"shape {rows.shape}: {reason_of(error)}"
            ) from error
        if isinstance(answer, tuple | dict) or answer is None:
            raise InputError(
                f"the model returns a {type(answer).__name__}; "
                "pass a function of X that returns only the predictions"
            )
        values = as_array(answer, "what the model returns")
        values = values[0] if values.shape == (1, len(rows)) else values
        if values.ndim not in (1, 2) or len(values) != len(rows):
            hint = "; transpose it" if values.ndim == 2 and values.shape[1] == len(rows) else ""
            raise InputError(
                f"for {len(rows):,} points the model returns the shape {values.shape}; "
                f"it needs one row for each point{hint}"
            )
        return values[:, 0] if values.shape[1:] == (1,) else values

    def _call(self, rows: Floats, method: str) -> Any:
        if self._is_module:
            torch = sys.modules["torch"]
            like = next(self.model.parameters(), torch.empty(0))
            return self.model(torch.tensor(rows, dtype=like.dtype, device=like.device))
        if self.is_estimator:
            return getattr(self.model, method)(self.columns.presented(rows))
        return self.model(self.columns.presented(rows, as_table=False))


def _as_spec(estimator: Any) -> Spec:
    """The classes of an estimator and its parts, as a config would write them."""
    spec: Spec = {"class": type(estimator).__name__}
    for name, value in getattr(estimator, "__dict__", {}).items():
        if name in NAMED_LISTS and isinstance(value, list):
            spec[name] = [[step[0], _as_spec(step[1])] for step in value if hasattr(step[1], "fit")]
        elif name in ("estimator", "regressor") and hasattr(value, "fit"):
            spec[name] = _as_spec(value)
    return spec
