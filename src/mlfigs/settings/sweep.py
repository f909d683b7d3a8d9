"""A setting and the values that it takes."""

from typing import Annotated, Any

from pydantic import Field, ValidationError

from mlfigs import limits
from mlfigs.errors import InputError
from mlfigs.look import Look
from mlfigs.settings.estimators import (
    Parameter,
    Spec,
    is_estimator,
    model_name,
    parse_value,
    with_parameter,
)
from mlfigs.settings.fields import Name, Section, shown


def swept_heading(look: Look, sweep: dict[str, Any], model: dict[str, Any]) -> str:
    """A stored sweep's setting in words, with the model's name if that stays the same."""
    heading = look.parameter(sweep["param"], capital=True)
    if "class" not in model or any(map(is_estimator, sweep["values"])):
        return heading
    return look.say("named", value=heading, name=model_name(model))


class ValueSweep(Section):
    """One setting, and the values that it takes in turn."""

    param: Name
    """A `set_params` name such as `svc__C`, a path such as `train.l2`, or `n_train`."""
    values: Annotated[list[Parameter], Field(min_length=2, max_length=limits.SWEEP_VALUES)]
    """Numbers, words or `null`."""

    def check(self) -> None:
        for at, value in enumerate(self.values):
            if repr(value) in map(repr, self.values[:at]):
                raise InputError(f"{shown(value)} is given twice", "values", at)
            if self.param == "n_train" and not (type(value) is int and value >= 2):
                raise InputError(f"must be a whole number from 2, not {shown(value)}", "values", at)


def spec_with(base: Spec, param: str, value: Any) -> Spec:
    """An estimator at one value of a sweep."""
    try:
        return parse_value(with_parameter(base, param, value))
    except InputError as error:
        raise InputError(error.message, "sweep", "param") from None
    except ValidationError as error:
        raise InputError(error.errors()[0]["msg"], "sweep", "values") from None
