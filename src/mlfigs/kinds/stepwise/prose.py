"""What there is to say about a sweep, whatever it is judged by."""

from collections.abc import Callable, Container, Iterator, Sized
from dataclasses import replace

from mlfigs.kinds.narration import Description, Grid, Stored, class_of
from mlfigs.look import Look
from mlfigs.words import literal, number, sweep_value

VALIDATION = "validation"  # The name of that job among those with a figure's numbers
_MOST_COLUMNS = 4


def metrics_over_steps(settings: Stored, found: dict[str, Stored], score: str) -> Stored:
    """The last step's, and under `sweep`, the scores at each value or size."""
    fits = [one for name, one in found.items() if name != VALIDATION]
    scores = (score, f"test_{score}")
    rows = fits[-1].get("steps") or [
        {key: one[key] for key in scores if key in one} for one in fits
    ]
    values = settings["sweep"]["values"] if settings["sweep"] else fits[-1].get("members")
    swept = [
        {"value": value} | row | {key: own[at] for key, own in found.get(VALIDATION, {}).items()}
        for at, (value, row) in enumerate(zip(values or [], rows, strict=False))
    ]
    return final_metrics(fits[-1]) | ({"sweep": swept} if swept else {})


def final_metrics(found: Stored) -> Stored:
    return {key: value for key, value in found.items() if key not in ("steps", "members")}


def judged_by(score: str, known: Container[str]) -> list[str]:
    """The curves of a score that are among the `known`, the most telling last."""
    return [key for key in (score, f"test_{score}", f"cv_{score}") if key in known]


def with_sweep(
    said: Description,
    look: Look,
    settings: Stored,
    rows: list[Stored],
    score: str,
    text: Callable[[float], str],
    alts: dict[str, str],
) -> Description:
    """`alts` are the phrases that replace the pictures' usual ones."""
    param = settings["sweep"]["param"] if settings["sweep"] else "members"
    judged, pick = judged_by(score, rows[0]), max if score == "accuracy" else min
    best = pick(rows, key=lambda row: row[judged[-1]])

    def cell(row: Stored, key: str) -> str:
        return " ± ".join(text(row[one]) for one in (key, f"{key}_std") if one in row)

    values = {
        "param": look.parameter(param),
        "first": literal(sweep_value(rows[0]["value"])),
        "last": literal(sweep_value(rows[-1]["value"])),
        "value": literal(sweep_value(best["value"])),
        "kind": look.say(judged[-1]),
        "best": cell(best, judged[-1]),
    }
    heading = look.parameter(param, capital=True)
    if "class" in settings["model"]:
        heading = look.say("named", value=heading, name=class_of(settings["model"]))
    table = [
        [heading, *map(look.say, judged)],
        *(
            [literal(sweep_value(row["value"])), *(cell(row, key) for key in judged)]
            for row in rows
        ),
    ]
    return replace(
        said,
        caption=look.say(f"caption_best_{score}", **values),
        method=[*said.method, *look.say_those({"folds_note": f"cv_{score}" in rows[0]})],
        step_text=lambda step: (
            f"{look.parameter(param, capital=True)} {sweep_value(rows[step]['value'])}"
        ),
        alts=said.alts | {name: look.say(phrase, **values) for name, phrase in alts.items()},
        tables=[table] if settings["sweep"] else said.tables,
    )


def runs_table(look: Look, columns: dict[str, dict[str, str]]) -> Grid:
    """A column for each run; with many runs, a row for each, of what all of them have."""
    labels = dict.fromkeys(label for column in columns.values() for label in column)
    table = [
        [look.say("quantity"), *(look.name(name) or look.say("value") for name in columns)],
        *([label, *(column.get(label, "–") for column in columns.values())] for label in labels),
    ]
    if not is_sheet(columns):
        return table
    rows = [[look.say("model"), *table[0][1:]], *(row for row in table[1:] if "–" not in row)]
    return [list(row) for row in zip(*rows, strict=True)]


def is_sheet(runs: Sized) -> bool:
    """So many runs get small panels with no ticks, and no curves."""
    return len(runs) > _MOST_COLUMNS


def logged_cells(look: Look, run: Stored) -> dict[str, str]:
    return {
        look.curve(name): "–" if value is None else number(value, 4)
        for name, value in run.get("curves", {}).items()
    }


def vector(weights: list[float]) -> str:
    return f"({', '.join(number(weight, 4) for weight in weights)})"


def convergence_notes(metrics: Stored) -> Iterator[str]:
    if count := metrics.get("unconverged"):
        yield f"note: fits that did not converge: {count}; scale the features, or raise max_iter"
