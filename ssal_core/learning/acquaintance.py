"""What a detector knows of each series, so that a few new rows are judged against their past."""

import base64
import hashlib
import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ssal_core.data.merging import Merged, OtherData, by_times, counts_rows, following, named_like
from ssal_core.data.namesakes import Namesakes
from ssal_core.data.notes import counted
from ssal_core.data.series import Series
from ssal_core.features.recent import context_rows

# To be judged, a series needs this much, or else half of the shortest that was learned from.
FEWEST_ROWS, FEWEST_DAYS = 50, 3.0


@dataclass(frozen=True, eq=False)
class Acquaintance:
    name: str
    variables: list[str]
    digest: str  # of all its values, which identifies them when they come bare
    clock: list[int] | None  # the first time and the step in microseconds, if they tell all times
    rows: int
    days: float  # 0 without dates
    recent: Series | None  # its last rows
    latest: int = 0  # how many of them its latest addition brought

    @classmethod
    def of(cls, series: Series, sound: Series, latest: int) -> Acquaintance:
        """`sound` is the series with gaps in place of its bad data."""
        steps, clock = np.diff(series.times), None
        if series.dated and len(steps) and steps.min() == steps.max():
            clock = [int(series.times[0].view(np.int64)), int(steps[0].view(np.int64))]
        recent = replace(sound, uncleaned=None).bare(slice(-context_rows(series), None))
        about = series.name, list(series.variables), digest(series), clock
        return cls(*about, len(series), _days(series), recent, min(latest, len(recent)))

    def to_json(self) -> dict[str, Any]:
        if self.recent is None:
            return vars(self)
        out, times = io.BytesIO(), self.recent.times
        # Steps pack far smaller than dates do.
        clock = (
            {"steps": np.diff(times.view(np.int64), prepend=0)} if self.days else {"times": times}
        )
        np.savez_compressed(out, allow_pickle=False, values=self.recent.values, **clock)
        return vars(self) | {"recent": base64.b64encode(out.getvalue()).decode()}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Acquaintance:
        if saved["recent"] is None:
            return cls(**saved)
        rows = np.load(io.BytesIO(base64.b64decode(saved["recent"])), allow_pickle=False)
        times = rows["steps"].cumsum().view("datetime64[us]") if saved["days"] else rows["times"]
        recent = Series(saved["name"], tuple(saved["variables"]), rows["values"], times)
        return replace(cls(**saved), recent=recent)


@dataclass(frozen=True, eq=False)
class Known:
    series: tuple[Acquaintance, ...] = ()

    @classmethod
    def of(
        cls, dataset: Iterable[Series], sound: Iterable[Series], latest: Mapping[str, int]
    ) -> Known:
        pairs = zip(dataset, sound, strict=True)
        return cls(tuple(Acquaintance.of(*pair, latest.get(pair[0].name, 0)) for pair in pairs))

    @cached_property
    def by_name(self) -> dict[str, Acquaintance]:
        return {each.name: each for each in self.series}

    @cached_property
    def _namesakes(self) -> Namesakes:
        return Namesakes(self.by_name)

    @cached_property
    def _least(self) -> tuple[int, float]:
        """The rows and the days that a series needs to be judged."""
        if not self.series:
            return 0, 0
        rows, days = min(each.rows for each in self.series), min(each.days for each in self.series)
        return min(FEWEST_ROWS, rows // 2), min(FEWEST_DAYS, days / 2)

    def without_values(self) -> Known:
        return Known(tuple(replace(each, recent=None, latest=0) for each in self.series))

    def with_past(self, series: Series) -> Merged | None:
        """The rows among the recent ones of their series, unless they contradict those."""
        fitting = []
        for name in self._namesakes.candidates(series.name, from_long_table=True):
            if (recent := self.by_name[name].recent) is None:
                continue
            own = named_like(series, recent.variables) if len(recent.variables) == 1 else series
            if counts_rows(own) and len(own) >= self.by_name[name].rows:
                continue  # it brings its own past
            try:
                fitting.append((following if counts_rows(own) else by_times)(recent, own))
            except OtherData:
                continue
        best = max(fitting, key=lambda merged: merged.agreeing, default=None)
        return best if best and (best.agreeing or len(fitting) == 1) else None

    def first_new_row(self, series: Series) -> int:
        """Past the known rows; or, where it has none such, the first of the latest addition."""
        if (merged := self.with_past(series)) is None:
            return 0
        end, latest = merged.old_rows[-1] + 1, self.by_name[merged.series.name].latest
        if merged.new_rows[-1] < end and latest:
            end = merged.old_rows[-latest]
        return int((merged.new_rows < end).sum())

    def too_short(self, series: Series) -> str | None:
        """A sentence, if there is too little of it to tell what is normal."""
        rows, days = self._least
        if len(series) < rows:
            has, needs = counted(len(series), "row"), counted(rows, "row")
        elif series.dated and _days(series) < days:
            has, needs = f"{_days(series):.2g} days", f"{days:.2g} days"
        else:
            return None
        return (
            f"Too short to judge, so nothing is flagged or scored: it has {has} and needs {needs}. "
            "Give more of its past, or the name of a series whose past the detector holds."
        )


def digest(series: Series) -> str:
    values = np.ascontiguousarray(np.nan_to_num(series.values))
    return hashlib.sha256(values.data).hexdigest()[:16]


def _days(series: Series) -> float:
    return float(np.ptp(series.times) / np.timedelta64(1, "D")) if series.dated else 0.0
