"""The .npz around any recording: a JSON header and plain arrays, none of them trusted."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import pairwise
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, FiniteFloat, NonNegativeInt

from mlfigs import limits
from mlfigs.arrays import Floats, Mask
from mlfigs.errors import InputError, shortened
from mlfigs.inputs.features import Feature
from mlfigs.models.guards import reason_of
from mlfigs.models.log import Log

FORMAT = 2
ShortText = Annotated[str, Field(max_length=limits.TEXT_LENGTH)]


class Column(BaseModel):
    name: ShortText
    categories: list[ShortText]
    first_day: Annotated[float, Field(ge=-700_000, le=2_900_000)] | None = None


class Header(BaseModel):
    format: int = FORMAT
    task: str
    features: list[Column]
    window: list[FiniteFloat]
    iterations: Annotated[list[Annotated[int, Field(le=limits.ITERATIONS)]], Field(min_length=1)]
    curves: Annotated[list[ShortText], Field(max_length=limits.CURVES)]
    # Format 1 has none of these.
    unit: Annotated[ShortText, Field(min_length=1)] = "iteration"
    went_on: FiniteFloat | None = None
    rows_left_out: NonNegativeInt = 0

    @property
    def own_features(self) -> list[Feature]:
        return [Feature(one.name, one.categories, one.first_day) for one in self.features]


Own = TypeVar("Own", bound=Header)


def packed(kind: type[Header], own: dict[str, Any], log: Log, arrays: dict[str, Any]) -> bytes:
    """The file, from a task's own part of the header and its own arrays."""
    logged = {"iterations": log.seen, "curves": list(log.curves), "unit": log.unit}
    header = kind.model_validate(own | logged | {"went_on": log.went_on})
    arrays = arrays | {"counts": log.counts}
    arrays |= {f"curve{at}": values for at, values in enumerate(log.curves.values())}
    limits.enforce("RECORDING_BYTES", sum(np.asarray(one).nbytes for one in arrays.values()))
    file = BytesIO()
    text = np.frombuffer(header.model_dump_json().encode(), np.uint8)
    np.savez_compressed(file, header=text, **arrays)
    limits.enforce("DATA_BYTES", file.tell())
    return file.getvalue()


class Archive:
    def __init__(self, stored: Any) -> None:
        self._stored = stored

    def header(self, kind: type[Own], task: str) -> Own:
        if "header" not in self._stored:
            raise InputError("this .npz is no recording; make one with mlfigs.Recorder")
        found = json.loads(self._stored["header"].tobytes())
        if found["format"] > FORMAT:
            raise InputError(
                f"this recording has format {found['format']}, from a newer mlfigs; upgrade mlfigs"
            )
        if found["task"] != task:
            raise InputError(
                f"this is a recording of {shortened(found['task'])}; move the figure there"
            )
        header = kind.model_validate(found)
        require(header.iterations[0] == 0, "iterations")
        require(all(a < b for a, b in pairwise(header.iterations)), "iterations")
        ends = header.window
        require(all(a < b for a, b in zip(ends[::2], ends[1::2], strict=True)), "window")
        return header

    def __contains__(self, name: str) -> bool:
        return name in self._stored

    def array(self, name: str, kind: str, *shape: int | None) -> NDArray[Any]:
        """`kind` is a dtype's; None in the shape is any length."""
        found = self._stored[name]
        fits = all(wanted in (None, size) for wanted, size in zip(shape, found.shape, strict=True))
        require(found.dtype.kind == kind and fits, name)
        return found

    def numbers(self, name: str, *shape: int | None) -> NDArray[Any]:
        found = self.array(name, "f", *shape)
        require(bool(np.isfinite(found).all()), name)
        return found

    def answers(self, name: str, *shape: int | None) -> NDArray[Any]:
        """Numbers, with NaN where the model had no answer."""
        found = self.array(name, "f", *shape)
        require(not np.isinf(found).any(), name)
        return found

    def indices(self, name: str, low: int, end: int, *shape: int | None) -> NDArray[np.intp]:
        found = self.array(name, "i", *shape)
        require(bool(((low <= found) & (found < end)).all()), name)
        return found.astype(np.intp)

    def points(self, header: Header) -> tuple[Floats, Mask]:
        """And which of them are held out."""
        points = self.numbers("points", None, len(header.features) or 2).astype(np.float64)
        limits.enforce("POINTS", len(points))
        limits.enforce("MAGNITUDE", np.abs(points).max())
        for column, values in zip(header.features, points.T, strict=False):
            require(
                not column.categories or np.isin(values, range(len(column.categories))).all(),
                "points",
            )
        held_out = self.array("held_out", "b", len(points))
        require(not held_out.all(), "held_out")
        return points, held_out

    def log(self, header: Header) -> Log:
        count, found = header.iterations[-1] + 1, {}
        for at, name in enumerate(header.curves):
            values = found[name] = self.array(f"curve{at}", "f", count).astype(np.float64)
            require(np.abs(values[np.isfinite(values)]).max() < 1e100, name)
        counts = self.numbers("counts", count) if "counts" in self else np.arange(float(count))
        require(
            (np.diff(counts) > 0).all() and np.abs(counts).max() <= 2 * limits.MAGNITUDE, "counts"
        )
        return Log(header.iterations, counts, header.unit, found, header.went_on)


@contextmanager
def unpacked(content: bytes) -> Iterator[Archive]:
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            limits.enforce("RECORDING_BYTES", sum(one.file_size for one in archive.infolist()))
        with np.load(BytesIO(content), allow_pickle=False) as stored:
            yield Archive(stored)
    except _DAMAGE as error:
        raise InputError(
            f"this recording is damaged ({shortened(reason_of(error), 80)}); save it again"
        ) from None


def require(holds: object, name: str) -> None:
    if not holds:
        raise ValueError(f"{name} does not fit the rest")


_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ValueError, LookupError, TypeError, AttributeError, MemoryError),
)
