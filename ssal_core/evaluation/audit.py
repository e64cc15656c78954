"""A random sample of screenfuls, drawn in proportion to the errors that each may hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ssal_core.data.ranges import (
    Range,
    Span,
    as_list,
    as_ranges,
    between,
    covered,
    joined,
    touching,
)
from ssal_core.evaluation.work import SCREEN
from ssal_core.learning.learner import Guesses, Learner
from ssal_core.learning.quality import ErrorCount, Evidence, unforeseen_misses


@dataclass(frozen=True)
class Drawn:
    """One question of an audit, with what the model said of it when it was drawn."""

    span: Span
    flagged: list[Range]  # those that touch it
    false: float  # expected
    missed: float


def draw_sample(
    learner: Learner,
    settled: np.ndarray,
    flagged: Guesses,
    near_misses: Guesses,
    questions: int,
    rng: np.random.Generator,
) -> list[Drawn]:
    """Screenfuls outside the `settled` ranges, in an order that allows stopping anywhere."""
    timeline = learner.timeline
    ends = np.column_stack([timeline.stops, timeline.stops + 1])
    cuts = [
        np.linspace(start, stop, -(-(stop - start) // SCREEN) + 1).astype(int)
        for start, stop in between(joined(np.r_[settled, ends]), timeline.length)
    ]
    if not cuts:
        return []
    cells = np.concatenate([np.column_stack([each[:-1], each[1:]]) for each in cuts])

    def summed(guesses: Guesses, errors: np.ndarray) -> np.ndarray:
        cell = cells[:, 0].searchsorted(guesses.ranges.sum(axis=1) // 2, "right") - 1
        return np.bincount(cell.clip(0), errors, len(cells))

    lengths = np.diff(cells)[:, 0]
    unforeseen = unforeseen_misses(near_misses.chance, lengths.sum() / timeline.length)
    false = summed(flagged, 1 - flagged.chance)
    missed = summed(near_misses, near_misses.chance) + unforeseen * lengths / lengths.sum()
    # A series with many suspects gets more questions than others, but not all of them.
    series = timeline.series_at(cells[:, 0])
    weight = (false + missed) / np.bincount(series, false + missed)[series] ** 0.3
    sample = []
    for cell in np.argsort(-np.log(weight) - rng.gumbel(size=len(cells)))[:questions]:
        span = timeline.span(*cells[cell])
        own = touching(flagged.ranges, *cells[cell]) - timeline.start_of(span[0])
        sample.append(Drawn(span, as_list(own), float(false[cell]), float(missed[cell])))
    return sample


def weigh(answered: Iterable[tuple[Drawn, Sequence[Range]]]) -> Evidence:
    """From each question and the events marked in it. An incident counts where its middle is."""
    totals = np.zeros((2, 2))
    for drawn, ranges in answered:
        flagged, marked = as_ranges(drawn.flagged), joined(as_ranges(ranges))
        errors = []
        for own, others in ((flagged, marked), (marked, flagged)):
            middles = own.sum(axis=1) // 2
            here = (middles >= drawn.span[1]) & (middles < drawn.span[2])
            errors.append(np.count_nonzero(here & (covered(others, *own.T) == 0)))
        totals += np.array([[drawn.false, errors[0]], [drawn.missed, errors[1]]])
    return Evidence(*(ErrorCount(expected, int(found)) for expected, found in totals.tolist()))
