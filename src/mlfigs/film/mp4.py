"""An MP4, which ffmpeg encodes while the frames are painted."""

import math
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mlfigs.arrays import Bytes, Ints
from mlfigs.timing import Timing, frame_periods

# With these, x264 writes the same bytes on every CPU.
_REPEATABLE = "-threads 1 -sws_flags +bitexact+accurate_rnd -x264-params cpu-independent=1"
_FOR_BROWSERS = (
    "-vf scale=out_color_matrix=bt709,setparams=color_primaries=bt709:color_trc=iec61966-2-1 "
    "-movflags +faststart -fflags +bitexact"
)


class Mp4:
    def __init__(
        self, size: tuple[int, int], palette: Ints, durations: Sequence[int], timing: Timing
    ) -> None:
        self._size, self.file = size, b""
        self._colours = (palette @ [1, 1 << 8, 1 << 16] + (0xFF << 24)).astype("<u4")  # RGBA
        # The hold is repeated frames, the very last one stretched to the GIF's exact length.
        self._seconds = sum(durations) / 1000
        self._fps = math.ceil(round(100 * timing.fps, 6)) / 100  # imageio passes on two decimals.
        early = frame_periods(len(durations), timing)
        self._repeats = [*early, max(int(self._seconds * self._fps + 1e-6) - sum(early), 1)]

    def passing(self, frames: Iterable[Bytes]) -> Iterator[Bytes]:
        """Yield each frame after encoding it. `file` holds the MP4 once the last is through."""
        with tempfile.TemporaryDirectory() as folder:  # ffmpeg has to seek in what it writes.
            target = Path(folder) / "film.mp4"
            with self._writer(target) as video:
                for frame, times in zip(frames, self._repeats, strict=True):
                    pixels = self._colours.take(frame)[..., None].view(np.uint8)
                    for _ in range(times):
                        video.append_data(pixels)
                    yield frame
            self.file = target.read_bytes()
        if not self.file:
            raise RuntimeError("ffmpeg wrote an empty file")

    def _writer(self, target: Path) -> Any:
        from imageio.v2 import get_writer

        last = sum(self._repeats) - 1
        stretch = f"setts=duration='if(eq(N,{last}),round({self._seconds}/TB)-PTS,DURATION)'"
        is_even = self._size[0] % 2 == self._size[1] % 2 == 0
        return get_writer(
            target,
            format="FFMPEG",
            # The usual chroma subsampling exists for even sizes only.
            pixelformat="yuv420p" if is_even else "yuv444p",
            fps=self._fps,
            codec="libx264",
            quality=None,
            macro_block_size=1,
            ffmpeg_log_level="error",
            output_params=[
                *f"-crf 18 -preset veryfast -bf 0 {_REPEATABLE} {_FOR_BROWSERS}".split(),
                *["-fps_mode", "passthrough", "-enc_time_base", "1:30000", "-bsf:v", stretch],
            ],
        )
