"""A classifier's recording as a file. docs/python.md has the layout."""

from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from mlfigs import limits
from mlfigs.data.dataset import Dataset, Slice
from mlfigs.models.archive import Archive, Header, ShortText, packed, require, unpacked
from mlfigs.models.outlines import Outline
from mlfigs.models.progression import CONFIDENCE_LEVELS, Verdict
from mlfigs.models.recording import Frame, Recording
from mlfigs.models.traced import Area, Snapshot

_TASK = "classification"
Share = Annotated[float, Field(ge=0, le=1)]


class _Outlined(BaseModel):
    ground: int
    areas: list[tuple[int, int]]  # Each one's class and band
    has_probabilities: bool


class _Frame(BaseModel):
    accuracies: dict[str, Share]
    outlined: _Outlined | None


class _Slice(BaseModel):
    chosen: list[int]
    share: Share


class _Header(Header):
    classes: Annotated[list[ShortText], Field(min_length=2, max_length=limits.CLASSES)]
    slice: _Slice | None
    frames: list[_Frame]
    are_margins: bool = False


def encoded(dataset: Dataset, recording: Recording) -> bytes:
    arrays: dict[str, Any] = {
        "points": dataset.points,
        "labels": dataset.labels,
        "held_out": dataset.held_out,
        "predicted": recording.verdict.predicted,
    }
    if recording.verdict.scores is not None:
        arrays["ranking"] = np.nan_to_num(recording.verdict.scores)
    if plane := dataset.slice:
        arrays |= {"origin": plane.origin, "directions": plane.directions, "places": plane.places}
    frames = []
    for at, frame in enumerate(recording.frames):
        outlined = None
        if (snapshot := frame.snapshot) is None:
            arrays[f"scores{at}"] = frame.scores
        else:
            outlined = vars(snapshot) | {"areas": [(one.label, one.band) for one in snapshot.areas]}
            for number, area in enumerate(snapshot.areas):
                arrays[f"vertices{at}_{number}"] = area.outline.vertices
                arrays[f"offsets{at}_{number}"] = area.outline.offsets
            if snapshot.chances is not None:
                arrays[f"chances{at}"] = snapshot.chances
        frames.append({"accuracies": frame.accuracies, "outlined": outlined})
    header = {
        "task": _TASK,
        "features": list(map(vars, dataset.features)),
        "window": recording.window,
        "rows_left_out": dataset.rows_left_out,
        "classes": dataset.classes,
        "slice": plane and {"chosen": plane.chosen, "share": min(plane.share, 1.0)},
        "frames": frames,
        "are_margins": recording.are_margins,
    }
    return packed(_Header, header, recording.log, arrays)


def decoded(content: bytes) -> tuple[Dataset, Recording]:
    with unpacked(content) as archive:
        header = archive.header(_Header, _TASK)
        require(len(header.window) == 4 and len(header.frames) == len(header.iterations), "header")
        dataset = _dataset(archive, header)
        classes, count = len(header.classes), len(dataset.labels)
        verdict = Verdict(
            archive.indices("predicted", -1, classes, count),
            archive.numbers("ranking", classes, count) if "ranking" in archive else None,
        )
        frames = [_frame(archive, dataset, at, one) for at, one in enumerate(header.frames)]
        log = archive.log(header)
        return dataset, Recording(header.window, log, frames, verdict, header.are_margins)


def _dataset(archive: Archive, header: _Header) -> Dataset:
    points, held_out = archive.points(header)
    labels, plane = archive.indices("labels", 0, len(header.classes), len(points)), None
    require(len(set(header.classes)) == len(header.classes), "classes")
    require((header.slice is not None) == (points.shape[1] > 2), "slice")
    if own := header.slice:
        require(
            len(own.chosen) in (0, 2) and set(own.chosen) <= set(range(points.shape[1])), "slice"
        )
        origin, directions = archive.numbers("origin", None), archive.numbers("directions", None, 2)
        places = archive.numbers("places", len(points), 2)
        plane = Slice(own.chosen, origin, directions, places, own.share)
    return Dataset(
        points, labels, held_out, header.classes, header.own_features, header.rows_left_out, plane
    )


def _frame(archive: Archive, dataset: Dataset, at: int, frame: _Frame) -> Frame:
    classes, judged = len(dataset.classes), ["accuracy", "test_accuracy"]
    require(list(frame.accuracies) == judged[: 1 + bool(dataset.sizes[1])], "accuracies")
    if (own := frame.outlined) is None:
        scores = archive.numbers(f"scores{at}", classes, None, None)
        require(min(scores.shape) >= 2 and scores.dtype == np.float16, "scores")
        return Frame(frame.accuracies, scores=scores)
    require(-1 <= own.ground < classes, "ground")
    areas = []
    for number, (label, band) in enumerate(own.areas):
        vertices = archive.numbers(f"vertices{at}_{number}", None, 2)
        offsets = archive.indices(f"offsets{at}_{number}", 0, len(vertices) + 1, None)
        require(0 <= label < classes and 0 <= band <= len(CONFIDENCE_LEVELS), "areas")
        require(offsets[0] == 0 and (np.diff(offsets) > 0).all() and len(vertices), "offsets")
        areas.append(Area(label, band, Outline(vertices, offsets)))
    chances = archive.answers(f"chances{at}", classes, None) if dataset.is_line else None
    snapshot = Snapshot(own.ground, areas, None, own.has_probabilities, chances=chances)
    return Frame(frame.accuracies, snapshot=snapshot)
