"""Observations from a config's `data` section."""

from collections.abc import Sequence

from mlfigs.inputs.observations import Observations, observations
from mlfigs.inputs.table import read_table
from mlfigs.settings.tables import CsvFile


def from_file(
    data: CsvFile,
    content: bytes,
    wanted: Sequence[str],
    has_labels: bool,
    keeps_missing: bool = False,
) -> Observations:
    table = read_table(data.path, content, wanted, data.encoding, data.columns, data.header)
    return observations(table, has_labels, keeps_missing, data.decimal, data.dates, data.classes)
