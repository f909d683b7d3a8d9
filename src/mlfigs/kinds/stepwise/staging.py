"""The page of an animation: its main panels, with the charts that move beside them."""

from mlfigs.kinds.stepwise.contours import Contours
from mlfigs.scene.flow import Item
from mlfigs.scene.page import Page
from mlfigs.scene.panels import Panel


def add_one_run(
    page: Page, maps: list[Panel], charts: list[Panel], aspect: float, contours: Contours | None
) -> None:
    """Two panels go side by side, and any more in a row below."""
    panels = [*maps, *charts]
    if len(panels) > 1:
        first, second, *panels = panels
        first.weight = 1.1 if second.is_map else 1.6
        page.row([first, second], min(max(aspect, 0.85), 1.0))
    elif maps or contours:
        page.row([panels.pop()], min(max(aspect, 0.55), 0.78), space=10)
    if contours:
        contours.add_key(page)
    if panels:
        page.row(panels, aspect=0.27 * len(panels) if maps else 0.55, space=8)


def add_charts(
    page: Page, charts: list[Panel], contours: Contours | None, legend: list[Item], has_maps: bool
) -> None:
    if charts:
        page.text(legend)
        alone = 0.27 if has_maps and not contours else 0.55
        page.row(charts, aspect=0.8 if len(charts) > 1 else alone, space=8)
    if contours:
        contours.add_key(page)
