"""A figure's caption, alt texts and tables in one language, with the user's own words."""

from collections.abc import Callable
from dataclasses import dataclass

from mlfigs.kinds import KINDS
from mlfigs.kinds.narration import Grid, Stored
from mlfigs.look import Look
from mlfigs.words import literal


@dataclass(frozen=True)
class Prose:
    title: str
    caption: str
    alts: dict[str, str]  # By picture, in the order that an article would show them
    tables: list[Grid]
    notes: list[str]  # Under the tables
    step_text: Callable[[int], str]


def describe(name: str, kind: str, settings: Stored, metrics: Stored, language: str) -> Prose:
    look = Look.from_style(settings["style"], language)
    said, space = KINDS[kind].prose.describe(look, settings, metrics), look.say("space")
    own = {key: (settings["style"][key] or {}).get(language) for key in ("alt", "caption")}
    lead = own["alt"] or look.title or ""
    if lead:
        lead += space if lead[-1] in ".!?。！？" else look.say("full_stop") + space
    caption = space.join([own["caption"] or said.caption, *said.method])
    alts = {picture: lead + alt for picture, alt in said.alts.items()}
    return Prose(
        look.title or literal(name), caption, alts, said.tables, said.notes, said.step_text
    )
