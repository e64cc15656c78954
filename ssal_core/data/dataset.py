"""What the reader gives and the writers take."""

import re
from dataclasses import dataclass, field

import numpy as np

from ssal_core.data.series import Labelling, Series


@dataclass(frozen=True)
class Columns:
    """The part that each column of a table plays; "" where no column does."""

    all: tuple[str, ...]
    time: str
    variables: tuple[str, ...]
    label: str
    series: str


@dataclass(frozen=True, eq=False)
class Loaded:
    series: Series
    original: bytes  # the rows as they came (see `originals`); empty if they were not kept
    columns: Columns
    flags: np.ndarray | None = None  # a detector's output: bool, points or points × variables
    score: np.ndarray | None = None  # a detector's score for each point
    notes: tuple[str, ...] = ()  # a `Dataset` gathers these as `Note`s


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str


@dataclass(frozen=True)
class Note:
    """Something odd about a series that loaded all the same."""

    series: str
    text: str


@dataclass(frozen=True, eq=False)
class Dataset:
    loaded: list[Loaded]
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def series(self) -> list[Series]:
        return [item.series for item in self.loaded]


@dataclass(frozen=True, eq=False)
class Labelled:
    series: Series
    original: bytes
    labelling: Labelling


def natural_key(name: str) -> list[str | int]:
    """Sorts `real_2` before `real_10`."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def claim_name(name: str, taken: set[str]) -> str:
    """`name`, or `name (2)` and so on if it is taken. The result is added to `taken`."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name} ({number})"
    taken.add(free)
    return free
