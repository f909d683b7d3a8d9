"""The confusion matrix, and the ROC and precision-recall curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from mlfigs.arrays import Floats
from mlfigs.errors import InputError
from mlfigs.inputs.features import Feature
from mlfigs.kinds.classification.pictures.run import Run
from mlfigs.look import Look
from mlfigs.models.judging import Ranking, confusion, rankings
from mlfigs.scene import flow
from mlfigs.scene.axis import Axis, feature_axis
from mlfigs.scene.charts import nested_width
from mlfigs.scene.labels import Label, Labelling
from mlfigs.scene.marks import Drawn
from mlfigs.scene.page import Page
from mlfigs.scene.panels import Panel
from mlfigs.scene.theme import DASHES, SMALL_SIZE, TITLE_SIZE, Ink
from mlfigs.words import fixed, literal


def confusion_matrix(page: Page, runs: Sequence[Run]) -> None:
    look, theme, (run,) = page.look, page.theme, runs
    counts, names = confusion(run.final_dataset, run.model.verdict()), _class_names(run, look)
    size = len(names)

    def draw(axes: Axes) -> None:
        for (row, column), count in np.ndenumerate(counts):
            share = count / max(counts[row].sum(), 1)
            colour = theme.mean if row == column else theme.fit
            fill = theme.tint(colour, 0.1 + 0.45 * share if count else 0)
            axes.add_artist(
                Rectangle((column - 0.5, size - row - 1.5), 1, 1, fc=fill, ec=theme.paper)
            )
            axes.text(
                column,
                size - row - 1,
                f"{count:,}" if count < 1000 or size < 7 else f"{count / 1000:.0f}k",
                fontproperties=page.fonts.at(TITLE_SIZE if size < 6 else SMALL_SIZE, row == column),
                color=theme.ink if count else theme.muted,
                ha="center",
                va="center_baseline",
            )

    x, y = (
        feature_axis(Feature(look.say(word), order), [], None)
        for word, order in (("predicted_class", names), ("true_class", names[::-1]))
    )
    page.title(_title("confusion_title", run, look), is_needed=True)
    page.row([Panel(x, y, [Drawn(draw)], is_map=True)], aspect=0.55 if size < 6 else 0.8)


def roc(page: Page, runs: Sequence[Run]) -> None:
    curves = {label: (one.roc, one.auc) for label, one in _rankings(runs[0], "roc").items()}
    page.title(_title("roc_title", runs[0], page.look), is_needed=True)
    axes = "false_positive_rate", "true_positive_rate"
    _add_curves(page, runs[0], curves, "with_auc", axes, {}, guess=[0, 1])


def precision_recall(page: Page, runs: Sequence[Run]) -> None:
    found = _rankings(runs[0], "precision_recall")
    curves = {label: (one.precision_recall, one.average_precision) for label, one in found.items()}
    # Guessing has the precision of the class's share, which is one line only for one class.
    positive = runs[0].dataset.positive
    guess = None if positive is None else [float(curves[positive][0][1, -1])] * 2
    page.title(_title("precision_recall_title", runs[0], page.look), is_needed=True)
    steps = {"drawstyle": "steps-pre"}
    _add_curves(
        page, runs[0], curves, "with_average_precision", ("recall", "precision"), steps, guess
    )


def _add_curves(
    page: Page,
    run: Run,
    curves: dict[int, tuple[Floats, float]],
    phrase: str,
    labels: tuple[str, str],
    how: Ink,
    guess: list[float] | None,
) -> None:
    look, theme, names = page.look, page.theme, _class_names(run, page.look)
    lines: list[tuple[Any, Ink, str]] = [
        (
            points,
            {
                "color": theme.classes[label],
                "linewidth": nested_width(at, len(curves)),
                "linestyle": DASHES[at % 4],
            },
            look.say(phrase, name=literal(names[label]), value=fixed(area, 3)),
        )
        for at, (label, (points, area)) in enumerate(curves.items())
    ]
    if guess:
        faint = {"color": theme.muted, "linewidth": 1.2, "linestyle": DASHES[2]}
        lines.append((([0, 1], guess), faint, look.say("guessing")))

    def draw(axes: Axes) -> None:
        for points, style, _ in lines:
            axes.plot(*points, **style, **how)

    x, y = (Axis(-0.02, 1.02, look.say(word)) for word in labels)
    labelling = Labelling(
        [
            Label(text, style["color"], flow.line(**style), _as_drawn(points, how), is_line=True)
            for points, style, text in lines
        ]
    )
    page.row([Panel(x, y, [Drawn(draw)], labelling=labelling)], aspect=0.72)


def _as_drawn(points: Any, how: Ink) -> Floats:
    return np.asarray(Line2D(*points, **how).get_path().vertices)


def _rankings(run: Run, picture: str) -> dict[int, Ranking]:
    if not (found := rankings(run.final_dataset, run.model.verdict())):
        raise InputError(
            f"{picture} needs a model that gives scores, and points of two classes to judge",
            "pictures",
        )
    return found


def _class_names(run: Run, look: Look) -> list[str]:
    """As plain text."""
    data = run.dataset
    names = (look.class_name(at, label) for at, label in enumerate(data.classes))
    return [name.replace("\\$", "$") for name in names]


def _title(phrase: str, run: Run, look: Look) -> str:
    part = "of_test_points" if run.dataset.held_out.any() else "of_training_points"
    return look.say(phrase, part=look.say(part))
