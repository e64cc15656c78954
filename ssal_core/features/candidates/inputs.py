"""What the network is told about each reading. Nothing here depends on the variable's unit."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from ssal_core.features.candidates.deviations import (
    LEVEL,
    NEAR,
    SEASON,
    VIEWS,
    Deviations,
    spread,
)
from ssal_core.features.candidates.novelty import MATCHES, WIDTHS, novelty
from ssal_core.features.residual.robust import quantile, sample

BLOCKS = 24
HIGH_BLOCK = 0.8  # the quantile of the blocks' peaks that a deviation is compared with
BRIEFLY, A_WHILE = 9, 41  # readings
LONG_SHARE = 25  # a long mean takes one part in this many of the series
BINS = 64  # of values, to tell the rare ones
LIMIT = 9.0
Inputs = dict[str, np.ndarray]


def inputs_of(deviations: Deviations) -> Inputs:
    signed, count = deviations.signed, len(deviations.values)
    blocks = np.arange(0, count, -(-count // BLOCKS))
    peaks = quantile(np.maximum.reduceat(np.abs(signed), blocks, axis=1), HIGH_BLOCK)
    against_peaks = np.arcsinh(signed / np.maximum(peaks, 1))
    shapes = novelty(signed[LEVEL] * deviations.spreads[LEVEL])
    return {
        **dict(zip(VIEWS, np.arcsinh(signed / 2), strict=True)),
        **{f"{view}_to_peaks": row for view, row in zip(VIEWS, against_peaks, strict=True)},
        **{
            f"{match}_{width}": row
            for width, rows in zip(WIDTHS, shapes, strict=True)
            for match, row in zip(MATCHES, rows, strict=True)
        },
        **_sustained(signed),
        **_rare_values(deviations.values, blocks),
        **_plain_facts(deviations),
        **_whole_series(deviations),
    }


def stacked(inputs: Inputs) -> np.ndarray:
    """Inputs × readings."""
    table = np.empty((len(inputs), len(inputs["value"])), np.float32)
    for row, values in zip(table, inputs.values(), strict=True):
        row[:] = values
    return np.clip(table, -LIMIT, LIMIT, out=table)


def _sustained(signed: np.ndarray) -> Inputs:
    """Moving means, each against its own spread, which show shifts smaller than the noise."""
    long = max(signed.shape[1] // LONG_SHARE, BRIEFLY)
    season, level, sizes = signed[SEASON], signed[LEVEL], np.log(0.1 + np.abs(signed[NEAR]))
    wanted = {
        "season_briefly": (season, BRIEFLY),
        "season_a_while": (season, A_WHILE),
        "season_long": (season, long),
        "level_long": (level, long),
        "noise_a_while": (sizes, A_WHILE),
        "noise_long": (sizes, long),
    }
    means = np.array([uniform_filter1d(track, width) for track, width in wanted.values()])
    means -= quantile(sample(means), 0.5)
    return dict(zip(wanted, np.arcsinh(means / (2 * spread(sample(means)) + 0.02)), strict=True))


def _rare_values(values: np.ndarray, blocks: np.ndarray) -> Inputs:
    """A signal that swings widely is odd where it goes somewhere new, however smoothly."""
    highs, lows = np.maximum.reduceat(values, blocks), np.minimum.reduceat(values, blocks)
    high, low = quantile(highs, HIGH_BLOCK), quantile(lows, 1 - HIGH_BLOCK)
    early = len(blocks) // 4 + 1
    bins = ((values + 1) * (BINS / 2)).astype(int)
    shares = np.bincount(bins).astype(np.float32) / len(values)
    return {
        "beyond": _beyond(values, low, high),
        "beyond_early": _beyond(values, lows[:early].min(), highs[:early].max()),
        "rarity": (np.log(shares + 1e-4) / -3 - 1)[bins],
    }


def _beyond(values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return np.arcsinh((values - values.clip(low, high)) * (4 / (high - low + 0.02)))


def _plain_facts(deviations: Deviations) -> Inputs:
    count = len(deviations.values)
    holds = np.diff(np.flatnonzero(~deviations.still), prepend=0, append=count)  # of one value
    ends = np.zeros(count, np.float32)
    ends[0], ends[-1] = -1, 1
    return {
        "value": 2 * deviations.values,
        "change": np.arcsinh(2 * deviations.change),
        "zero": deviations.zero,
        "held": (np.log(holds, dtype=np.float32) / 3).repeat(holds),
        "straight": deviations.straight,
        "after_hole": deviations.after_hole,
        "ends": ends,
    }


def _whole_series(deviations: Deviations) -> Inputs:
    spreads, values = np.log(deviations.spreads), deviations.values
    facts = {
        "present": 1,  # 0 in the padding past the series' end
        "seasonal": deviations.period > 0,
        "readings": np.log(len(values) / 1500) / 2,
        "smoothness": min(spreads[LEVEL] - spreads[NEAR], 6) / 3,
        "regularity": min(spreads[LEVEL] - spreads[SEASON], 6) / 3,
        "usually_still": deviations.still.mean(),
    }
    return {name: np.array(fact, np.float32) for name, fact in facts.items()}
