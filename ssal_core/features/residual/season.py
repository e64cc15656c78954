"""The series' period, and what the same phase of nearby periods predicts."""

import numpy as np
from scipy import fft
from scipy.ndimage import uniform_filter1d

from ssal_core.features.residual.robust import quantile, rolling_median

LONGEST_SAMPLE = 200_000


def find_period(values: np.ndarray) -> int:
    """The lag of the autocorrelation's most prominent peak, or 0 if there is no clear one."""
    sample = values[:LONGEST_SAMPLE]
    points = len(sample)
    if points < 16:
        return 0
    sample = sample - uniform_filter1d(sample, points // 3, mode="reflect")
    sample = np.clip(sample, quantile(sample, 0.03), quantile(sample, 0.97))
    length = fft.next_fast_len(points + points // 3, real=True)
    power = np.abs(fft.rfft(sample - sample.mean(), length)) ** 2
    covariance = fft.irfft(power, length)[: points // 3]
    rise = covariance - np.minimum.accumulate(covariance)
    lag = int(np.where(rise > 0.2 * covariance[0], covariance, 0).argmax())
    return lag if lag > 1 and covariance[lag] > 0.15 * covariance[0] else 0


def same_phase(values: np.ndarray, period: int) -> np.ndarray:
    """The median of the same phase in up to three periods on each side."""
    points = len(values)
    padded = np.pad(values, 3 * period, constant_values=np.nan)
    others = np.sort([padded[k * period :][:points] for k in (0, 1, 2, 4, 5, 6)], axis=0)
    known, at = np.count_nonzero(~np.isnan(others), axis=0), np.arange(points)
    return (others[(known - 1) // 2, at] + others[known // 2, at]) / 2


def seasonal_residual(values: np.ndarray, period: int) -> np.ndarray:
    level = values - rolling_median(values, max(period * (1 + 96 // max(period, 1)), 97))
    return level - same_phase(level, period) if period else level
