"""A picture, described once for its stills and its animation."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mlfigs.look import Look
from mlfigs.scene.page import Page
from mlfigs.scene.sheet import Sheet
from mlfigs.scene.text import Typesetter
from mlfigs.timing import choose_steps


@dataclass(frozen=True)
class Picture:
    compose: Callable[[Page], None]
    steps: int = 1
    known: Sequence[int] = ()  # The only steps that can be shown, if not all
    counts: Sequence[Any] = ()  # The caller's own number for each step, if they gave any

    def frames(self, count: int) -> list[int]:
        """At most so many steps for an animation."""
        if not self.known:
            return choose_steps(count, self.steps)
        if count >= len(self.known):
            return list(self.known)
        wanted = choose_steps(count, self.steps)
        return sorted({self.known[bisect_right(self.known, step) - 1] for step in wanted})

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
