"""One row for each anomaly: a run of anomalous points of one type."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import BinaryIO

import numpy as np
import pandas as pd

from ssal_core.data.answers import Answer
from ssal_core.data.dataset import ExportItem
from ssal_core.data.export.format import ExportFormat, stretches
from ssal_core.data.formats.answer_lists import EVENT_COLUMNS, LIST_MARK
from ssal_core.data.formats.own_export import SOURCES
from ssal_core.data.series import Series
from ssal_core.data.spreadsheet import to_csv
from ssal_core.data.time_text import time_text

COLUMNS = [*EVENT_COLUMNS, "points", "type", "variables", "score", "source", "note"]


def write(items: Iterable[ExportItem], answers: Sequence[Answer], out: BinaryIO) -> None:
    out.write(
        to_csv(pd.DataFrame([row for item in items for row in rows_of(item)], columns=COLUMNS))
    )


def place(series: Series, start: int, stop: int) -> list[object]:
    """The `EVENT_COLUMNS` of a stretch. Times may repeat, so the points are given too."""
    return [series.name, *time_text(series.times[[start, stop - 1]]).to_pylist(), start, stop - 1]


def rows_of(item: ExportItem) -> Iterator[list[object]]:
    series, labelling = item.series, item.labelling
    labels = labelling.labels
    for start, stop, code in stretches(labels.codes):
        marks = () if labels.by_variable is None else labels.by_variable[start:stop].T
        yield [
            *place(series, start, stop),
            stop - start,
            labels.types[code - 1],
            LIST_MARK.join(compress(series.variables, map(np.any, marks))),
            round(float(labelling.score[start:stop].max()), 4),
            SOURCES[labelling.source[start:stop].min()],  # a person's only if all of it is
            LIST_MARK.join(
                dict.fromkeys(n for a, b, n in labelling.notes if a < stop and b > start)
            ),
        ]


FORMAT = ExportFormat(
    "Event list", "One row for each anomaly, with its times, type and score.", ".csv", write
)
