"""Which steps an animation shows, and for how long."""

from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from mlfigs import limits

AUTO_FRAMES = 150
_SPEEDING_UP = 0.78  # Each early frame's length over that of the one before


@dataclass(frozen=True)
class Timing:
    frames: int | str = "auto"
    fps: float = 25.0
    hold_seconds: float = 2.0
    intro_seconds: float = 0.5
    loop: bool = True
    formats: list[str] = field(default_factory=lambda: ["gif"])
    max_mb: float | None = None
    may_shrink: bool = False  # Whether the size was left to us, so that a budget may reduce it


def frame_count(frames: int | str, steps: int) -> int:
    wanted = {"auto": AUTO_FRAMES, "all": steps}.get(str(frames)) or int(frames)
    return min(wanted, steps)


def check_size(frames: int, width: int, height: int | None) -> None:
    """Refuse too large an animation."""
    limits.enforce("FRAMES", frames, "animation", "frames")
    limits.enforce("ANIMATION_PIXELS", frames * width * (height or width), "animation", "frames")


def choose_steps(count: int, steps: int) -> list[int]:
    """Choose `count` steps: the first ones one by one, then at growing strides to the last.

    An even stride would hide the early steps, where nearly all the motion is.
    """
    last = steps - 1
    chosen = [0, 1][: count - 1]
    while (remaining := count - len(chosen)) > 1:
        previous = chosen[-1]
        chosen.append(max(previous + 1, round(previous * (last / previous) ** (1 / remaining))))
    return [*chosen, last]


def frame_periods(count: int, timing: Timing) -> list[int]:
    """For each frame but the last, how many periods of `fps` it stays. Early ones move the most."""
    first = timing.intro_seconds * timing.fps
    return [max(round(first * _SPEEDING_UP ** min(frame, 100)), 1) for frame in range(count - 1)]


def durations(count: int, timing: Timing) -> list[int]:
    """Each frame's milliseconds. A GIF counts in tens, so ends are rounded, not lengths."""
    period = 100 / timing.fps
    starts = list(accumulate(frame_periods(count, timing), initial=0))
    ends = [round(start * period) for start in starts]
    ends.append(round(starts[-1] * period + max(100 * timing.hold_seconds, period)))
    return [10 * (end - start) for start, end in pairwise(ends)]
