"""What the reader gives and the writers take."""

import re
from dataclasses import dataclass, field

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.options import ReadOptions
from ssal_core.data.originals import Kept
from ssal_core.data.series import FinalLabels, Labels, Series


@dataclass(frozen=True)
class Columns:
    """The part that each column of a table plays; "" where no column does."""

    all: tuple[str, ...]
    time: str
    variables: tuple[str, ...]
    label: str
    series: str
    flag: str = ""
    score: str = ""


@dataclass(frozen=True, eq=False)
class Exported:
    """The labels in one of this product's exports. They are never the truth: most are a model's."""

    labels: Labels
    source: np.ndarray  # uint8 a point: a `Source`


@dataclass(frozen=True, eq=False)
class FileSeries:
    series: Series
    original: Kept  # the rows as they came
    columns: Columns
    flags: np.ndarray | None = None  # a detector's output: bool, points or points × variables
    score: np.ndarray | None = None  # a detector's score for each point
    notes: tuple[str, ...] = ()  # a `Dataset` gathers these as `Note`s
    file: str = ""  # and the sheet or task, where the file holds several tables
    blanks_in_doubt: bool = False  # `truth` takes blanks for normal, though nothing says they are
    exported: Exported | None = None
    answers: tuple[Answer, ...] = ()  # from an answer log or an event list beside it


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str
    header: tuple[str, ...] = ()  # of a table that other column choices might make readable


@dataclass(frozen=True)
class Note:
    """Something odd about a series that loaded all the same."""

    series: str
    text: str


@dataclass(frozen=True, eq=False)
class Dataset:
    loaded: list[FileSeries]
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    options: ReadOptions = field(default_factory=ReadOptions)  # for reading more of the same

    @property
    def series(self) -> list[Series]:
        return [item.series for item in self.loaded]


@dataclass(frozen=True, eq=False)
class ExportItem:
    series: Series
    original: Kept
    labelling: FinalLabels


def natural_key(name: str) -> list[str | int]:
    """Sorts `real_2` before `real_10`."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def same_series(first: str, second: str) -> bool:
    """Whether two names may be one series': uploads lose their folders, and archives add some."""
    return f"/{first}".endswith(f"/{second}") or f"/{second}".endswith(f"/{first}")


def claim_name(name: str, taken: set[str]) -> str:
    """`name`, or `name (2)` and so on if it is taken. The result is added to `taken`."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name} ({number})"
    taken.add(free)
    return free
