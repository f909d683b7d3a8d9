"""An animation in each of its formats, within its size budget."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from io import BytesIO

from mlfigs.arrays import Bytes
from mlfigs.errors import InputError
from mlfigs.figure.figure import Picture
from mlfigs.film.gif import write_gif
from mlfigs.film.mp4 import Mp4
from mlfigs.film.painters import staged
from mlfigs.film.patches import patches
from mlfigs.film.stage import Stage
from mlfigs.film.webp import Webp
from mlfigs.look import Look
from mlfigs.outputs import Progress
from mlfigs.render.text import Typesetter
from mlfigs.timing import Timing, check_size, durations, frame_count

_AUTO_MAX_MB = 3.0
# A budget thins frames down to the first of these, then narrows the picture, then thins again.
_FLUENT_FRAMES, _FEWEST_FRAMES = 20, 8
_NARROWEST = 480


@dataclass(frozen=True)
class Film:
    files: dict[str, bytes]  # By format. The GIF is the master copy, and is always there.
    steps: list[int]
    size: tuple[int, int]
    notes: list[str]


def render(
    picture: Picture,
    look: Look,
    type_: Typesetter,
    timing: Timing,
    name: str,
    progress: Progress = lambda share: None,
) -> Film:
    """Paint and encode an animation, thinned to fit its budget. Messages call it `name`."""
    is_auto = timing.frames == "auto"
    max_mb = timing.max_mb or (_AUTO_MAX_MB if is_auto else math.inf)
    count = wanted = frame_count(timing.frames, len(picture.known) or picture.steps)
    width = look.width
    check_size(count, width, look.height)

    while True:
        chosen = picture.frames(count)
        with type_.fonts.in_use():
            stage = staged(picture, replace(look, width=width), type_, chosen)
            files = _encoded(stage, chosen, timing, progress)
        largest = max(files.keys() & timing.formats, key=lambda format_: len(files[format_]))
        if (megabytes := len(files[largest]) / 1e6) <= max_mb:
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
                f"{name}.{largest} takes {megabytes:.2f} MB with {count:,} frames at {width} "
                f"pixels wide, over the budget of {max_mb:g} MB; "
                f"it would fit with {' or '.join(fixes)}",
                "animation",
                "max_mb",
            )

    size = stage.sheet.width, stage.sheet.height
    cuts, notes = [], []
    if count < wanted:
        cuts.append(f"from {wanted} to {count} frames")
    if width < look.width:
        cuts.append(f"from {look.width} to {width} pixels wide")
    if cuts:
        notes.append(f"{name} was reduced {' and '.join(cuts)} to fit {max_mb:g} MB")
    if "mp4" in timing.formats and (size[0] % 2 or size[1] % 2):
        notes.append(f"{name}.mp4 has an odd size, which Safari and X cannot play; make it even")
    return Film(files, chosen, size, notes)


def _encoded(
    stage: Stage, steps: list[int], timing: Timing, progress: Progress
) -> dict[str, bytes]:
    """Encode the frames in every format, painting each only once."""

    def frames() -> Iterator[Bytes]:
        for done, frame in enumerate(stage.frames(steps)):
            progress(done / len(steps))
            yield frame

    lengths, gif = durations(len(steps), timing), BytesIO()
    size = stage.sheet.width, stage.sheet.height
    palette = stage.palette.colours
    mp4 = Mp4(size, palette, lengths, timing) if "mp4" in timing.formats else None
    webp = Webp(palette) if "webp" in timing.formats else None
    found = patches(mp4.passing(frames()) if mp4 else frames())
    write_gif(gif, size, palette, webp.passing(found) if webp else found, lengths, timing.loop)
    files = {"gif": gif.getvalue()} | ({"mp4": mp4.file} if mp4 else {})
    return files | ({"webp": webp.file(size, lengths, timing.loop)} if webp else {})
