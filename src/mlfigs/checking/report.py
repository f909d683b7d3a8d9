"""Findings for people: in the terminal, on GitHub's summary page, and as a page of pictures."""

import base64
import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

import numpy as np

from mlfigs.arrays import Bytes
from mlfigs.checking.findings import CheckResult, Finding
from mlfigs.checking.pictures import difference
from mlfigs.look import FILMS
from mlfigs.publishing import gallery, manifest
from mlfigs.publishing.contents import METRICS
from mlfigs.render.png import as_png

_DERIVED = (manifest.NAME, gallery.NAME)
_MEDIA_TYPES = {
    ".png": "image/png",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
    ".mp4": "video/mp4",
    ".pdf": "application/pdf",
}


@dataclass(frozen=True)
class FindingGroup:
    """The findings of one figure, or those that belong to no figure."""

    name: str
    causes: list[str]
    findings: list[Finding]

    @property
    def numbers(self) -> list[str]:
        own = (one.change for one in self.findings if one.path == f"{self.name}/{METRICS}")
        return [detail for change in own if change for detail in change.details]


def groups(result: CheckResult) -> list[FindingGroup]:
    """Group findings by figure: those with a known cause first, the manifest and gallery last."""
    found = [
        FindingGroup(name, causes, [one for one in result.findings if one.figure == name])
        for name, causes in [*result.causes.items(), ("", [])]
    ]
    for group in found:
        group.findings.sort(
            key=lambda one: (
                one.path in _DERIVED,
                not one.path.endswith(METRICS),
                not one.path.endswith(".gif"),
            )
        )
    return sorted((one for one in found if one.findings), key=lambda one: not one.causes)


def lines(found: Sequence[FindingGroup]) -> Iterator[str]:
    is_explained = any(group.name for group in found)
    for group in found:
        yield from (f"{group.name}: {cause}" for cause in group.causes)
        for finding in group.findings:
            yield finding.headline
            if finding.change and not (is_explained and finding.path in _DERIVED):
                yield from (f"    {detail}" for detail in finding.change.details)


def markdown(conclusion: str, found: Sequence[FindingGroup]) -> str:
    listing = html.escape("\n".join(islice(lines(found), 600)))
    return f"### mlfigs check\n\n{conclusion}\n\n" + (
        f"<pre>\n{listing}\n</pre>\n\n" if found else ""
    )


def page(conclusion: str, found: Sequence[FindingGroup]) -> bytes:
    """The HTML report, self-contained so that it can be downloaded from CI as one file."""
    return gallery.render_page(
        "report.html", conclusion=conclusion, groups=found, views=_views, derived=_DERIVED
    )


def _views(finding: Finding) -> dict[str, str]:
    """Data URLs of before, after and their difference, as far as there are any."""
    media_type = _MEDIA_TYPES.get(PurePath(finding.path).suffix)
    files = {"Before": finding.old, "After": finding.new}
    views = {name: _url(media_type, one) for name, one in files.items() if media_type and one}
    mismatch = finding.change and finding.change.mismatch
    if mismatch and mismatch.pixels:
        before, after = mismatch.pixels
        if finding.path.endswith(FILMS):
            views |= {
                "Most different frame, before": _png_url(before),
                "Most different frame, after": _png_url(after),
            }
        views["Difference"] = _png_url(_marked(before, after))
    return views


def _marked(before: Bytes, after: Bytes) -> Bytes:
    """The new picture, faded, with the pixels that differ in magenta."""
    height, width = np.maximum(before.shape, after.shape)[:2]
    before, after = (
        np.pad(image, [(0, height - image.shape[0]), (0, width - image.shape[1]), (0, 0)])
        for image in (before, after)
    )
    marked = after[..., :3] // 4 + np.uint8(192)
    marked[difference(before, after) > 2] = (224, 0, 160)
    return marked


def _png_url(pixels: Bytes) -> str:
    return _url("image/png", as_png(pixels))


def _url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
