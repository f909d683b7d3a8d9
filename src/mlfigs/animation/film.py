"""An animation written in each of its formats, within its size budget."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mlfigs.animation.gif import write_gif
from mlfigs.animation.schedule import choose_steps, durations, frame_count
from mlfigs.animation.stage import Change, Stage
from mlfigs.animation.transcode import TRANSCODERS
from mlfigs.errors import InputError
from mlfigs.presentation import Look, Timing

Stager = Callable[[Look, Sequence[int]], Stage]

_AUTO_MAX_MB = 3.0
# A budget thins frames down to the first of these, then narrows the picture, then thins again.
_FLUENT_FRAMES, _FEWEST_FRAMES = 20, 8
_NARROWEST = 480


@dataclass(frozen=True)
class Film:
    steps: list[int]
    size: tuple[int, int]
    notes: list[str]


def render(
    stager: Stager,
    steps: int,
    look: Look,
    timing: Timing,
    gif: Path,
    progress: Callable[[float], None] = lambda share: None,
) -> Film:
    """Write the GIF, which is always the master copy, and the other formats beside it."""
    is_auto = timing.frames == "auto"
    max_mb = timing.max_mb or (_AUTO_MAX_MB if is_auto else math.inf)
    count = wanted = frame_count(timing.frames, steps)
    width = look.width
    while True:
        chosen = choose_steps(count, steps)
        stage = stager(replace(look, width=width), chosen)
        name, megabytes = _write(stage, chosen, timing, gif, max_mb, progress)
        if megabytes <= max_mb:
            break
        # Aim a little low: the first frame, and the early ones that stay, are the largest.
        room = 0.93 * max_mb / megabytes
        if is_auto and count > _FLUENT_FRAMES:
            count = max(int(count * room**1.2), _FLUENT_FRAMES)
        elif is_auto and timing.may_shrink and width > _NARROWEST:
            width = max(int(width * room**0.8) // 20 * 20, _NARROWEST)
        elif is_auto and count > _FEWEST_FRAMES:
            count = max(int(count * room), _FEWEST_FRAMES)
        else:
            fixes = [f"`max_mb: {math.ceil(megabytes * 100) / 100:g}`", "a smaller `width`"]
            fixes += [] if is_auto else ["`frames: auto`"]
            raise InputError(
                f"{name} takes {megabytes:.2f} MB with {count:,} frames at {width} pixels wide, "
                f"over the budget of {max_mb:g} MB; it would fit with {' or '.join(fixes)}",
                "animation",
                "max_mb",
            )

    size = stage.sheet.width, stage.sheet.height
    cuts = [f"from {wanted} to {count} frames"] * (count < wanted)
    cuts += [f"from {look.width} to {width} pixels wide"] * (width < look.width)
    notes = [f"{gif.stem} was reduced {' and '.join(cuts)} to fit {max_mb:g} MB"] * bool(cuts)
    if "mp4" in timing.formats and (size[0] % 2 or size[1] % 2):
        notes.append(
            f"{gif.stem}.mp4 has an odd size, which Safari and X cannot play; make it even"
        )
    return Film(chosen, size, notes)


def _write(
    stage: Stage,
    steps: list[int],
    timing: Timing,
    gif: Path,
    max_mb: float,
    progress: Callable[[float], None],
) -> tuple[str, float]:
    """The largest file's name and megabytes. Stops at the first that is over the budget."""

    def changes() -> Iterator[Change]:
        for done, change in enumerate(stage.changes(steps)):
            progress(done / len(steps))
            yield change

    lengths = durations(len(steps), timing)
    with gif.open("wb") as file:
        size = stage.sheet.width, stage.sheet.height
        write_gif(file, size, stage.palette.colours, changes(), lengths, timing.loop)
    sizes = {}
    for format_ in sorted(timing.formats):
        path = gif.with_suffix(f".{format_}")
        if format_ != "gif":
            TRANSCODERS[format_](gif, path, lengths, timing)
        sizes[path.name] = path.stat().st_size / 1e6
        if sizes[path.name] > max_mb:
            break
    return max(sizes.items(), key=lambda item: item[1])
