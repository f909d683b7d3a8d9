"""Curves that someone logged from their own loop, of which nothing is known but their names."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from mlfigs.arrays import Floats, Ints, Mask
from mlfigs.kinds.stepwise.runs import Readout
from mlfigs.look import Look
from mlfigs.scene.axis import fitted
from mlfigs.scene.charts import Chart, iteration_axis, loss_axis, width_for
from mlfigs.scene.curves import Trace, thinned
from mlfigs.scene.flow import Item, Quiet, steady_counter
from mlfigs.scene.page import Page
from mlfigs.scene.sheet import Counter
from mlfigs.scene.theme import DASHES, Ink, theme_for

_SPLIT = re.compile(r"^(train|training|test|val|valid|validation|dev)_|_(train|test|val|valid)$")


def logged_charts(logged: Mapping[str, Floats], look: Look) -> list[Chart]:
    """`loss` and `val_loss` share one; curves of other quantities do not."""
    groups: dict[str, list[str]] = {}
    for key in logged:
        groups.setdefault(_SPLIT.sub("", key), []).append(key)
    return [
        _chart(quantity, {key: logged[key] for key in groups[quantity]}, look)
        for quantity in groups
    ]


def logged_readout(logged: Mapping[str, Floats], readout: Readout, look: Look) -> list[Item]:
    """At each step that is shown, the latest value that was logged by its row."""
    items, shown = list[Item](), readout.shown
    for key, values in logged.items():
        latest = values[_latest(~np.isnan(values))[readout.rows]]
        known = np.isfinite(latest)
        texts = dict.fromkeys(shown, "–")
        if known.any():
            texts |= steady_counter(np.array(shown)[known].tolist(), latest[known]).texts
        items.append([Quiet(look.curve(key)), Counter(texts)])
    return items


def add_logged(page: Page, charts: Sequence[Chart]) -> None:
    """As a still."""
    page.title(page.look.say("logged_title"))
    for chart in charts:
        chart.add_alone(page, 0.52 if len(charts) == 1 else 0.3)


def _chart(quantity: str, curves: dict[str, Floats], look: Look) -> Chart:
    finite = [values[np.isfinite(values)] for values in curves.values()]
    label = look.curve(quantity if len(curves) > 1 else next(iter(curves)))
    is_loss = re.search("loss|cost|error|mse|entropy", quantity, re.IGNORECASE)
    y = loss_axis(finite, label) if is_loss else fitted(np.concatenate(finite), label)
    colours, traces = theme_for(look).runs, []
    for at, (name, values) in enumerate(curves.items()):
        style: Ink = {"color": colours[(0, 2, 3, 1)[at]], "linewidth": width_for(finite[at])}
        style["linestyle"] = DASHES[at]
        # Between two values the curve waits at the earlier, and before the first it is absent.
        rows, given = _latest(np.isfinite(values)), np.flatnonzero(np.isfinite(values))
        heights = y.in_reach(np.where(np.isfinite(values[rows]), values[rows], np.nan))
        own = look.curve(name) if len(curves) > 1 else ""
        traces.append(
            Trace(np.column_stack([rows, heights]), given[thinned(finite[at])], style, own)
        )
    notes = look.say_those({"below_scale_note": min(one.min() for one in finite) < y.low})
    return Chart(iteration_axis(len(values) - 1, look), y, traces, [], notes)


def _latest(is_given: Mask) -> Ints:
    """For each row, the last one up to it that is given; 0 before the first."""
    return np.maximum.accumulate(np.where(is_given, np.arange(len(is_given)), 0))
