"""Regenerate the figures of machine-learning articles from one config.yaml."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from mlfigs.errors import InputError

if TYPE_CHECKING:
    from mlfigs.api.drawing import Drawing
    from mlfigs.api.recorder import Recorder
    from mlfigs.api.stills import boundary, fit
    from mlfigs.api.studies import Study, decompose

__all__ = ["Drawing", "InputError", "Recorder", "Study", "boundary", "decompose", "fit"]
__version__ = "0.2.0"

PACKAGE = Path(__file__).parent
# A wheel carries the workflow inside the package; a checkout keeps it at the top level.
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
SNAKEFILE = str(WORKFLOW / "Snakefile")

# Loaded on first use, so that `import mlfigs` costs nothing.
_HOMES = {
    "Drawing": "drawing",
    "Recorder": "recorder",
    "Study": "studies",
    "boundary": "stills",
    "decompose": "studies",
    "fit": "stills",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'mlfigs' has no attribute {name!r}")
        return getattr(import_module(f"mlfigs.api.{_HOMES[name]}"), name)
