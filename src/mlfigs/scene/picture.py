"""A picture, described once for its stills and its animation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mlfigs.look import Look
from mlfigs.scene.page import Page
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.text import Typesetter


@dataclass(frozen=True)
class Picture:
    compose: Callable[[Page], None]
    steps: int = 1

    def page(self, look: Look, type_: Typesetter, steps: Sequence[int]) -> Page:
        """Laid out with room for the numbers of these steps."""
        page = Page(look, type_, steps)
        self.compose(page)
        return page

    def still(self, look: Look, type_: Typesetter, step: int = -1) -> Sheet:
        step %= self.steps
        with type_.fonts.in_use():
            page = self.page(look, type_, [step])
            sheet = page.finish()
            for panel in page.panels:
                for mark in panel.marks:
                    mark.draw(sheet, panel.axes, step if panel.step is None else panel.step)
            for counter, slot in sheet.slots.items():
                sheet.fill_slot(slot, counter.texts[step])
        return sheet
