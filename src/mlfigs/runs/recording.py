"""A recorded run as a file. docs/python.md has the layout."""

from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, NonNegativeInt

from mlfigs import limits
from mlfigs.data.dataset import Dataset, Slice
from mlfigs.errors import InputError, shortened
from mlfigs.inputs.features import Feature
from mlfigs.models.outlines import Outline
from mlfigs.models.scores import CONFIDENCE_LEVELS, Predictions
from mlfigs.models.snapshots import Area, Fit, Outlines, ScoreGrid, Snapshot
from mlfigs.runs.archive import Archive, packed, require, unpacked
from mlfigs.runs.log import Log
from mlfigs.runs.run import Run

FORMAT = 2
ShortText = Annotated[str, Field(max_length=limits.TEXT_LENGTH)]
Share = Annotated[float, Field(ge=0, le=1)]
Errors = dict[str, Annotated[float, Field(ge=0, le=1e250)]]


class _StoredFeature(BaseModel):
    name: ShortText
    categories: list[ShortText]
    first_day: Annotated[float, Field(ge=-700_000, le=2_900_000)] | None = None


class _StoredOutlines(BaseModel):
    ground: int
    areas: list[tuple[int, int]]  # Each one's class and band
    has_probabilities: bool


class _StoredFrame(BaseModel):
    accuracies: dict[str, Share]
    outlined: _StoredOutlines | None


class _StoredSlice(BaseModel):
    chosen: list[int]
    share: Share


class _Header(BaseModel):
    format: int = FORMAT
    task: str
    features: list[_StoredFeature]
    classes: Annotated[list[ShortText], Field(max_length=limits.CLASSES)] = []
    target: ShortText = ""
    slice: _StoredSlice | None = None
    window: list[FiniteFloat]
    iterations: Annotated[list[Annotated[int, Field(le=limits.ITERATIONS)]], Field(min_length=1)]
    frames: list[_StoredFrame] | list[Errors]
    curves: Annotated[list[ShortText], Field(max_length=limits.CURVES)]
    are_margins: bool = False
    # Format 1 has none of these.
    unit: Annotated[ShortText, Field(min_length=1)] = "iteration"
    went_on: FiniteFloat | None = None
    rows_left_out: NonNegativeInt = 0


def encoded(run: Run) -> bytes:
    data, log, plane = run.dataset, run.log, run.dataset.slice
    assert log
    arrays: dict[str, Any] = {"points": data.points, "held_out": data.held_out}
    arrays["counts"] = log.counts
    arrays |= {f"curve{at}": values for at, values in enumerate(log.curves.values())}
    if run.final:
        arrays |= {"labels": data.targets, "predicted": run.final.predicted}
        arrays |= {} if run.final.scores is None else {"ranking": np.nan_to_num(run.final.scores)}
    else:
        arrays |= {"targets": data.targets, "places": run.seen}
    if plane:
        arrays |= {"origin": plane.origin, "directions": plane.directions, "places": plane.places}
    frames = []
    for at, (step, snapshot) in enumerate(zip(log.seen, run.snapshots, strict=True)):
        scores, outlined = {name: curve[step] for name, curve in run.curves.items()}, None
        if isinstance(snapshot, Fit):
            arrays |= {f"fit{at}": snapshot.curve, f"predicted{at}": snapshot.predicted}
        elif isinstance(snapshot, ScoreGrid):
            arrays[f"scores{at}"] = snapshot.scores
        elif isinstance(snapshot, Outlines):
            outlined = vars(snapshot) | {"areas": [(one.label, one.band) for one in snapshot.areas]}
            for number, area in enumerate(snapshot.areas):
                arrays |= {f"{key}{at}_{number}": one for key, one in vars(area.outline).items()}
            arrays |= {} if snapshot.chances is None else {f"chances{at}": snapshot.chances}
        frames.append({"accuracies": scores, "outlined": outlined} if data.classes else scores)
    header = {
        "task": "classification" if data.classes else "regression",
        "features": list(map(vars, data.features)),
        "slice": plane and {"chosen": plane.chosen, "share": min(plane.share, 1.0)},
        "window": run.seen.tolist() if data.classes else [],
        "iterations": log.seen,
        "frames": frames,
        "curves": list(log.curves),
        "are_margins": isinstance(run.last, ScoreGrid) and not run.last.has_probabilities,
    }
    return packed(_Header.model_validate(vars(data) | vars(log) | header).model_dump_json(), arrays)


