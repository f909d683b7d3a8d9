"""Asking the caller's model, and leaving no trace on their training."""

import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from inspect import ismethod, signature
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs.api.arrays import as_array, is_torch
from mlfigs.api.given import CallersData
from mlfigs.arrays import Floats
from mlfigs.errors import InputError
from mlfigs.models.asking import Answers, Asker
from mlfigs.models.guards import optional, reason_of
from mlfigs.settings.estimators import NAMED_LISTS, Spec, model_name


@contextmanager
def undisturbed(model: Any = None) -> Iterator[None]:
    """Put back random streams and modes afterwards, and hold back warnings meanwhile."""
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(np.errstate(all="ignore"))
        stack.callback(np.random.set_state, np.random.get_state())
        stack.callback(random.setstate, random.getstate())
        if torch := sys.modules.get("torch"):
            stack.enter_context(_evaluating(torch, getattr(model, "__self__", model)))
            if "torch._dynamo" in sys.modules and hasattr(torch.compiler, "set_stance"):
                # Compiled code would be compiled again for each of our batches.
                stack.enter_context(torch.compiler.set_stance("force_eager"))
        yield


@contextmanager
def _evaluating(torch: Any, model: Any) -> Iterator[None]:
    """Eval mode for the model, and by a hook for each module that a plain function calls."""
    modes: dict[Any, bool] = {}

    def to_eval_mode(module: Any, inputs: object) -> None:
        if module not in modes:
            # All are read first, since a compiled module shares its mode with the one inside.
            modes.update({part: part.training for part in module.modules() if part not in modes})
            for part in module.modules():
                part.training = False

    hook = torch.nn.modules.module.register_module_forward_pre_hook(to_eval_mode)
    devices = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else []
    try:
        if is_torch(model, "Module"):  # Calling its `forward` would pass by the hook.
            to_eval_mode(model, None)
        with torch.no_grad(), torch.random.fork_rng(devices):
            yield
    finally:
        hook.remove()
        for module, was_training in modes.items():
            module.training = was_training


@dataclass(frozen=True)
class ModelAdapter:
    """An estimator, a torch module or a function, asked in the types of the caller's X."""

    model: Any
    given: CallersData
    is_exact: bool = False  # Whether it must have integers where X has them

    def __post_init__(self) -> None:
        model = self.model
        if isinstance(model, type) or not (self.is_estimator or callable(model)):
            raise InputError(
                "the model must be a fitted estimator, a torch module or a function of X, "
                f"not {getattr(model, '__name__', type(model).__name__)}"
                + (", which is a class" if isinstance(model, type) else "")
                + ("; pass its .forward" if hasattr(model, "forward") else "")
            )

    @property
    def is_estimator(self) -> bool:
        return hasattr(self.model, "predict") and not is_torch(self.model, "Module")

    @property
    def name(self) -> str:
        """The names of the model's class and its parts; empty for a function or a module."""
        return model_name(_as_spec(self.model)) if self.is_estimator else ""

    @property
    def is_scikit_learns(self) -> bool:
        return type(self.model).__module__.startswith("sklearn.") and self.is_estimator

    @cached_property
    def role(self) -> str | None:
        return role_said(self.model)

    @cached_property
    def asker(self) -> Asker:
        return Asker(self.given.inputs, self.model)

    def presented(self, rows: Floats) -> Any:
        return self.given.columns.presented(rows, self.is_exact)

    def __call__(self, inputs: Floats, method: str = "predict") -> Answers:
        """The model's answers for (inputs, n), each a value or a row of them."""
        with self.failures_quoted():
            values, is_given = self.asker(
                lambda rows: self.call(self.presented(rows), method), inputs.T
            )
        if values.dtype.kind == "f" and not np.isfinite(values.sum()):
            values = np.clip(np.nan_to_num(values.astype(np.float64)), -1e100, 1e100)
        return Answers(values, is_given)

    @contextmanager
    def failures_quoted(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # The caller's code, so its traceback is kept.
            if type(error).__name__ == "NotFittedError":
                message = f"{self.name} is not fitted; give it after its fit or partial_fit"
                raise InputError(message) from None
            message = f"the model raised {type(error).__name__} on your points: {reason_of(error)}"
            raise InputError(message) from error

    def call(self, table: Any, method: str = "predict") -> NDArray[Any]:
        """The model's answers for a table of X's type, as (n,) or (n, outputs)."""
        count, answer = len(table), self._answer(table, method)
        if isinstance(answer, tuple | dict) or answer is None:
            raise InputError(
                f"the model returns a {type(answer).__name__}; "
                "pass a function of X that returns only the predictions"
            )
        values = as_array(answer, "what the model returns")
        values = values[0] if values.shape == (1, count) else values
        values = values.reshape(1, -1) if count == 1 and values.size > 0 else values  # If squeezed
        if values.ndim not in (1, 2) or len(values) != count:
            hint = "; transpose it" if values.ndim == 2 and values.shape[1] == count else ""
            raise InputError(
                f"for {count:,} points the model returns the shape {values.shape}; "
                f"it needs one row for each point{hint}"
            )
        return values[:, 0] if values.shape[1:] == (1,) else values

    def _answer(self, table: Any, method: str) -> Any:
        model = self.model
        if hasattr(model, "inplace_predict"):  # XGBoost's Booster, whose `predict` needs a DMatrix
            return model.inplace_predict(table)
        own = getattr(model, method) if self.is_estimator else model
        if is_torch(module := getattr(model, "__self__", model), "Module"):
            table = self._tensor(table, module)
        elif not self.is_estimator:
            table = self.given.columns.for_function(table)
        is_keras = ismethod(own) and {"verbose", "batch_size"} <= _parameters(own.__func__)
        return own(table, verbose=0, batch_size=len(table)) if is_keras else own(table)

    def _tensor(self, table: Any, module: Any) -> Any:
        """A table as a tensor on the module's device, and unless of integers, at its precision."""
        torch = sys.modules["torch"]
        like = next((one for one in module.parameters() if one.is_floating_point()), torch.empty(0))
        if not is_torch(table, "Tensor"):
            array = as_array(table, "X")
            table = torch.tensor(array if array.dtype.kind in "iuf" else array.astype(np.float64))
        keeps_type = self.is_exact and not table.is_floating_point()
        return table.to(like.device, table.dtype if keeps_type else like.dtype)


def role_said(model: Any) -> str | None:
    """What a model says that it is, such as "classifier", "regressor" or "clusterer"."""
    return optional(lambda: model.__sklearn_tags__().estimator_type)


@lru_cache
def _parameters(function: Any) -> set[str]:
    return set(optional(lambda: signature(function).parameters) or ())


def _as_spec(estimator: Any) -> Spec:
    """The classes of an estimator and its parts, as a config would write them."""
    spec: Spec = {"class": type(estimator).__name__}
    for name, value in getattr(estimator, "__dict__", {}).items():
        if name in NAMED_LISTS and isinstance(value, list):
            spec[name] = [[step[0], _as_spec(step[1])] for step in value if hasattr(step[1], "fit")]
        elif name in ("estimator", "regressor") and hasattr(value, "fit"):
            spec[name] = _as_spec(value)
    return spec
