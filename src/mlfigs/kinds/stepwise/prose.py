"""What there is to say about a sweep, whatever it is judged by."""

from collections.abc import Callable, Container, Iterator, Sized
from dataclasses import replace

from mlfigs.kinds.claims import attributed, caveat_sentences, sweep_sentence
from mlfigs.kinds.narration import Description, Grid, Stored, left_out, swept_heading
from mlfigs.kinds.stepwise.curve_names import curve_name, is_quoted
from mlfigs.look import Look
from mlfigs.words import count_text, literal, number, sweep_value

# Among the numbers of a run's jobs: those of its folds, and the setting and values that it plays.
VALIDATION, STEPS = "validation", "steps"
_MOST_COLUMNS = 4


def metrics_over_steps(found: dict[str, Stored]) -> Stored:
    """The last step's metrics, and under `sweep`, the scores at each value or ensemble size."""
    fits = [one for name, one in found.items() if name not in (VALIDATION, STEPS)]
    param, values, folds = found[STEPS]["param"], found[STEPS]["values"], found.get(VALIDATION, {})
    last = {key: value for key, value in fits[-1].items() if key != "steps"}
    if not values and param != "members":
        return last
    rows = fits[-1].get("steps") or [
        {key: one[key] for key in judged_by("accuracy", one)} for one in fits
    ]
    swept = [
        {"value": values[at] if values else at + 1} | row | {key: folds[key][at] for key in folds}
        for at, row in enumerate(rows)
    ]
    return last | {key: folds[key][-1] for key in folds} | {"param": param, "sweep": swept}


def run_notes(look: Look, runs: dict[str, Stored]) -> list[str]:
    """What a caption must add about the runs' fits and data."""
    notes = {
        name: [*fit_notes(look, run), *went_on(look, run), *left_out(look, run)]
        for name, run in runs.items()
    }
    return attributed(look, notes)


def fit_notes(look: Look, run: Stored) -> list[str]:
    fits = [(row.get("value"), row) for row in run.get("sweep", [run])]
    return caveat_sentences(look, run.get("param", ""), fits)


def final_scores(look: Look, run: Stored, score: str, text: Callable[[float], str]) -> str:
    """Such as "98% in training, 95% on test points"; only the number where there is but one."""
    if len(keys := judged_by(score, run)) == 1:
        return text(run[score])
    said = (look.say(f"{key.removesuffix(score)}score_is", value=text(run[key])) for key in keys)
    return look.say("comma").join(said)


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
    judged = judged_by(score, rows[0])

    def cell(row: Stored, key: str) -> str:
        return " ± ".join(text(row[one]) for one in (key, f"{key}_std") if one in row)

    values = {
        "param": look.parameter(param),
        "first": literal(sweep_value(rows[0]["value"])),
        "last": literal(sweep_value(rows[-1]["value"])),
        "best": sweep_sentence(
            look, param, rows, judged[-1], [cell(row, judged[-1]) for row in rows]
        ),
    }
    heading = swept_heading(look, settings["sweep"], settings["model"]) if settings["sweep"] else ""
    table = [
        [heading, *map(look.say, judged)],
        *(
            [literal(sweep_value(row["value"])), *(cell(row, key) for key in judged)]
            for row in rows
        ),
    ]
    return replace(
        said,
        caption=values["best"],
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
    """The table's rows of a run's iterations and logged curves, each saying what it quotes."""
    unit, cells = run.get("unit", "iteration"), {}
    if "iterations" in run:
        name = look.say("iterations") if unit == "iteration" else look.parameter(unit, capital=True)
        cells[name] = count_text(run["iterations"])
    for key in filter(is_quoted, run.get("curves", {})):
        value, basis = run["curves"][key], run.get("curve_basis", {}).get(key, {})
        text = "–" if value is None else number(value, 4)
        if "at" in basis:
            when = look.say("step_of", unit=look.parameter(unit), count=count_text(basis["at"]))
            text = look.say("named", value=text, name=when)
        cells[curve_name(look, key, basis.get("mean_of", 1))] = text
    return cells


def went_on(look: Look, run: Stored) -> list[str]:
    """A sentence if a recording ends before its loop did."""
    if "went_on" not in run:
        return []
    unit, counts = look.parameter(run.get("unit", "iteration")), (run["went_on"], run["iterations"])
    reached, last = (look.say("step_of", unit=unit, count=count_text(one)) for one in counts)
    return [look.say("went_on_note", reached=reached, last=last)]


def logged_alt(look: Look, run: Stored) -> str:
    """The alt text of a recording's loss picture, which shows its scores if nothing was logged."""
    return look.say("alt_logged" if run["curves"] else "alt_scores")


def vector(weights: list[float]) -> str:
    return f"({', '.join(number(weight, 4) for weight in weights)})"


def summary_notes(metrics: Stored) -> Iterator[str]:
    yield from (f"note: {sentence}" for sentence in fit_notes(Look(), metrics))
    if count := metrics.get("unconverged"):
        yield f"note: fits that did not converge: {count}; scale the features, or raise max_iter"
