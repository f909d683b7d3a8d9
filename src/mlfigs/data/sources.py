"""Observations from a config's `data` section."""

from collections.abc import Sequence

from mlfigs.inputs.bundled import bundled_table
from mlfigs.inputs.observations import Observations, observations
from mlfigs.inputs.table import read_table
from mlfigs.settings.tables import CsvFile, TargetBundle, TargetCsv


def from_file(
    data: CsvFile,
    content: bytes,
    wanted: Sequence[str],
    has_labels: bool,
    keeps_missing: bool = False,
) -> Observations:
    table = read_table(
        data.path,
        content,
        wanted,
        data.encoding,
        data.columns,
        data.header,
        data.sheet,
        data.decimal,
    )
    return observations(table, has_labels, keeps_missing, data.decimal, data.dates, data.classes)


def with_target(
    data: TargetCsv | TargetBundle, content: bytes, has_labels: bool, keeps_missing: bool = False
) -> Observations:
    if isinstance(data, TargetCsv):
        return from_file(data, content, [*data.features, data.target], has_labels, keeps_missing)
    return observations(bundled_table(data.kind, data.features, data.target), has_labels)
