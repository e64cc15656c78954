"""What a format is, and the pieces that several formats share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from ssal_core.data.answers import Answer
from ssal_core.data.dataset import ExportItem
from ssal_core.data.series import Labels, Series


@dataclass(frozen=True)
class ExportFormat:
    title: str
    description: str
    suffix: str  # with its dot
    write: Callable[[Iterable[ExportItem], Sequence[Answer], BinaryIO], None]


def stretches(codes: np.ndarray) -> Iterator[tuple[int, int, int]]:
    """Each run of one code other than 0, as (start, stop, code), stop excluded."""
    edges = np.flatnonzero(np.diff(codes, prepend=0, append=0)).tolist()
    for start, stop in pairwise(edges):
        if codes[start]:
            yield start, stop, int(codes[start])


def type_names(labels: Labels) -> pa.Array:
    """Each point's type, and "" where it is normal."""
    return pa.array(["", *labels.types]).take(labels.codes)


def dates(series: Series) -> np.ndarray:
    """For formats that need dates: steps become seconds after the start of 1970."""
    if series.dated:
        return series.times
    return np.round(series.times * 1e6).astype(np.int64).view("datetime64[us]")


def unix_seconds(series: Series) -> np.ndarray:
    """For formats that need numbers. Steps stay as they are."""
    if not series.dated:
        return series.times
    micro = series.times.astype("datetime64[us]").view(np.int64)
    return micro / 1e6 if (micro % 10**6).any() else micro // 10**6


def value_columns(series: Series) -> dict[str, pa.Array]:
    """`value`, as single-variable layouts call it, or else each variable by name."""
    names = ("value",) if len(series.variables) == 1 else series.variables
    return {
        name: pa.array(values, from_pandas=True)
        for name, values in zip(names, series.values.T, strict=True)
    }
