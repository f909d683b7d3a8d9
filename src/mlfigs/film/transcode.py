"""WebP and MP4, streamed from the GIF so that all three hold the same frames."""

import math
import tempfile
from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

from mlfigs.timing import Timing, beats

# With these, x264 writes the same bytes on every CPU.
_REPEATABLE = "-threads 1 -sws_flags +bitexact+accurate_rnd -x264-params cpu-independent=1"
_FOR_BROWSERS = (
    "-vf scale=out_color_matrix=bt709,setparams=color_primaries=bt709:color_trc=iec61966-2-1 "
    "-movflags +faststart -fflags +bitexact"
)


def to_webp(gif: bytes, durations: Sequence[int], timing: Timing) -> bytes:
    target = BytesIO()
    with Image.open(BytesIO(gif)) as frames:
        frames.save(
            target,
            "webp",
            save_all=True,
            duration=list(durations),
            loop=0 if timing.loop else 1,
            background=(255, 255, 255, 255),
            lossless=True,
            quality=0,  # For lossless, this is effort: a third faster than 30, and a sixth larger.
            method=1,
            kmin=0,
            kmax=0,
        )
    return target.getvalue()


def to_mp4(gif: bytes, durations: Sequence[int], timing: Timing) -> bytes:
    with tempfile.TemporaryDirectory() as folder:  # ffmpeg has to seek in what it writes.
        target = Path(folder) / "film.mp4"
        _write_mp4(BytesIO(gif), target, durations, timing)
        return target.read_bytes()


def _write_mp4(gif: BytesIO, target: Path, durations: Sequence[int], timing: Timing) -> None:
    import imageio.v2 as imageio

    # The hold is repeated frames, the very last one stretched to the GIF's exact length.
    seconds = sum(durations) / 1000
    fps = math.ceil(round(100 * timing.fps, 6)) / 100  # imageio passes on two decimals.
    repeats = beats(len(durations), timing)
    count = max(int(seconds * fps + 1e-6), sum(repeats) + 1)
    repeats.append(count - sum(repeats))
    stretch = f"setts=duration='if(eq(N,{count - 1}),round({seconds}/TB)-PTS,DURATION)'"
    with Image.open(gif) as frames:
        is_even = frames.width % 2 == frames.height % 2 == 0
        with imageio.get_writer(
            target,
            format="FFMPEG",
            fps=fps,
            quality=None,
            macro_block_size=1,
            # The usual chroma subsampling exists for even sizes only.
            pixelformat="yuv420p" if is_even else "yuv444p",
            ffmpeg_log_level="error",
            output_params=[
                *f"-crf 18 -preset veryfast -bf 0 {_REPEATABLE} {_FOR_BROWSERS}".split(),
                *["-fps_mode", "passthrough", "-enc_time_base", "1:30000", "-bsf:v", stretch],
            ],
        ) as video:
            for frame, times in zip(ImageSequence.Iterator(frames), repeats, strict=True):
                pixels = np.asarray(frame.convert("RGB"))
                for _ in range(times):
                    video.append_data(pixels)
    if not target.stat().st_size:
        raise RuntimeError("ffmpeg wrote an empty file")


TRANSCODERS: dict[str, Callable[[bytes, Sequence[int], Timing], bytes]] = {
    "webp": to_webp,
    "mp4": to_mp4,
}
