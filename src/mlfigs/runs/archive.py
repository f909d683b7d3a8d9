"""An .npz of plain arrays under a JSON header, none of which is trusted when it is read."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlfigs import limits
from mlfigs.arrays import Ints
from mlfigs.errors import InputError, shortened
from mlfigs.models.guards import reason_of

_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ValueError, LookupError, TypeError, AttributeError, MemoryError),
)


def packed(header: str, arrays: dict[str, Any]) -> bytes:
    limits.enforce("RECORDING_BYTES", sum(np.asarray(one).nbytes for one in arrays.values()))
    np.savez_compressed(
        file := BytesIO(), header=np.frombuffer(header.encode(), np.uint8), **arrays
    )
    limits.enforce("DATA_BYTES", file.tell())
    return file.getvalue()


class Archive:
    def __init__(self, stored: Any) -> None:
        if "header" not in stored:
            raise InputError("this .npz is no recording; make one with mlfigs.Recorder")
        self._stored, self.header = stored, json.loads(stored["header"].tobytes())

    def __contains__(self, name: str) -> bool:
        return name in self._stored

    def array(self, name: str, kind: str, *shape: int | None) -> NDArray[Any]:
        """An array of this kind of dtype and this shape, in which None is any length."""
        found = self._stored[name]
        fits = all(wanted in (None, size) for wanted, size in zip(shape, found.shape, strict=True))
        require(found.dtype.kind == kind and fits, name)
        return found

    def numbers(self, name: str, *shape: int | None, has_gaps: bool = False) -> NDArray[Any]:
        """An array of finite numbers, and with `has_gaps`, of NaN where a model had no answer."""
        found = self.array(name, "f", *shape)
        require(not np.isinf(found).any() and (has_gaps or not np.isnan(found).any()), name)
        return found

    def indices(self, name: str, low: int, end: int, *shape: int | None) -> Ints:
        found = self.array(name, "i", *shape)
        require(((low <= found) & (found < end)).all(), name)
        return found.astype(np.intp)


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
