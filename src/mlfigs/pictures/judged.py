"""The confusion matrix, and the ROC and precision-recall curves."""

import numpy as np

from mlfigs.arrays import Floats
from mlfigs.errors import InputError
from mlfigs.figure.axis import Axis, feature_axis
from mlfigs.figure.charts import nested_width
from mlfigs.figure.figure import Figure
from mlfigs.figure.marks import Lines, Mark, Shape, Text
from mlfigs.figure.panel import Label, Labelling, Panel
from mlfigs.figure.theme import DASHES, SMALL_SIZE, TITLE_SIZE, Ink
from mlfigs.inputs.features import Feature
from mlfigs.look import Look
from mlfigs.models.judging import Ranking, confusion, rankings
from mlfigs.pictures.view import Scene
from mlfigs.runs.run import Run
from mlfigs.words import fixed, literal


def confusion_matrix(figure: Figure, scene: Scene) -> None:
    look, theme, run = figure.look, figure.theme, scene.run
    counts, names = confusion(run.final_dataset, run.predictions), _class_names(run, look)
    size, marks = len(names), list[Mark]()
    for (row, column), count in np.ndenumerate(counts):
        share, up = count / max(counts[row].sum(), 1), size - row - 1
        fill = theme.tint(
            theme.mean if row == column else theme.fit, 0.1 + 0.45 * share if count else 0
        )
        text = f"{count:,}" if count < 1000 or size < 7 else f"{count / 1000:.0f}k"
        ink, type_size = theme.ink if count else theme.muted, TITLE_SIZE if size < 6 else SMALL_SIZE
        marks.insert(
            len(marks) // 2, Shape.box(column - 0.5, up - 0.5, 1, 1, fc=fill, ec=theme.paper)
        )
        marks.append(Text((column, up), text, ink, type_size, is_strong=row == column))
    x, y = (
        feature_axis(Feature(look.say(word), order), [], None)
        for word, order in (("predicted_class", names), ("true_class", names[::-1]))
    )
    figure.title(_title("confusion_title", run, look), is_needed=True)
    figure.row([Panel(x, y, marks, is_map=True)], aspect=0.55 if size < 6 else 0.8)


def roc(figure: Figure, scene: Scene) -> None:
    curves = {label: (one.roc, one.auc) for label, one in _rankings(scene.run, "roc").items()}
    figure.title(_title("roc_title", scene.run, figure.look), is_needed=True)
    axes = "false_positive_rate", "true_positive_rate"
    _add_curves(figure, scene.run, curves, "with_auc", axes, guess=[0, 1])


def precision_recall(figure: Figure, scene: Scene) -> None:
    run, curves = scene.run, {}
    for label, ranking in _rankings(run, "precision_recall").items():
        recall, precision = ranking.precision_recall.repeat(2, axis=1)  # As stairs
        curves[label] = np.array([recall[:-1], precision[1:]]), ranking.average_precision
    # Guessing has the precision of the class's share, which is one line only for one class.
    positive = run.dataset.positive
    guess = None if positive is None else [float(curves[positive][0][1, -1])] * 2
    figure.title(_title("precision_recall_title", run, figure.look), is_needed=True)
    _add_curves(figure, run, curves, "with_average_precision", ("recall", "precision"), guess)


def _add_curves(
    figure: Figure,
    run: Run,
    curves: dict[int, tuple[Floats, float]],
    phrase: str,
    labels: tuple[str, str],
    guess: list[float] | None,
) -> None:
    look, theme, names = figure.look, figure.theme, _class_names(run, figure.look)
    lines = []
    for at, (label, (points, area)) in enumerate(curves.items()):
        style: Ink = {"color": theme.classes[label], "linestyle": DASHES[at % 4]}
        style["linewidth"] = nested_width(at, len(curves))
        name = look.say(phrase, name=literal(names[label]), value=fixed(area, 3))
        lines.append(Lines(points.T, style, name=name))
    if guess:
        style = {"color": theme.muted, "linewidth": 1.2, "linestyle": DASHES[2]}
        lines.append(Lines.through([0, 1], guess, style, name=look.say("guessing")))
    x, y = (Axis(-0.02, 1.02, look.say(word)) for word in labels)
    labelling = Labelling([Label.of_line(line.name, line.style, line.points) for line in lines])
    figure.row([Panel(x, y, lines, labelling=labelling)], aspect=0.72)


def _rankings(run: Run, picture: str) -> dict[int, Ranking]:
    if not (found := rankings(run.final_dataset, run.predictions)):
        raise InputError(
            f"{picture} needs a model that gives scores, and points of two classes to judge",
            "pictures",
        )
    return found


def _class_names(run: Run, look: Look) -> list[str]:
    """The classes' names as plain text, with no dollar escaped."""
    data = run.dataset
    names = (look.class_name(at, label) for at, label in enumerate(data.classes))
    return [name.replace("\\$", "$") for name in names]


def _title(phrase: str, run: Run, look: Look) -> str:
    part = "of_test_points" if run.dataset.held_out.any() else "of_training_points"
    return look.say(phrase, part=look.say(part))
