"""Label series from Python, with the learner and the questions of the app."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import index
from pathlib import Path

import numpy as np
import pandas as pd
lazy from plotly.graph_objects import Figure

from ssal_core.data.answers import Answer
from ssal_core.data.frames import Frame, is_named, series_from
from ssal_core.data.merging import IfDifferent, named_like
from ssal_core.data.ranges import as_list, as_ranges, joined
from ssal_core.data.series import Series
from ssal_core.errors import SsalError
from ssal_core.evaluation.figures import labelled_figure
from ssal_core.learning.detector import Detector
from ssal_core.learning.learner import Learner, Question
from ssal_core.learning.methods import LEARNERS
from ssal_core.learning.setting_specs import check_settings
from ssal_core.learning.settings import PRESETS, Settings
from ssal_core.project import review
from ssal_core.project.additions import Added
from ssal_core.project.labeler_stores import InFile, InMemory
from ssal_core.project.project import Project

WHO = "me"  # the app's name for the one person on a machine
CHANGED = "Values here have changed since this was answered."


class Labeler:
    """Asks about the stretches that matter most, and labels the rest from the answers.

    Parameters
    ----------
    series
        Each series by name: a DataFrame with a numeric column for each variable, a Series or an
        array. A DatetimeIndex gives the times; otherwise the rows are in time order. Names with
        the same folder, as in `web/01`, are taken to be of one kind.
    seed
        Decides between questions of nearly equal worth.
    settings
        A preset's name ("default", "windows" or "classic") or a `Settings`. `seed` replaces theirs.
    method
        A `Learner` class to use instead of the one that the settings name.
    outside
        What your own detector says, by series and on its rows: scores (higher is more anomalous),
        flags, or a DataFrame with the columns `flag` and `score`. The answers decide its weight.
    """

    def __init__(
        self,
        series: Mapping[str, Frame],
        seed: int = 0,
        settings: Settings | str | None = None,
        method: type[Learner] | None = None,
        outside: Mapping[str, Frame] | None = None,
    ) -> None:
        if isinstance(settings, str):
            if settings not in PRESETS:
                raise SsalError(f"There is no preset {settings!r}: use {', '.join(PRESETS)}.")
            settings = PRESETS[settings]
        settings = replace(settings or Settings(), seed=seed)
        check_settings(settings)
        made, self._who = _series_from(series, outside), WHO
        self._store: InMemory | InFile = InMemory(
            [each for each, _ in made], settings, method or LEARNERS[settings.learner]
        )
        # Each series' key and index as they were given, and the point that each row became.
        self._given = {
            each.name: (key, getattr(series[key], "axes", [None])[0], places)
            for key, (each, places) in zip(series, made, strict=True)
        }

    @classmethod
    def open(cls, path: str | Path, who: str = WHO) -> Labeler:
        """Work on a project file. Its answers count, and new answers and rows are saved there.

        Parameters
        ----------
        path
            The `.ssal` file.
        who
            The name that answers are saved under.
        """
        labeler = cls.__new__(cls)
        labeler._store, labeler._who, labeler._given = InFile(Project(Path(path))), who, {}
        return labeler

    def add(
        self,
        series: Mapping[str, Frame],
        if_different: IfDifferent | None = None,
        outside: Mapping[str, Frame] | None = None,
    ) -> Added:
        """Add series, or rows to those that it has. Every answer stays on its own times.

        Parameters
        ----------
        series, outside
            As for a new `Labeler`: whole series again, only their new rows, or earlier ones.
        if_different
            What to do with plainly other data under a known name, instead of raising an error:
            keep it "separate", let it "replace" the values at its times, or, if it has no times,
            "append" it.

        Returns
        -------
        What happened, as sentences when printed: the new `series`, the `rows` gained and the rows
        `changed` by series, and how many answered places are `to_review` (see `outdated`).
        """
        known, coming = {each.name: each for each in self._store.current().dataset}, []
        for (each, _), table in zip(_series_from(series, outside), series.values(), strict=True):
            nameless = each.name in known and not is_named(table)
            coming.append(named_like(each, known[each.name].variables) if nameless else each)
        return self._store.add(coming, if_different)

    def outdated(self) -> list[Question]:
        """Questions on the rows whose values have changed since they were answered."""
        snapshot = self._store.current()
        return [
            Question(*span, drawn, CHANGED, edition=snapshot.history.edition)
            for span, drawn in review.changed_places(snapshot)
        ]

    def ask(self) -> Question | None:
        """The next question, or None when nothing is left. It is the same until it is answered.

        It has `series`, `start` and `stop` (rows in time order, stop excluded), `reason`, and
        `proposed`: the ranges that the model takes to be anomalous, which may reach past it.
        """
        snapshot = self._store.current()
        asked = snapshot.learner.questions()
        return replace(asked[0], edition=snapshot.history.edition) if asked else None

    def answer(self, question: Question, ranges: Iterable[Sequence[int]]) -> None:
        """Say what is anomalous. The rest of the question is normal.

        Parameters
        ----------
        question
            From `ask` or `outdated`. If rows were added since, it still means the same times.
        ranges
            (start, stop) of each anomaly, in the question's rows; `[]` if there is none.
        """
        points = len(self._series(question.series))
        try:
            given = [(index(start), index(stop)) for start, stop in ranges]
        except (TypeError, ValueError) as error:
            raise SsalError("Give the ranges as a list of (start, stop) in whole rows.") from error
        for start, stop in (question.span[1:], *given):
            if not 0 <= start < stop <= points:
                raise SsalError(
                    f"({start}, {stop}) is no range of the {points} rows of {question.series}."
                )
        exact = tuple(as_list(joined(as_ranges(given))))
        span = question.series, int(question.start), int(question.stop)
        answer = Answer(*span, "anomalous" if exact else "normal", exact, who=self._who)
        self._store.answer(answer, self._edition_of(question))

    def plot(self, what: Question | str) -> Figure:
        """A Plotly figure of a series with its labels, or of a question with what it proposes.

        Parameters
        ----------
        what
            A question, or a series' name. Hovering shows the row numbers that `answer` takes.
        """
        snapshot = self._store.current()
        question = what if isinstance(what, Question) else None
        series = self._series(question.series if question else str(what))
        if question and self._edition_of(question) != snapshot.history.edition:
            raise SsalError("The data has changed since that question. Ask again.")
        return labelled_figure(series, snapshot.untyped_labelling(series.name), question)

    def labels(self) -> dict[str, pd.Series]:
        """For each series, 0 or 1 for each row, on the index that it came with.

        A series that has grown is in time order.
        """
        labels = {}
        for series, labelling in self._store.current().labellings():
            name, rows, places = self._given.get(series.name, (series.name, None, ()))
            flags = labelling.labels.anomalous.astype(int)
            if len(places) == len(series):
                flags = flags[places]
            elif zone := getattr(rows, "tz", None):
                rows = pd.DatetimeIndex(series.times, tz="UTC").tz_convert(zone)
            else:
                rows = pd.Index(series.times)
            labels[name] = pd.Series(flags, rows, name="label")
        return labels

    def events(self) -> pd.DataFrame:
        """A row for each anomaly, by series and time.

        `start` and `stop` are rows as in a question, and `first` and `last` the times of the
        first and last of them. `source` is "person" where a person gave every point.
        """
        snapshot = self._store.current()
        table = review.events(snapshot)
        order = np.lexsort((table["start"], table["series"].map(snapshot.positions)))
        table = table.iloc[order].reset_index(drop=True)
        for place, (column, rows) in enumerate(
            {"first": table["start"], "last": table["stop"] - 1}.items(), 3
        ):
            times = [
                snapshot.series(n).times[row] for n, row in zip(table["series"], rows, strict=True)
            ]
            table.insert(place, column, times)
        return table

    def detector(self, history: bool = True) -> Detector:
        """What has been learned so far, to flag other data with or to save.

        Parameters
        ----------
        history
            Whether it holds each series' recent values, which it needs to judge a day alone.
        """
        return self._store.current().detector(history)

    def _series(self, name: str) -> Series:
        snapshot = self._store.current()
        if name not in snapshot.positions:
            raise SsalError(f"There is no series {name!r}.")
        return snapshot.series(name)

    def _edition_of(self, question: Question) -> int:
        now = self._store.current().history.edition
        return now if question.edition is None else question.edition


def _series_from(
    tables: Mapping[str, Frame], outside: Mapping[str, Frame] | None
) -> list[tuple[Series, np.ndarray]]:
    if not isinstance(tables, Mapping) or not tables or len({*map(str, tables)}) < len(tables):
        raise SsalError("Give a dictionary with at least one series, each under its own name.")
    outside = outside or {}
    if strays := outside.keys() - tables.keys():
        raise SsalError(f"`outside` names {strays.pop()!r}, which is not among the series given.")
    return [series_from(table, str(key), outside.get(key)) for key, table in tables.items()]
