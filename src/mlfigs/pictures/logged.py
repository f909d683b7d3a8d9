"""Curves that someone logged from their own loop, of which nothing is known but their names."""

import re

import numpy as np

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.figure.axis import fitted
from mlfigs.figure.charts import Chart, loss_axis, scale_notes
from mlfigs.figure.figure import Figure
from mlfigs.figure.items import Counter, Item, Quiet, steady_counter
from mlfigs.figure.marks import Trail, thinned
from mlfigs.figure.theme import CURVE_WIDTH, DASHES, Ink, theme_for
from mlfigs.look import Look
from mlfigs.narration import curve_name, is_quoted
from mlfigs.pictures.scores import ring_best, steps_axis
from mlfigs.pictures.view import Readout
from mlfigs.runs.log import Log
from mlfigs.words import count_text, number, split_of

_IS_LOSS = re.compile("loss|cost|error|mse|entropy", re.IGNORECASE)


def logged_charts(log: Log | None, look: Look) -> list[Chart]:
    """A chart for each quantity, the losses first. `loss` and `val_loss` share one."""
    return [_chart(log, keys, look) for keys in _by_quantity(log)] if log else []


def logged_readout(log: Log | None, readout: Readout, look: Look) -> list[Item]:
    """Counters of each logged curve's latest value, with its step if that is earlier."""
    items, shown = list[Item](), readout.shown
    for key in [key for keys in _by_quantity(log) for key in keys if is_quoted(key)] if log else []:
        assert log
        values, window = log.quoted(key)
        rows = _latest(~np.isnan(values))[readout.rows]
        known, texts = np.isfinite(values[rows]), dict.fromkeys(shown, "–")
        if known.any():
            texts |= steady_counter(np.array(shown)[known].tolist(), values[rows][known]).texts
        name = curve_name(look, key, window)
        if (known & (rows != readout.rows)).any():
            counts = [
                count_text(log.counts[row]) if is_known else "–"
                for row, is_known in zip(rows, known, strict=True)
            ]
            when = Counter(dict(zip(shown, counts, strict=True)))
            items.append([Quiet(look.say("logged_at", name=name)), when, Counter(texts)])
        else:
            items.append([Quiet(name), Counter(texts)])
    return items


def add_logged(figure: Figure, log: Log) -> None:
    """The still of all the logged curves, with the lowest point of a held-out loss ringed."""
    groups = _by_quantity(log)
    for keys in groups:
        chart = _chart(log, keys, figure.look)
        panel = chart.add_alone(figure, 0.52 if len(groups) == 1 else 0.3)
        held_out = list(filter(log.is_held_out, keys))
        if held_out and _IS_LOSS.search(key := held_out[0]):
            values = np.where(np.isfinite(log.curves[key]), log.curves[key], np.inf)
            ring_best(figure, panel, chart.trails[keys.index(key)], log.steps, values, number)


def _by_quantity(log: Log) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for key in sorted(log.curves, key=lambda key: not _IS_LOSS.search(key)):
        groups.setdefault(split_of(key)[1], []).append(key)
    return list(groups.values())


def _chart(log: Log, keys: list[str], look: Look) -> Chart:
    theme, quantity = theme_for(look), split_of(keys[0])[1]
    finite = [log.curves[key][np.isfinite(log.curves[key])] for key in keys]
    label = curve_name(look, quantity if len(keys) > 1 else keys[0])
    label = label if all(map(is_quoted, keys)) else look.say("as_logged", name=label)
    is_loss = _IS_LOSS.search(quantity)
    y = loss_axis(finite, label) if is_loss else fitted(np.concatenate(finite), label)

    def trail(values: Floats, style: Ink, name: str = "") -> Trail:
        # Between two values the curve waits at the earlier, and before the first it is absent.
        rows, given = _latest(np.isfinite(values)), np.flatnonzero(np.isfinite(values))
        heights = y.in_reach(np.where(np.isfinite(values[rows]), values[rows], np.nan))
        return Trail(
            np.column_stack([log.counts[rows], heights]), given[thinned(values[given])], style, name
        )

    trails, noise, notes = [], [], []
    for at, key in enumerate(keys):
        (values, window), colour = log.quoted(key), theme.runs[(0, 2, 3, 1)[at % 4]]
        style: Ink = {"color": colour, "linewidth": CURVE_WIDTH, "linestyle": DASHES[at % 4]}
        name = look.names.get(key) or look.say(split_of(key)[0] or "training")
        trails.append(trail(values, style, name if len(keys) > 1 else ""))
        if window > 1:
            faint = {"color": theme.tint(colour, 0.3), "linewidth": 0.8}
            noise.append(trail(log.curves[key], faint).until())
            notes.append(look.say("running_mean_note"))
    notes += scale_notes(look, y, finite)
    return Chart(steps_axis(log.steps, look)[0], y, trails, [], notes, noise)


def _latest(is_given: Mask) -> Ints:
    """For each row, the last one up to it that is given; 0 before the first."""
    return np.maximum.accumulate(np.where(is_given, np.arange(len(is_given)), 0))
