"""A model that was trained elsewhere."""

from typing import Annotated, Any, Literal

from mlfigs.settings.fields import Keyword, Name, Section, keyword


class Recorded(Section):
    """What `mlfigs.Recorder` saved. It holds its own data."""

    kind: Annotated[Literal["recording"], Keyword] = "recording"
    path: Name
    """An .npz file, relative to the config."""


def is_recorded(model: Any) -> bool:
    """Whether a `model` section, not yet validated, names a recording."""
    return isinstance(model, dict) and (
        "path" in model or keyword(model.get("kind")) == "recording"
    )
