"""The user's own detector as alarms, and as evidence on stretches."""

import numpy as np

from ssal_core.data.series import Outside

RATE = 0.01  # the share of points that alarm, where scores have no natural threshold
NOISE = 0.6  # the standard deviation of one row's evidence, from a score that means nothing


def default_threshold(score: np.ndarray) -> float:
    """A half for probabilities, and otherwise the start of the highest scores."""
    known = score[~np.isnan(score)]
    if len(known) == 0 or (known.min() >= 0 and known.max() <= 1):
        return 0.5
    return float(np.quantile(known, 1 - RATE))


def alarms(outside: Outside) -> np.ndarray:
    """Its flags, or on rows without one, its score against the default threshold."""
    by_score = outside.score > default_threshold(outside.score)
    return np.where(np.isnan(outside.flags), by_score, outside.flags > 0)


def evidence(outside: Outside, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """How much more it suspects each range than the series' usual row: about 0 to 3."""
    known, tracks = ~np.isnan(outside.score), []
    if known.any():  # by rank, since a score may be on any scale
        ordered = np.sort(outside.score[known])
        as_high = 1 - ordered.searchsorted(outside.score) / len(ordered)
        tracks.append(np.where(known, -np.log(as_high + RATE / 2) * NOISE, np.nan))
    if not np.isnan(outside.flags).all():
        tracks.append(3 * outside.flags)
    found = np.zeros(len(starts), np.float32)
    for track in tracks:
        sums = np.r_[0, np.nan_to_num(track - np.nanmean(track)).cumsum()]
        found += (sums[stops] - sums[starts]) / (stops - starts) / len(tracks)
    by_chance = NOISE / np.sqrt(stops - starts)  # counts for nothing, or a few answers would fit it
    return found - found.clip(-by_chance, by_chance)
