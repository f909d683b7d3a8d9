"""Settings of data that comes from a table: the user's file, or one of scikit-learn's."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from mlfigs.errors import InputError
from mlfigs.settings.fields import DataSection, Flag, Keyword, Name, Number, shown


def _known_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f"no encoding is called {shown(name)}; try utf-8 or cp932") from None
    return name


def _by_position(names: Any) -> Any:
    if not isinstance(names, dict):
        return names
    position = Number(1, 100_000, whole=True, why="positions count from 1")
    return {position.parse(key, int): name for key, name in names.items()}


Names = Annotated[
    list[Name],
    Field(min_length=1),
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
]


class CsvFile(DataSection):
    kind: Literal["csv"] = "csv"
    path: Name
    """A text table, an `.arff` file or an `.xlsx` workbook, relative to the config."""
    sheet: Name | None = None
    """The name of a workbook's sheet. Left out, the first."""
    columns: (
        Annotated[list[Name] | dict[int, Name], Field(min_length=1), BeforeValidator(_by_position)]
        | None
    ) = None
    """For a file with no header: all its columns in order, or some by position from 1."""
    header: Flag = False
    """`true` vouches for a header that looks like data, or that `columns` replaces."""
    encoding: Annotated[Name, AfterValidator(_known_encoding)] | None = None
    """Such as `cp932` or `cp1252`. Needed only where the build asks for it."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark. Needed only where numbers such as 1,234 can be read both ways."""
    dates: Annotated[Literal["dmy", "mdy"], Keyword] | None = None
    """Needed only where dates such as 01/02/2024 can be read both ways."""
    classes: Annotated[list[Name], Field(min_length=2)] | None = None
    """Every label, in the order of their colours and markers. Left out, labels are sorted."""

    def check_columns(self, wanted: list[str]) -> None:
        for key, names in [("features", wanted), ("classes", self.classes or [])]:
            if len(set(names)) < len(names):
                raise InputError("the same name is given twice", key)


class TargetCsv(CsvFile):
    features: Names
    """One column or more."""
    target: Name
    """The column to predict."""

    def check(self) -> None:
        self.check_columns([*self.features, self.target])


class TargetBundle(DataSection):
    kind: Literal["diabetes", "iris", "wine", "breast_cancer"]
    features: Names | None = None
    """The columns to predict from. Left out, all of them."""
    target: Name | None = None
    """The column to predict. Left out, the table's own, which is a number only in `diabetes`."""
