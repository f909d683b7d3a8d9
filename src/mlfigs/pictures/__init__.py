"""The pictures of runs, by the names of their files."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mlfigs.figure.figure import Figure as Figure
from mlfigs.figure.figure import Picture
from mlfigs.pictures import coefficients, hidden, judged, overview
from mlfigs.pictures.view import Scene

_STILLS: dict[str, Callable[..., None]] = {
    "decision": overview.overview,
    "fit": overview.overview,
    "loss": overview.loss,
    "residuals": coefficients.residuals,
    "dataset": overview.dataset,
    "filmstrip": overview.over_steps,
    "sweep": overview.sweep,
    "landscape": overview.landscape,
    "hidden": hidden.hidden,
    "coefficients": coefficients.coefficients,
    "confusion": judged.confusion_matrix,
    "roc": judged.roc,
    "precision_recall": judged.precision_recall,
}


def pictures_of(scene: Scene) -> dict[str, Picture]:
    """Every still by name, and then the animation. None is composed until it is drawn."""
    steps = [run.steps for run in scene.runs]
    known = [one.known for one in steps]
    picture = partial(
        Picture,
        steps=max(len(one.values) for one in steps),
        known=sorted(set().union(*known)) if all(known) else (),
        counts=steps[0].values if len(steps) == 1 and scene.run.log else (),
    )
    pictures = {name: picture(partial(compose, scene=scene)) for name, compose in _STILLS.items()}
    film = "boundary" if scene.run.dataset.classes else "fit.gif"
    return pictures | {film: replace(pictures["fit"], moves=True)}
