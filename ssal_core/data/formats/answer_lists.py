"""The answer log and the event list, read back as the answers that people gave."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from ssal_core.data.answers import Answer, Purpose, Verdict
from ssal_core.data.dataset import FileSeries, Skipped, same_series
from ssal_core.data.notes import counted
from ssal_core.data.parsing.cells import to_strings
from ssal_core.data.parsing.conventions import Conventions
from ssal_core.data.parsing.times import read_ends
from ssal_core.data.series import UNTYPED, Series, Source
from ssal_core.data.spreadsheet import unescape
from ssal_core.data.table import Table
from ssal_core.errors import SsalError

EVENT_COLUMNS = ["series", "start", "end", "first_point", "last_point"]
LIST_MARK = "; "  # between several variables or ranges in one cell
Listed = tuple[Answer, str, str]  # an answer, and the times of its first and last points


def is_answer_list(table: Table) -> bool:
    return table.cells.column_names[: len(EVENT_COLUMNS)] == EVENT_COLUMNS


class AnswerLists:
    """They hold no values, so they wait until the series beside them have been read."""

    def __init__(self) -> None:
        self._listed: dict[tuple[str, str], list[Listed]] = defaultdict(list)  # by file and series

    def take(self, table: Table, file: str) -> None:
        columns = [unescape(to_strings(column)).to_pylist() for column in table.cells.columns]
        listed = []
        for number, cells in enumerate(zip(*columns, strict=True), 1):
            row = dict(zip(table.cells.column_names, cells, strict=True))
            try:
                listed.append((_answer(row), row["start"], row["end"]))
            except (KeyError, ValueError) as error:
                raise SsalError(f"Data row {number:,} is no answer or event: {error}.") from error
        for each in listed:
            if each[0].source != Source.MODEL:
                self._listed[file, each[0].series].append(each)

    def hand_out(
        self, loaded: list[FileSeries], conventions: Conventions
    ) -> tuple[list[FileSeries], list[Skipped]]:
        """Each series with its answers, and the cause for any answers that are left out."""
        by_name = {item.series.name: item.series for item in loaded}
        given: dict[str, list[Answer]] = defaultdict(list)
        left_out: Counter[tuple[str, str]] = Counter()
        for (file, name), listed in self._listed.items():
            try:
                series = _series_named(name, by_name)
                _check_fit(listed, series, conventions)
            except SsalError as error:
                left_out[file, str(error)] += len(listed)
                continue
            for answer, _, _ in listed:
                if answer.verdict == "anomalous" and not answer.ranges:
                    left_out[file, "without the anomalous range"] += 1
                else:
                    given[series.name].append(replace(answer, series=series.name))
        return [replace(item, answers=tuple(given[item.series.name])) for item in loaded], [
            Skipped(file, f"{counted(count, 'answer')} in it, {cause}.")
            for (file, cause), count in left_out.items()
        ]


def _answer(row: dict[str, str]) -> Answer:
    start, stop = int(row["first_point"]), int(row["last_point"]) + 1
    variables = tuple(filter(None, row["variables"].split(LIST_MARK)))
    event = Answer(
        row["series"],
        start,
        stop,
        "anomalous",
        ranges=((start, stop),),
        type="" if row["type"] == UNTYPED else row["type"],
        variables=variables,
        source=Source[row["source"].upper()],
        purpose="import",
        note=row.get("note", ""),
    )
    if "verdict" not in row:
        return event
    ends = [each.split(" to ") for each in row["ranges"].split(LIST_MARK) if each]
    return replace(
        event,
        verdict=_one_of(Verdict, row["verdict"]),
        ranges=tuple((int(first), int(last) + 1) for first, last in ends),
        type=row["type"],
        who=row["who"],
        purpose=_one_of(Purpose, row["purpose"]),
        batch=row["batch"],
        when=row["when"],
    )


def _one_of(words: object, cell: str) -> Any:
    if cell not in get_args(words):
        raise ValueError(repr(cell))
    return cell


def _series_named(name: str, by_name: dict[str, Series]) -> Series:
    found = [name] if name in by_name else [each for each in by_name if same_series(each, name)]
    if len(found) != 1:
        raise SsalError("on series that are not among the data")
    return by_name[found[0]]


def _check_fit(listed: list[Listed], series: Series, conventions: Conventions) -> None:
    """Answers count points, which is safe only while those points still have the same times."""
    misfit = SsalError(f"whose times are not those of {series.name}")
    spans = [span for a, _, _ in listed for span in ((a.start, a.stop), *a.ranges)]
    if not all(0 <= start < stop <= len(series) for start, stop in spans):
        raise misfit
    try:
        times = read_ends([end for each in listed for end in each[1:]], series.dated, conventions)
    except SsalError as error:
        raise misfit from error
    points = [point for answer, _, _ in listed for point in (answer.start, answer.stop - 1)]
    if not np.array_equal(times, series.times[points]):
        raise misfit
