"""Every answer that stands, in the order given."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import BinaryIO

import pandas as pd

from ssal_core.data.answers import Answer
from ssal_core.data.dataset import ExportItem
from ssal_core.data.export.events import place
from ssal_core.data.export.format import ExportFormat
from ssal_core.data.formats.answer_lists import EVENT_COLUMNS, LIST_MARK
from ssal_core.data.formats.own_export import SOURCES
from ssal_core.data.spreadsheet import to_csv

COLUMNS = [
    "verdict",
    "ranges",
    "type",
    "variables",
    "who",
    "source",
    "purpose",
    "batch",
    "when",
    "note",
]


def write(items: Iterable[ExportItem], answers: Sequence[Answer], out: BinaryIO) -> None:
    about: dict[str, list[int]] = defaultdict(list)
    for number, answer in enumerate(answers):
        about[answer.series].append(number)
    places: list[list[object]] = [[a.series, "", "", a.start, a.stop - 1] for a in answers]
    for item in items:
        for number in about[item.series.name]:
            places[number] = place(item.series, answers[number].start, answers[number].stop)
    rows = [where + _details(answer) for where, answer in zip(places, answers, strict=True)]
    out.write(to_csv(pd.DataFrame(rows, columns=EVENT_COLUMNS + COLUMNS)))


def _details(answer: Answer) -> list[object]:
    return [
        answer.verdict,
        LIST_MARK.join(f"{start} to {stop - 1}" for start, stop in answer.ranges),
        answer.type,
        LIST_MARK.join(answer.variables),
        answer.who,
        SOURCES[answer.source],
        answer.purpose,
        answer.batch,
        answer.when,
        answer.note,
    ]


FORMAT = ExportFormat("Answer log", "Every answer: what, where, who and when.", ".csv", write)
