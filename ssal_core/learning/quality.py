"""How many incidents are probably false or missed, and whether that is few enough to stop.

The model's probabilities say how many errors to expect. An audit counts the errors in a sample,
and so tells by what factor that expectation is off: a gamma–Poisson model, whose prior allows the
model to be wrong by a factor of three or so.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincinv

from ssal_core.data.notes import counted

TRUST = 2.5  # the errors that an audit must expect, to count as much as the model's own word
CLUMPING = 3.0  # errors come in groups, so this many count as one observation
UNFORESEEN = 0.15  # misses that the model has no inkling of, for each one that it expects
GOOD_ENOUGH = 0.95  # the estimated F1 from which more answers would change little
FEWEST_ANSWERS = 10  # before that, the model may be sure only because nobody has corrected it


@dataclass(frozen=True)
class ErrorCount:
    """Errors of one kind in an audit's sample."""

    expected: float = 0.0
    found: int = 0


@dataclass(frozen=True)
class Evidence:
    false: ErrorCount = ErrorCount()
    missed: ErrorCount = ErrorCount()


@dataclass(frozen=True)
class Estimate:
    """With its 95% interval."""

    value: float
    low: float
    high: float

    def at_most(self, most: int) -> Estimate:
        return Estimate(*(min(each, most) for each in vars(self).values()))


@dataclass(frozen=True)
class Quality:
    """In incidents. One is found if a label touches it, and a label is false if it touches none."""

    checked: int
    unchecked: int
    false: Estimate
    missed: Estimate

    @property
    def incidents(self) -> int:
        return self.checked + self.unchecked

    @property
    def precision(self) -> Estimate:
        wrong = self.false.value, self.false.high, self.false.low
        return Estimate(*(1 - each / max(self.incidents, 1) for each in wrong))

    @property
    def recall(self) -> Estimate:
        found = self.incidents - self.false.value
        missed = self.missed.value, self.missed.high, self.missed.low
        return Estimate(*(1 - each / max(found + each, 1) for each in missed))

    def stop_reason(self, answers: int) -> str | None:
        labelled, errors = self.incidents, self.false.value + self.missed.value
        if answers < FEWEST_ANSWERS or errors > max(2 * (1 - GOOD_ENOUGH) * labelled, 1):
            return None
        false, missed = (
            f"about {each.value:,.0f}" if each.value >= 0.5 else "probably none"
            for each in (self.false, self.missed)
        )
        return f"The labels hold {counted(labelled, 'incident')}. False: {false}. Missed: {missed}."


def unforeseen_misses(near_misses: np.ndarray, open_share: float) -> float:
    return UNFORESEEN * float(near_misses.sum()) + 0.5 * open_share


def assess(
    checked: int, flagged: np.ndarray, near_misses: np.ndarray, open_share: float, audit: Evidence
) -> Quality:
    """`flagged` and `near_misses` are the probabilities of what lies in the unchecked share."""
    false = _estimate(float((1 - flagged).sum()), audit.false).at_most(len(flagged))
    missed = float(near_misses.sum()) + unforeseen_misses(near_misses, open_share)
    return Quality(checked, len(flagged), false, _estimate(missed, audit.missed))


def errors_in_all(expected: float, sample: ErrorCount) -> Estimate:
    """Those that the sample found, and those to expect in the rest."""
    rest = _estimate(max(expected - sample.expected, 0), sample)
    return Estimate(*(sample.found + each for each in vars(rest).values()))


def _estimate(expected: float, sample: ErrorCount) -> Estimate:
    shape, rate = TRUST + sample.found / CLUMPING, TRUST + sample.expected / CLUMPING
    mean = expected * shape / rate
    if mean == 0:
        return Estimate(0, 0, 0)
    # The count itself varies too. A gamma law with both variances stands for the two together.
    scale = mean / shape + CLUMPING
    low, high = scale * gammaincinv(mean / scale, [0.025, 0.975])
    return Estimate(mean, float(np.floor(low)), float(np.ceil(max(high, mean))))
