"""Sentences that are worked out from the numbers, so that each is true of all that it covers."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mlfigs.look import Look
from mlfigs.words import literal, sweep_value

# What a reader must be told about a fit. Each has a phrase, and a count in metrics.json.
CAVEATS = ("rescaled", "lost_rank", "diverged", "unanswered")
_MOST_LISTED = 4


@dataclass(frozen=True)
class Best:
    """The steps at which a score is best: one, or all that tie to the digits of metrics.json."""

    param: str
    values: Sequence[Any]  # Of the parameter, at every step
    steps: list[int]
    extreme: str  # "highest" or "lowest"

    @classmethod
    def of(cls, param: str, values: Sequence[Any], scores: Iterable[float], extreme: str) -> "Best":
        own = [float(f"{score:.10g}") for score in scores]
        best = max(own) if extreme == "highest" else min(own)
        return cls(param, values, [at for at, score in enumerate(own) if score == best], extreme)

    @property
    def ringed(self) -> list[int]:
        return {"all": [], "many": self.steps[:1]}.get(self._tie, self.steps)

    def sentence(self, look: Look, kind: str, best: str) -> str:
        """A sentence for a caption. `kind` names the score, and `best` is its text."""
        extreme = look.say(self.extreme).lower()
        return look.say(
            f"best_{self._tie}", kind=kind, extreme=extreme, best=best, **self._at(look)
        )

    def label(self, look: Look, best: str, heading: str | None = None) -> str:
        """The label of the ring in a chart."""
        heading = heading or look.say(self.extreme)
        return look.say(f"ring_{self._tie}", heading=heading, best=best, **self._at(look))

    @property
    def _tie(self) -> str:
        if len(self.steps) == 1:
            return "one"
        if len(self.steps) == len(self.values):
            return "all"
        return "few" if len(self.steps) <= _MOST_LISTED else "many"

    def _at(self, look: Look) -> dict[str, Any]:
        values = _listed(look, [self.values[at] for at in self.ringed])
        return {"param": look.parameter(self.param), "values": values, "count": len(self.steps)}


def has_best(param: str) -> bool:
    """More data is no choice to make, so a learning curve has no best size."""
    return param != "n_train"


def sweep_sentence(
    look: Look, param: str, rows: Sequence[Mapping[str, Any]], key: str, texts: Sequence[str]
) -> str:
    """A sentence on where the rows' score under `key` is best. `texts` are its values."""
    values, kind = [row["value"] for row in rows], look.say(key)
    if not has_best(param):
        ends = {"first": values[0], "last": values[-1], "start": texts[0], "end": texts[-1]}
        return look.say("score_goes", kind=kind, param=look.parameter(param), **ends)
    extreme = "highest" if key.endswith("accuracy") else "lowest"
    best = Best.of(param, values, (row[key] for row in rows), extreme)
    # Scores that tie need not share their spread.
    text = texts[best.steps[0]] if len(best.steps) == 1 else texts[best.steps[0]].split(" ± ")[0]
    return best.sentence(look, kind, text)


def attributed(look: Look, by_run: Mapping[str, Iterable[str]]) -> list[str]:
    """Each run's sentences, each once, after the names of its runs unless true of them all."""
    runs: dict[str, list[str]] = {}
    for name, sentences in by_run.items():
        for sentence in dict.fromkeys(sentences):
            runs.setdefault(sentence, []).append(name)

    def called(names: list[str]) -> str:
        # A name that another run shares would not tell which is meant.
        others = {look.name(name) for name in by_run.keys() - names}
        own = (name if look.name(name) in others else look.name(name) for name in names)
        return look.say("comma").join(dict.fromkeys(own))

    return [
        sentence
        if len(names) == len(by_run)
        else look.say("only_of", which=called(names), sentence=sentence)
        for sentence, names in runs.items()
    ]


def caveat_counts(caveats: Iterable[str]) -> dict[str, int]:
    """Count the caveats of some fits, for metrics.json. `unconverged` is there even if 0."""
    return {"unconverged": 0} | Counter(caveats)


def caveat_sentences(
    look: Look,
    param: str,
    fits: Sequence[tuple[Any, Container[str]]],
    wanted: Sequence[str] = CAVEATS,
) -> list[str]:
    """A sentence for each caveat, which names the sweep's values unless all have it."""
    sentences = []
    for caveat in wanted:
        values, sentence = [value for value, own in fits if caveat in own], look.say(caveat)
        if 0 < len(values) < len(fits):
            which = f"{look.parameter(param, capital=True)} = {_listed(look, values)}"
            sentence = look.say("only_of", which=which, sentence=sentence)
        sentences += [sentence] if values else []
    return sentences


def _listed(look: Look, values: Iterable[Any]) -> str:
    return look.say("comma").join(literal(sweep_value(value)) for value in values)
