"""One palette for a whole animation, and blending between its indices."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike, NDArray

from mlfigs.arrays import Bytes

TRANSPARENT = 255
OPAQUE = 16  # Opacity runs from 0 to this.
# Shades at the edge of a moving line: enough to look smooth, few enough to compress well.
EDGE_SHADES = 4
# A colour that covers this many pixels is a surface, and is kept exactly.
_SURFACE_PIXELS = 300
# Blends this close to a colour that is already there (squared distance) add none.
_CLOSE_ENOUGH = 20


class Palette:
    """An animation's colours, chosen from what stands still so that no frame affects another."""

    def __init__(self, inks: Sequence[str], grounds: Sequence[str], backdrop: Bytes) -> None:
        """Choose colours for `inks`, the main one first, over `grounds` and an RGBA `backdrop`."""
        packed = _packed(backdrop)
        seen, counts = np.unique(
            np.append(packed[packed != packed[0]], packed[0]), return_counts=True
        )
        counts[seen == packed[0]] += len(packed) - counts.sum()  # Sorting the paper would be slow.
        surfaces = seen[
            np.argsort(-counts, kind="stable")[: min((counts > _SURFACE_PIXELS).sum(), 40)]
        ]
        tops, unders = _rgb(inks), _rgb([*grounds, *inks[:4]])
        edge_levels = np.arange(0, OPAQUE, OPAQUE // EDGE_SHADES)[:, None, None]
        edges = _mixed(tops[0], edge_levels, _rgb(grounds)).reshape(-1, 3)
        exact = np.vstack([unders, tops, _unpacked(surfaces), edges])
        exact = exact[np.sort(np.unique(exact, axis=0, return_index=True)[1])]
        levels = np.arange(1, OPAQUE)[:, None, None, None]
        ramps = _mixed(tops[:, None], levels, unders[None]).reshape(-1, 3)
        self.colours = _spread_out(
            exact, np.vstack([ramps, _unpacked(seen[:: 1 + len(seen) // 3000])])
        )
        self._blends = np.full((OPAQUE + 1) << 16, TRANSPARENT, dtype=np.uint8)
        self._by_high_bits = np.full(1 << 18, TRANSPARENT, dtype=np.uint8)
        self._by_high_bits[_high_bits(exact @ [1, 1 << 8, 1 << 16])[::-1]] = np.arange(len(exact))[
            ::-1
        ]

    def index(self, colour: str) -> int:
        return int(self._nearest(_rgb([colour]))[0])

    def indices(self, image: Bytes) -> Bytes:
        """An opaque RGBA image as indices, with its exact colours kept."""
        packed = _packed(image)
        found = np.full(packed.shape, self._nearest(_unpacked(packed[:1]))[0])
        others = np.flatnonzero(packed != packed[0])
        distinct, inverse = np.unique(packed[others], return_inverse=True)
        found[others] = self._nearest(_unpacked(distinct))[inverse]
        return found.reshape(image.shape[:2])

    def split(self, pixels: Bytes, shades: int = OPAQUE) -> tuple[Bytes, Bytes]:
        """Split (n, 4) RGBA pixels into their nearest indices and opacities in so many shades."""
        shade = (pixels[:, 3].astype(np.uint16) * shades + 127) // 255
        return self.rough_indices(_packed(pixels)), (shade * (OPAQUE // shades)).astype(np.uint8)

    def rough_indices(self, packed: NDArray[np.uint32]) -> Bytes:
        """The nearest indices, judged by six bits of each channel and cached on first use."""
        keys = _high_bits(packed)
        indices = self._by_high_bits.take(keys)
        if indices.max(initial=0) == TRANSPARENT:
            new = np.unique(keys[indices == TRANSPARENT])
            self._by_high_bits[new] = self._nearest((new[:, None] >> [12, 6, 0] & 63) * 4 + 2)
            indices = self._by_high_bits.take(keys)
        return indices

    def blend(self, top: ArrayLike, opacity: ArrayLike, under: ArrayLike) -> Bytes:
        """The index nearest to `top` over `under`. Each blend is worked out once, on first use."""
        keys = (
            np.asarray(opacity, np.intp) << 16 | np.asarray(top, np.intp) << 8 | np.asarray(under)
        )
        blended = self._blends[keys]
        if blended.max(initial=0) == TRANSPARENT:
            new = np.unique(keys[blended == TRANSPARENT])
            mixed = _mixed(
                self.colours[new >> 8 & 255], new[:, None] >> 16, self.colours[new & 255]
            )
            self._blends[new] = self._nearest(mixed)
            blended = self._blends[keys]
        return blended

    def _nearest(self, colours: NDArray[Any]) -> Bytes:
        # Whole numbers this small are exact in float32, so every BLAS agrees.
        palette = self.colours.astype(np.float32)
        distances = (palette**2).sum(axis=1) - 2 * colours.astype(np.float32) @ palette.T
        return distances.argmin(axis=1).astype(np.uint8)


def solid_colours(pixels: Bytes, most: int = 16) -> list[str]:
    """The common opaque colours in (n, 4) pixels: those of markers and letters, not their edges."""
    seen, counts = np.unique(_packed(pixels[pixels[:, 3] == 255]), return_counts=True)
    common = np.argsort(-counts, kind="stable")[
        : min(int((counts > 20 + counts.sum() / 100).sum()), most)
    ]
    return [f"#{bytes(colour).hex()}" for colour in _unpacked(seen[common]).tolist()]


def _spread_out(exact: NDArray[Any], candidates: NDArray[Any]) -> NDArray[np.int64]:
    """Fill a palette: the exact colours, then repeatedly the candidate farthest from them all."""
    channels = np.ascontiguousarray(candidates.T, dtype=np.int32)
    error = np.full(len(candidates), 1 << 30, dtype=np.int32)
    chosen = []

    def choose(colour: NDArray[Any]) -> None:
        offsets = channels - colour.astype(np.int32)[:, None]
        np.minimum(error, (offsets * offsets).sum(axis=0, dtype=np.int32), out=error)
        chosen.append(colour)

    for colour in exact:
        choose(colour)
    while len(chosen) < TRANSPARENT and error.max() > _CLOSE_ENOUGH:
        choose(candidates[error.argmax()])
    return np.array(chosen, dtype=np.int64)


def _mixed(top: NDArray[Any], opacity: NDArray[Any], under: NDArray[Any]) -> NDArray[Any]:
    return (top * opacity + under * (OPAQUE - opacity) + OPAQUE // 2) // OPAQUE


def _rgb(colours: Sequence[str]) -> NDArray[np.int64]:
    return np.rint(255 * np.array([to_rgb(colour) for colour in colours])).astype(np.int64)


def _packed(image: Bytes) -> NDArray[np.uint32]:
    return image.view("<u4").ravel()


def _unpacked(packed: NDArray[Any]) -> NDArray[np.int64]:
    return packed.astype(np.int64)[:, None] >> [0, 8, 16] & 255


def _high_bits(packed: NDArray[Any]) -> NDArray[np.intp]:
    """Six of red, then of green, then of blue."""
    return (packed << 10 & 0x3F000 | packed >> 4 & 0xFC0 | packed >> 18 & 0x3F).astype(np.intp)
