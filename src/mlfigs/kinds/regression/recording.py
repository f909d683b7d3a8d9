"""A regressor's recording, and its file. docs/python.md has the layout."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from mlfigs import limits
from mlfigs.kinds.regression.fits import Fit, Fits
from mlfigs.kinds.regression.measurements import Measurements
from mlfigs.models.archive import Header, ShortText, packed, require, unpacked
from mlfigs.models.log import Log

_TASK = "regression"


@dataclass(frozen=True)
class Replay:
    log: Log
    fits: Fits


class _Header(Header):
    target: ShortText
    frames: list[dict[str, Annotated[float, Field(ge=0, le=1e250)]]]  # Each one's errors


def encoded(data: Measurements, replay: Replay) -> bytes:
    places, fits = replay.fits.places, replay.fits.fits
    arrays: dict[str, Any] = {
        "points": data.points,
        "targets": data.targets,
        "held_out": data.held_out,
        "places": places,
    }
    for at, fit in enumerate(fits):
        arrays |= {f"fit{at}": fit.curve, f"predicted{at}": fit.predicted}
    header = {
        "task": _TASK,
        "features": list(map(vars, data.features)),
        "window": [],
        "rows_left_out": data.rows_left_out,
        "target": data.target,
        "frames": [fit.errors for fit in fits],
    }
    return packed(_Header, header, replay.log, arrays)


def decoded(content: bytes) -> tuple[Measurements, Replay]:
    with unpacked(content) as archive:
        header = archive.header(_Header, _TASK)
        require(header.features and len(header.frames) == len(header.iterations), "header")
        points, held_out = archive.points(header)
        targets, places = archive.numbers("targets", len(points)), archive.numbers("places", None)
        limits.enforce("MAGNITUDE", np.abs(targets).max())
        data = Measurements(
            points,
            targets,
            held_out,
            header.own_features,
            header.target,
            None,
            header.rows_left_out,
        )
        require((len(places) > 1) == data.is_line and (np.diff(places) > 0).all(), "places")
        fits = []
        for at, errors in enumerate(header.frames):
            require(list(errors) == ["mse", "test_mse"][: 1 + held_out.any()], "frames")
            curve = archive.answers(f"fit{at}", len(places))
            fits.append(Fit(curve, archive.answers(f"predicted{at}", len(data.drawn)), errors))
        return data, Replay(archive.log(header), Fits(places, fits, header.frames))
