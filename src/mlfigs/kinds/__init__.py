"""The kinds of figure. Each is a folder of these modules, loaded only when they are needed:

settings   `FIGURE`, its section of the config, and `HEADINGS` for the reference
plan       `plan`, which asks for its jobs
steps      the functions that those jobs run
pictures   `draw_stills` and `animate`, likewise
prose      `metrics`, `describe` and `summary`
"""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from mlfigs.kinds.narration import Narrator


@dataclass(frozen=True)
class Kind:
    package: str

    def module_name(self, name: str) -> str:
        return f"{__name__}.{self.package}.{name}"

    def module(self, name: str) -> Any:
        return import_module(self.module_name(name))

    @property
    def settings(self) -> Any:
        return self.module("settings")

    @property
    def prose(self) -> Narrator:
        return self.module("prose")


# By their section of the config. A kind may build on figures of those before it.
KINDS = {
    "classification": Kind("classification"),
    "regression": Kind("regression"),
    "comparisons": Kind("comparison"),
    "bias_variance": Kind("bias_variance"),
}
