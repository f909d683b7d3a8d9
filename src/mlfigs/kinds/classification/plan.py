"""The jobs of a classification figure."""

from mlfigs.kinds.classification.settings import Classification
from mlfigs.kinds.planning import Planned, Planning
from mlfigs.settings.tables import CsvFile


def plan(figure: Classification, planning: Planning) -> Planned:
    table = figure.data.path if isinstance(figure.data, CsvFile) else None
    dataset = planning.job("generate_data", {}, {"data": figure.data.seeded(figure.seed)}, table)
    settings = {"model": figure.model, "training": figure.train, "seed": figure.seed}
    trajectory = planning.job("train", {"dataset": dataset}, settings, mem_mb=1500)
    inputs = shared = {"dataset": dataset, "trajectory": trajectory}
    if figure.has_landscape:
        inputs = shared | {"landscape": planning.job("survey_landscape", shared, {})}
    # Names from the top-level style may be meant for other figures.
    stills = {"filmstrip": figure.filmstrip, "check_names": bool(figure.style.class_names)}
    film = {"panels": figure.animation and figure.animation.panels}
    pictures = planning.pictures(inputs, stills, film)
    return Planned([dataset, trajectory, *pictures], {"": trajectory}, shared)
