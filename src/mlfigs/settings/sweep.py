"""A setting and the values that it takes."""

from typing import Annotated

from pydantic import Field, ValidationError

from mlfigs import limits
from mlfigs.errors import InputError
from mlfigs.settings.estimators import Parameter, Spec, parse_value, with_parameter
from mlfigs.settings.fields import Name, Section, shown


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

    def specs(self, base: Spec) -> list[Spec]:
        """An estimator at each value."""
        try:
            return [parse_value(with_parameter(base, self.param, value)) for value in self.values]
        except InputError as error:
            raise InputError(error.message, "sweep", "param") from None
        except ValidationError as error:
            raise InputError(error.errors()[0]["msg"], "sweep", "values") from None
