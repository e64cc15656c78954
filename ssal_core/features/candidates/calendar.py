"""Where readings lie on a regular grid of time, and what the calendar says of their days."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ssal_core.data.clock import DAY, ticks, usual_step

SPARSEST = 30  # slots for each reading; beyond that the times say nothing about a season
UNEVEN = 0.02  # by this share a step may miss a whole part of a day, and still follow the clock
# One zone for each widely used set of dates on which clocks change.
ZONES = ("Europe/Berlin", "America/New_York", "Australia/Sydney", "Pacific/Auckland")
HOURS, WEEK = 24, 7


@dataclass(frozen=True, eq=False)
class Grid:
    slots: np.ndarray  # of each reading. Missing rows skip slots, and repeated times share one
    per_day: int = 0  # slots. Where it is not 0, they are counted from the start of 1970

    @classmethod
    def of(cls, times: np.ndarray) -> Grid:
        clock, step = ticks(times), usual_step(times)
        if step == 0 or np.mean(np.diff(clock) < step / 2) > 0.5:  # a clock coarser than the rows
            return cls(np.arange(len(times)))
        per_day = round(DAY / step) if times.dtype.kind == "M" else 0
        if abs(per_day * step / DAY - 1) < UNEVEN:
            step = DAY / per_day
            slots = int(clock[0] // step) + np.rint((clock - clock[0]) / step).astype(int)
            return cls(slots, per_day)[:]
        jumps = np.rint(np.minimum(np.diff(clock) / step, len(times)))
        return cls(np.r_[0, jumps.cumsum().astype(int)])[:]

    def __getitem__(self, rows: np.ndarray | slice) -> Grid:
        slots = self.slots[rows]
        if len(slots) and slots[-1] - slots[0] >= SPARSEST * len(slots):
            return Grid(np.arange(len(slots)))
        return Grid(slots, self.per_day)

    def coarsened(self, factor: int) -> Grid:
        """The grid of every `factor`th reading."""
        per_day = 0 if self.per_day % factor else self.per_day // factor
        return Grid(self.slots[::factor] // factor, per_day)


def on_local_clock(grid: Grid, values: np.ndarray, known: np.ndarray | slice) -> Grid:
    """The grid that follows a change of the clocks, if the values of its `known` readings do.

    Times come in UTC or without a zone, so it is the values that tell where people live.
    """
    if grid.per_day < HOURS:
        return grid
    hours = grid.slots * HOURS // grid.per_day
    first_day, last_day = int(hours[0]) // HOURS, int(hours[-1]) // HOURS
    clocks = [grid.slots]
    for shift in _clock_changes(first_day, last_day):
        moved = grid.slots + shift[hours - first_day * HOURS] * grid.per_day // HOURS
        clocks.append(np.maximum.accumulate(moved))
    if len(clocks) == 1:
        return grid
    misfits = [_misfit(slots[known] % grid.per_day, values) for slots in clocks]
    return Grid(clocks[int(np.argmin(misfits))], grid.per_day)


@lru_cache(maxsize=64)
def _clock_changes(first_day: int, last_day: int) -> list[np.ndarray]:
    """For each zone whose clocks change on these days: the hours gained, at every hour."""
    hours = np.arange(first_day * HOURS, (last_day + 1) * HOURS)
    utc = pd.DatetimeIndex(hours.astype("datetime64[h]"), tz="UTC")
    local = (utc.tz_convert(zone).tz_localize(None).to_numpy("datetime64[h]") for zone in ZONES)
    offsets = (each.view(np.int64) - hours for each in local)
    return [offset - offset[0] for offset in offsets if np.ptp(offset)]


def _misfit(phases: np.ndarray, values: np.ndarray) -> float:
    usual = np.bincount(phases, values) / np.maximum(np.bincount(phases), 1)
    return float(np.square(values - usual[phases]).sum())


def is_weekend(days: np.ndarray) -> np.ndarray:
    """Days are counted from the start of 1970."""
    return ~np.is_busday(days.astype("datetime64[D]"))


@lru_cache(maxsize=64)
def monthly_days(first_day: int, count: int) -> np.ndarray:
    """A row for each day on which monthly routines fall, true where one of these days is it."""
    days = np.arange(first_day, first_day + count).astype("datetime64[D]")
    months = days.astype("datetime64[M]")
    day, month = np.timedelta64(1, "D"), np.timedelta64(1, "M")
    first, last = months.astype(days.dtype), (months + month).astype(days.dtype) - day
    first_working = np.busday_offset(first, 0, "forward")
    last_working = np.busday_offset(last, 0, "backward")
    others = last - day, last - 2 * day, first + 14 * day
    return days == np.array([last, last_working, first, first_working, *others])
