"""The tables that come with scikit-learn."""

from collections.abc import Sequence

from mlfigs.errors import InputError
from mlfigs.inputs.cells import name_key
from mlfigs.inputs.table import Table, position

# What each table's own target is called here.
TARGETS = {
    "iris": "species",
    "wine": "cultivar",
    "breast_cancer": "diagnosis",
    "diabetes": "progression",
}


def bundled_table(kind: str, features: Sequence[str] | None, target: str | None) -> Table:
    """A table of these features, or all, and then the target. A name may leave out its unit."""
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{kind}")()
    own = [bunch.target_names[at] for at in bunch.target] if "target_names" in bunch else None
    names = [*map(str, bunch.feature_names), TARGETS[kind]]
    columns = [*bunch.data.T.tolist(), own or bunch.target.tolist()]
    aliases = {name_key(name.removesuffix(" (cm)")): name for name in names} | {"target": names[-1]}

    def found(name: str, key: str) -> int:
        try:
            return position(kind, names, aliases.get(name_key(name), name))
        except InputError as error:
            raise InputError(error.message, key) from None

    last = found(target or "target", "target")
    chosen = [found(name, "features") for name in features or []]
    chosen = [*(chosen or [at for at in range(len(names) - 1) if at != last]), last]
    if len(set(chosen)) < len(chosen):
        raise InputError("the same column is given twice", "features")
    cells = {names[at]: list(map(str, columns[at])) for at in chosen}
    return Table(kind, ",", range(1, len(bunch.data) + 1), cells)
