"""One variable's real readings: without its blanks, and as a rate if it is a counter."""

from dataclasses import dataclass

import numpy as np

from ssal_core.features.candidates.calendar import Grid
from ssal_core.features.candidates.extremes import blatancy
from ssal_core.features.residual.robust import quantile
from ssal_core.features.trimming import starts_at_zero

FEWEST_COUNTS = 12  # steps forward, for a variable to be a counter
ONE_WAY = 10  # and this many for each step back
SLIGHT = 20  # usual steps: a counter that goes back by less is only being corrected
RECOVERY = 5  # readings, within which a glitch is over and a reset is not


@dataclass(frozen=True, eq=False)
class Readings:
    rows: np.ndarray  # of the series
    values: np.ndarray
    grid: Grid

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: np.ndarray | slice) -> Readings:
        return Readings(self.rows[part], self.values[part], self.grid[part])

    def coarsened(self, factor: int) -> Readings:
        """The mean of every `factor` readings, under the row of the first."""
        firsts = np.arange(0, len(self), factor)
        means = np.add.reduceat(self.values, firsts) / np.diff(firsts, append=len(self))
        return Readings(self.rows[firsts], means, self.grid.coarsened(factor))


def take_readings(column: np.ndarray, grid: Grid) -> Readings:
    """A counter is read as its rate, since that is where its faults show."""
    rows = np.flatnonzero(~np.isnan(column))
    if starts_at_zero(column[rows], running_from=1):
        rows = rows[1:]
    values = column[rows]
    values = values / (np.abs(values).max(initial=0) or 1.0)
    if (counting := counting_steps(values)) is not None:
        rates = np.diff(values) / np.maximum(np.diff(grid.slots[rows]), 1)
        # A reset hides a step. Where steps are rare, leaving it out would look like a stall.
        moved = np.flatnonzero(rates)
        resets = ~counting[moved[1:]] & counting[moved[:-1]] & (np.diff(moved) > RECOVERY)
        rates[moved[1:][resets]], counting[moved[1:][resets]] = rates[moved[:-1][resets]], True
        rows, values = rows[1:][counting], rates[counting].round(12)
    return Readings(rows, values, grid[rows])


def counting_steps(values: np.ndarray) -> np.ndarray | None:
    """Which steps count, if the values go one way but for resets, corrections and glitches."""
    steps = np.diff(values)
    rises, falls = int((steps > 0).sum()), int((steps < 0).sum())
    if max(rises, falls) < max(FEWEST_COUNTS, ONE_WAY * min(rises, falls)):
        return None
    far_off = blatancy(values) > 0
    if far_off.sum() > RECOVERY and not far_off[[0, -1]].any():
        return None  # its rate would show only the edges of that
    if falls > rises:
        values, steps = -values, -steps
    back = np.flatnonzero(steps < 0)
    slight = -steps[back] < SLIGHT * quantile(steps[steps > 0], 0.5)
    before = values[np.maximum(back - RECOVERY, 0)]
    after = values[np.minimum(back + 1 + RECOVERY, len(steps))]
    glitch = ~slight & (before - after < -steps[back] / 3)
    counting = np.ones(len(steps), bool)
    counting[back[~glitch]] = False
    # A reading that is slightly off also spoils the step on its other side.
    counting[(back[slight, None] + [-1, 1]).clip(0, len(steps) - 1)] = False
    return counting
