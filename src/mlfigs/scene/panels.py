"""A panel: its axes, its marks, and the words that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from matplotlib.axes import Axes

from mlfigs.scene.axis import Axis
from mlfigs.scene.flow import Item
from mlfigs.scene.labels import Labelling
from mlfigs.scene.marks import Mark

# Artists from this z-order up lie over whatever an animation paints.
FOREGROUND = 5


@dataclass(eq=False)
class Panel:
    x: Axis
    y: Axis
    marks: Sequence[Mark] = ()
    heading: str = ""
    readout: Sequence[Item] = ()
    weight: float = 1.0  # Its share of the row's width
    same_scale: bool = False  # Widen an axis until a unit is equally long on both
    is_map: bool = False  # A frame and no grid, for panels that are filled with colour
    has_x_labels: bool = True
    step: int | None = None  # The one that it always shows, as in a filmstrip
    labelling: Labelling = field(default_factory=Labelling)
    axes: Axes = field(init=False)
