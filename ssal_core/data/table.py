"""A file's contents before their meaning is known: what every format is read into."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ssal_core.data.series import UNTYPED, Labels


@dataclass(frozen=True)
class Span:
    """A labelled stretch, both ends included, in the values of the time column."""

    start: str
    end: str
    type: str = UNTYPED
    variables: tuple[str, ...] = ()
    by_point: bool = False  # the ends count points in time order instead


@dataclass(frozen=True, eq=False)
class Exported:
    """The columns that this product added to a table, row by row."""

    labels: Labels
    by_variable: dict[str, np.ndarray]
    score: np.ndarray


@dataclass(frozen=True, eq=False)
class Table:
    cells: pa.Table  # text as it came, unless the format has types of its own
    part: str = ""  # the sheet or task, where a file holds several
    name: str = ""  # the series' whole name, where the file records it
    split_by: str = ""  # the series column, where the table is already one series of several
    point_decimal: bool = True  # whether 1.234 is surely not a thousand
    spans: list[Span] | None = None  # labels that are kept outside the rows
    predicted: list[Span] | None = None
    exported: Exported | None = None
    notes: tuple[str, ...] = ()
