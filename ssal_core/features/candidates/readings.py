"""One variable's real readings, and where each lies on a regular grid of time."""

from dataclasses import dataclass

import numpy as np

from ssal_core.data.clock import ticks, usual_step
from ssal_core.features.trimming import starts_at_zero

SPARSEST = 30  # grid slots for each reading; beyond that the times say nothing about a season


@dataclass(frozen=True, eq=False)
class Readings:
    rows: np.ndarray  # of the series; blank cells are left out
    values: np.ndarray
    slots: np.ndarray  # from 0. Missing rows skip slots, and repeated times share one

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: slice) -> "Readings":
        slots = self.slots[part]
        return Readings(self.rows[part], self.values[part], slots - slots[0])

    def coarsened(self, factor: int) -> "Readings":
        """The mean of every `factor` readings, under the row of the first."""
        firsts = np.arange(0, len(self), factor)
        means = np.add.reduceat(self.values, firsts) / np.diff(firsts, append=len(self))
        return Readings(self.rows[firsts], means, time_slots(self.slots[firsts]))


def time_slots(times: np.ndarray) -> np.ndarray:
    """Each time's place on a grid of the usual step."""
    steps = np.diff(ticks(times))
    if len(steps) == 0 or steps.min() == steps.max():
        return np.arange(len(times))
    jumps = np.rint(np.minimum(steps / usual_step(times), len(times)))
    if np.mean(jumps == 0) > 0.5:  # the clock is coarser than the sampling
        return np.arange(len(times))
    return np.concatenate([[0], jumps.cumsum().astype(int)])


def take_readings(column: np.ndarray, slots: np.ndarray) -> Readings:
    """A counter is read as its rate, since that is where its faults show."""
    rows = np.flatnonzero(~np.isnan(column))
    values = column[rows]
    if starts_at_zero(values, running_from=1):
        rows, values = rows[1:], values[1:]
    if len(rows) == 0:
        return Readings(rows, values, rows)
    values = values / (np.abs(values).max() or 1.0)
    if (counting := counting_steps(values)) is not None:
        rates = np.diff(values) / np.maximum(np.diff(slots[rows]), 1)
        rows, values = rows[1:][counting], rates[counting].round(12)
    slots = slots[rows] - slots[rows[0]]
    return Readings(rows, values, slots if slots[-1] < SPARSEST * len(rows) else rows.argsort())


def counting_steps(values: np.ndarray) -> np.ndarray | None:
    """Which steps count, if the values only ever go one way but for resets."""
    steps = np.diff(values)
    rises, falls = int((steps > 0).sum()), int((steps < 0).sum())
    if max(rises, falls) < max(12, 20 * min(rises, falls)):
        return None
    onward = values if rises > falls else -values
    back = np.flatnonzero(np.diff(onward) < 0)
    # After a reset the count starts over. After a spike or a dip it is soon where it was.
    before, after = onward[np.maximum(back - 5, 0)], onward[np.minimum(back + 6, len(steps))]
    if (before - after < (onward[back] - onward[back + 1]) / 3).any():
        return None
    return np.diff(onward) >= 0