def decoded(content: bytes, task: str) -> Run:
    """The run in a file, which must be of "classification" or of "regression" as asked."""
    with unpacked(content) as archive:
        if (format_ := archive.header["format"]) > FORMAT:
            raise InputError(
                f"this recording has format {format_}, from a newer mlfigs; upgrade mlfigs"
            )
        if (own := archive.header["task"]) != task:
            raise InputError(f"this is a recording of {shortened(own)}; move the figure there")
        header = _Header.model_validate(archive.header)
        require((len(header.classes) > 1) == (task == "classification"), "classes")
        require(len(header.frames) == len(header.iterations), "frames")
        data, final = _dataset(archive, header), None
        if data.classes:
            seen, shape = np.array(header.window), (len(data.classes), len(data.targets))
            require(len(seen) == 4 and (seen[::2] < seen[1::2]).all(), "window")
            ranking = archive.numbers("ranking", *shape) if "ranking" in archive else None
            final = Predictions(archive.indices("predicted", -1, *shape), ranking)
        else:
            seen = archive.numbers("places", None)
            require((len(seen) > 1) == data.is_line and (np.diff(seen) > 0).all(), "places")
        frames = [_frame(archive, header, data, len(seen), at) for at in range(len(header.frames))]
        judged = [data.score, f"test_{data.score}"][: 1 + bool(data.sizes[1])]
        require(all(list(scores) == judged for _, scores in frames), "frames")
        return Run.recorded(data, seen, _log(archive, header), frames, final)


def _dataset(archive: Archive, header: _Header) -> Dataset:
    features, classes = [Feature(**dict(one)) for one in header.features], header.classes
    require(features or classes, "features")
    points = archive.numbers("points", None, len(features) or 2).astype(np.float64)
    count, width = points.shape
    if classes:
        targets: Any = archive.indices("labels", 0, len(classes), count)
    else:
        targets = archive.numbers("targets", count)
    limits.enforce("POINTS", count)
    limits.enforce("MAGNITUDE", max(np.abs(points).max(), np.abs(targets).max()))
    for feature, values in zip(features, points.T, strict=False):
        codes = range(len(feature.categories))
        require(not codes or np.isin(values, codes).all(), "points")
    held_out, plane = archive.array("held_out", "b", count), None
    require(not held_out.all(), "held_out")
    require(len(set(classes)) == len(classes), "classes")
    require((header.slice is not None) == (bool(classes) and width > 2), "slice")
    if own := header.slice:
        require(len(own.chosen) in (0, 2) and set(own.chosen) <= set(range(width)), "slice")
        origin, directions = archive.numbers("origin", None), archive.numbers("directions", None, 2)
        plane = Slice(
            own.chosen, origin, directions, archive.numbers("places", count, 2), own.share
        )
    left_out = header.rows_left_out
    return Dataset(
        points, targets, held_out, classes, features, left_out, plane, target=header.target
    )


def _log(archive: Archive, header: _Header) -> Log:
    seen, curves = header.iterations, {}
    require(seen[0] == 0 and (np.diff(seen) > 0).all(), "iterations")
    for at, name in enumerate(header.curves):
        values = curves[name] = archive.array(f"curve{at}", "f", seen[-1] + 1).astype(np.float64)
        require(np.abs(values[np.isfinite(values)]).max() < 1e100, name)
    size = seen[-1] + 1
    counts = archive.numbers("counts", size) if "counts" in archive else np.arange(float(size))
    require((np.diff(counts) > 0).all() and np.abs(counts).max() <= 2 * limits.MAGNITUDE, "counts")
    return Log(seen, counts, header.unit, curves, header.went_on)


def _frame(
    archive: Archive, header: _Header, data: Dataset, places: int, at: int
) -> tuple[Snapshot, dict[str, float]]:
    frame, classes = header.frames[at], len(data.classes)
    answers = partial(archive.numbers, has_gaps=True)
    if isinstance(frame, dict):
        return Fit(answers(f"fit{at}", places), answers(f"predicted{at}", len(data.drawn))), frame
    if (own := frame.outlined) is None:
        scores = archive.numbers(f"scores{at}", classes, None, None)
        require(min(scores.shape) >= 2 and scores.dtype == np.float16, "scores")
        return ScoreGrid(scores, not header.are_margins), frame.accuracies
    require(-1 <= own.ground < classes, "ground")
    areas = []
    for number, (label, band) in enumerate(own.areas):
        vertices = archive.numbers(f"vertices{at}_{number}", None, 2)
        offsets = archive.indices(f"offsets{at}_{number}", 0, len(vertices) + 1, None)
        require(0 <= label < classes and 0 <= band <= len(CONFIDENCE_LEVELS), "areas")
        require(offsets[0] == 0 and (np.diff(offsets) > 0).all() and len(vertices), "offsets")
        areas.append(Area(label, band, Outline(vertices, offsets)))
    chances = answers(f"chances{at}", classes, None) if data.is_line else None
    return Outlines(own.ground, areas, own.has_probabilities, chances=chances), frame.accuracies
