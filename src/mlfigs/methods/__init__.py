"""The table of methods, by their section of the config.

A method's family is a package of these modules, each loaded only when it is needed:

plan      `plan`, which asks for a figure's jobs
jobs      the functions of the rules that compute
pictures  `pictures`, which gives `draw_stills` and `animate` what to draw
prose     `metrics`, `describe` and `summary`
"""

from dataclasses import dataclass
from importlib import import_module
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Method:
    path: str  # Of its settings' class, within this package
    family: str = "runs"

    @property
    def settings(self) -> Any:
        return resolve_name(f"{__name__}.{self.path}")

    def module_name(self, name: str) -> str:
        return f"{__name__}.{self.family}.{name}"

    def module(self, name: str) -> Any:
        return import_module(self.module_name(name))

    @property
    def prose(self) -> Any:
        return self.module("prose")


DRAWING_RULES = f"{__name__}.drawing"  # The module of `draw_stills` and `animate`
METHODS = {
    "classification": Method("classification:Classification"),
    "regression": Method("regression:Regression"),
    "comparisons": Method("comparison:Comparison"),
    "bias_variance": Method("bias_variance.settings:BiasVariance", "bias_variance"),
}
