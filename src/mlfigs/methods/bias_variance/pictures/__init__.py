"""The pictures of a bias-variance figure."""

from collections.abc import Callable
from functools import partial

from mlfigs.figure.figure import Picture
from mlfigs.look import Look as Look
from mlfigs.methods.bias_variance.pictures.decomposition import fits_and_terms, resampling
from mlfigs.methods.bias_variance.pictures.sweep import sweep
from mlfigs.methods.bias_variance.pictures.terms import terms
from mlfigs.methods.bias_variance.records import Decomposition
from mlfigs.methods.bias_variance.settings import SweptModel
from mlfigs.outputs import Output as Output
from mlfigs.outputs import Progress as Progress
from mlfigs.timing import Timing as Timing


def pictures(
    study: Decomposition, models: list[str], swept: SweptModel | None = None
) -> dict[str, Picture]:
    def picture(compose: Callable[..., None], moves: bool = False) -> Picture:
        return Picture(partial(compose, study=study, models=models), study.repeats, moves)

    found = {"decomposition": picture(fits_and_terms), "terms": picture(terms)}
    found |= {"sweep": picture(partial(sweep, swept=swept))} if swept else {}
    return found | {"resampling": picture(resampling, moves=True)}
