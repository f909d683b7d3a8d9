"""The jobs of a bias-variance figure."""

from typing import TYPE_CHECKING

from mlfigs.errors import Key
from mlfigs.methods.bias_variance.settings import BiasVariance, FitUnit, SweptModel
from mlfigs.settings.estimators import Spec
from mlfigs.settings.tables import CsvFile

if TYPE_CHECKING:
    from mlfigs.workflow.planner import Inputs, Planner


def plan(figure: BiasVariance, planner: "Planner") -> tuple[list[str], dict[str, str]]:
    swept, models = figure.swept(), list(figure.models)
    table = figure.data.path if isinstance(figure.data, CsvFile) else None
    drawn = {
        "data": figure.data.seeded(figure.seed),
        "has_labels": figure.loss == "zero_one",
        "keeps_missing": figure.keeps_missing,
    }
    sizes = sorted({size for _, size in swept if size})
    sample = planner.job("sample", {}, drawn | {"sizes": sizes}, table, mem_mb=2000)
    samples = {"test_set": sample, "training_sets": sample}
    fits, ids = _fits(figure, planner, samples, planner.fingerprint(figure.seed, drawn))
    units = {"models": ids[: len(models)], "sweep": ids[len(models) :]}
    decomposed = planner.job("decompose", {**samples, "fits": fits}, units, mem_mb=2000)

    sweep = figure.sweep and SweptModel(
        figure.swept_model, figure.swept_subject, figure.sweep.param, figure.sweep.values
    )
    names = ["decomposition", "terms", *(["sweep"] if sweep else [])]
    stills, film = {"wanted": names, "models": models, "swept": sweep}, {"models": models}
    pictures = planner.pictures({"study": decomposed}, stills, film)
    return [sample, *pictures], {"": decomposed}


def _fits(
    figure: BiasVariance, planner: "Planner", samples: "Inputs", basis: str
) -> tuple[list[str], list[list[str]]]:
    """The fit jobs, and the ids of the units of each model and then each sweep value."""
    wanted: list[tuple[Spec, int | None, Key]] = [
        *((spec, None, ("models", name)) for name, spec in figure.models.items()),
        *((spec, size, ("sweep", "values", at)) for at, (spec, size) in enumerate(figure.swept())),
    ]
    ids: list[list[str]] = [[] for _ in wanted]

    def job(members: range, repeats: list[int] | None) -> str:
        units, origins = {}, {}
        for at in members:
            spec, size, origin = wanted[at]
            # In the shared stream, a fit depends on all that drew from it before.
            unit = FitUnit(planner.fingerprint(basis, spec, size, repeats or ids[:at]), spec, size)
            ids[at].append(unit.id)
            units[unit.id], origins[unit.id] = unit, origin
        ordered = [units[key] for key in (sorted(units) if repeats else units)]
        settings = {"seed": figure.seed, "repeats": repeats, "units": ordered}
        threads = min(repeats[1] - repeats[0], 64) if repeats else 1
        return planner.job("fit", samples, settings, mem_mb=4000, threads=threads, origins=origins)

    shared = range(len(figure.models) if figure.random_stream == "shared" else 0)
    independent = range(len(shared), len(wanted))
    jobs = [job(shared, None)] if shared else []
    return jobs + [job(independent, repeats) for repeats in _stretches(figure) if independent], ids


def _stretches(figure: BiasVariance) -> list[list[int]]:
    """The repeats, split evenly into jobs."""
    repeats = figure.data.n_repeat
    jobs = -(-repeats // figure.repeats_per_job)
    return [[repeats * job // jobs, repeats * (job + 1) // jobs] for job in range(jobs)]
