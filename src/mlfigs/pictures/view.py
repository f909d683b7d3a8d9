"""What is to be pictured, its numbers, and what the views of classes and of numbers share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from mlfigs.arrays import Floats
from mlfigs.claims import attributed
from mlfigs.figure.axis import Axis
from mlfigs.figure.figure import Figure
from mlfigs.figure.items import Counter, Item, Quiet, Strong, Swatch, steady_counter
from mlfigs.figure.marks import Group, Lines, Mark, Shape
from mlfigs.figure.panel import Panel
from mlfigs.look import Look
from mlfigs.models.landscape import Landscape
from mlfigs.narration import is_sheet
from mlfigs.runs.run import Run
from mlfigs.words import score_text


@dataclass(frozen=True)
class Scene:
    runs: Sequence[Run]
    panels: Sequence[str] = ()  # Of the animation
    columns: int | None = None
    filmstrip: Sequence[Any] | None = None  # The values of its steps
    landscape: Landscape | None = None

    @property
    def run(self) -> Run:
        return self.runs[0]


class View:
    """Runs on their data, in panels that share what axes and colours they can."""

    # The phrases that head its main still, that of a named model, and its two sorts of filmstrip
    TITLES: ClassVar[tuple[str, str, str, str]]
    aspect: float  # That suits the data

    def __init__(self, runs: Sequence[Run], figure: Figure) -> None:
        self.runs, self.figure, self.look, self.theme = runs, figure, figure.look, figure.theme
        self.is_sheet = is_sheet(runs)

    def panel(self, run: Run, has_model: bool = True, is_final: bool = False) -> Panel:
        """A run's data under its model. `is_final` adds what is known only of the last step."""
        raise NotImplementedError

    def explain(
        self, panels: Sequence[Panel], has_model: bool = True, is_final: bool = False
    ) -> None:
        """Add the labels, the key and the notes that such panels need."""
        raise NotImplementedError

    def add_dataset(self) -> None:
        """Make the figure one of the first run's points alone."""
        raise NotImplementedError

    def parameter_names(self, run: Run) -> list[str]:
        """What to call a descent's parameters, where they are few enough to read."""
        raise NotImplementedError

    def marks_key(self) -> list[Item]:
        """The key to the named marks that runs bring of their own."""

        def named(marks: Sequence[Mark]) -> Iterator[tuple[str, Swatch]]:
            for mark in marks:
                yield from named(mark.marks) if isinstance(mark, Group) else ()
                if mark.name and isinstance(mark, Lines | Shape):
                    kind = "line" if isinstance(mark, Lines) else "patch"
                    yield mark.name, Swatch(kind, self.theme.styled(mark.style))

        marks = [mark.at(run.steps.last) for run in self.runs for mark in run.marks]
        return [[swatch, self.look.say(name)] for name, swatch in dict(named(marks)).items()]

    def note_each(self, notes: Callable[[Run], Iterable[str]]) -> None:
        """Add each run's notes, with its name where they are not true of all."""
        self.figure.note(*attributed(self.look, {run.name: notes(run) for run in self.runs}))


def outside_note(look: Look, x: Axis, y: Axis, places: Floats) -> list[str]:
    """A note on how many of (n, 2) places lie beyond the axes, if any do."""
    count = int(((places < [x.low, y.low]) | (places > [x.high, y.high])).any(axis=1).sum())
    return look.say_those({"outside_note": count > 0}, count=count)


class Readout:
    def __init__(self, run: Run, figure: Figure) -> None:
        self._run, self._look, self.shown = run, figure.look, figure.steps
        self.rows = [run.steps.within(at) for at in figure.steps]

    def step(self) -> list[Item]:
        """The step's name and value; nothing for a single fit."""
        steps = self._run.steps
        name = Quiet(self._look.parameter(steps.word, capital=True))
        return [[name, Counter({at: steps.text(at) for at in self.shown})]] if steps.param else []

    def score(self, key: str) -> Item:
        texts = (score_text(key, value) for value in self._run.curves[key][self.rows].tolist())
        return [Quiet(self._look.say(key)), Counter(dict(zip(self.shown, texts, strict=True)))]

    def number(self, label: str, values: Floats, like: float = 0.0) -> Item:
        return [Quiet(label), steady_counter(self.shown, values[self.rows], like)]

    def parameters(self, names: Sequence[str]) -> list[Item]:
        """A descent's parameters, under these names."""
        run = self._run
        own = dict(zip(names, run.descent.parameters.T if run.descent else [], strict=False))
        items = {name: self.number(name, values) for name, values in own.items()}
        if "b" in items and run.is_pinned:
            items["b"] = [Quiet("b"), Strong("0")]
        return list(items.values())
