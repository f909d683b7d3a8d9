"""Findings for people: in the terminal, on GitHub's summary page, and as a page of pictures."""

import base64
import html
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import PurePath

import numpy as np
from PIL import Image

from mlfigs.arrays import Bytes
from mlfigs.checking.findings import Finding
from mlfigs.checking.pictures import difference
from mlfigs.publishing.pages import render_page

_MEDIA_TYPES = {
    ".png": "image/png",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
    ".pdf": "application/pdf",
}


def lines(findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        yield finding.headline
        yield from (
            f"    {detail}" for detail in (finding.change.details if finding.change else [])
        )


def markdown(verdict: str, findings: Sequence[Finding]) -> str:
    listing = html.escape("\n".join(lines(findings[:200])))
    return f"### mlfigs check\n\n{verdict}\n\n" + (
        f"<pre>\n{listing}\n</pre>\n\n" if findings else ""
    )


def page(verdict: str, findings: Sequence[Finding]) -> bytes:
    """Self-contained, so that it can be downloaded from CI as one file."""
    return render_page(
        "report.html", verdict=verdict, findings=[(one, _views(one)) for one in findings]
    )


def _views(finding: Finding) -> dict[str, str]:
    """Data URLs of before, after and their difference, as far as there are any."""
    mismatch = finding.change and finding.change.mismatch
    if mismatch and mismatch.pixels:
        before, after = mismatch.pixels
        return {
            "Before": _png(before),
            "After": _png(after),
            "Difference": _png(_marked(before, after)),
        }
    media_type = _MEDIA_TYPES.get(PurePath(finding.path).suffix)
    files = {"Before": finding.old, "After": finding.new}
    return {
        name: _url(media_type, content) for name, content in files.items() if media_type and content
    }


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


def _png(pixels: Bytes) -> str:
    file = BytesIO()
    Image.fromarray(pixels).save(file, "png", compress_level=3)
    return _url("image/png", file.getvalue())


def _url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
