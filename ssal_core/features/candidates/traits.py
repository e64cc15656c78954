"""Describe each stretch by scale-free numbers: itself, its surroundings and its rivals."""

import numpy as np
from scipy.special import expit

from ssal_core.features.candidates.deviations import (
    LEVEL,
    SEASON,
    VIEWS,
    WIDE,
    Deviations,
    spread,
)

Traits = dict[str, np.ndarray]
AROUND = 40  # readings to each side, beyond three times a stretch's length, are its surroundings
SHORTEST_LASTING = 24  # readings
LASTING_STEP = 0.6  # the share of a change that must remain after its stretch
SAMPLED_MEANS = 100
AS_STRIKING = 0.35  # a rival is a peer from this far under a stretch's own trait


class Stretches:
    """Means and peaks over some stretches, and over the readings beside them."""

    def __init__(self, ranges: np.ndarray, readings: int) -> None:
        self.start, self.stop = ranges.T
        self.length, self.readings = self.stop - self.start, readings
        self.edge = 1 + self.length // 8
        self.apart = (self.start[:, None] >= self.stop) | (self.stop[:, None] <= self.start)
        middle = (self.start + self.stop)[:, None] // 2
        # How many cover each one's middle. A place counts once, however many that is.
        self.crowd = ((self.start <= middle) & (self.stop > middle)).sum(axis=1, dtype=np.float32)

    def inside(self, sums: np.ndarray) -> np.ndarray:
        return (sums[..., self.stop] - sums[..., self.start]) / self.length

    def ends(self, sums: np.ndarray, width: np.ndarray) -> np.ndarray:
        """The means of their first and of their last readings."""
        first = sums[self.start + width] - sums[self.start]
        return np.array([first, sums[self.stop] - sums[self.stop - width]]) / width

    def beside(self, sums: np.ndarray, width: np.ndarray) -> np.ndarray:
        """The means before and after. At an end of the series, the other side stands for both."""
        firsts = np.array([np.maximum(self.start - width, 0), self.stop])
        lasts = np.array([self.start, np.minimum(self.stop + width, self.readings)])
        means = (sums[lasts] - sums[firsts]) / np.maximum(lasts - firsts, 1)
        return np.where(lasts == firsts, means[::-1], means)

    def highest(self, tracks: np.ndarray) -> np.ndarray:
        padded = np.concatenate([tracks, tracks[..., :1]], axis=-1)
        edges = np.column_stack([self.start, self.stop]).ravel()
        return np.maximum.reduceat(padded, edges, axis=-1)[..., ::2]

    def rivalled(self, name: str, own: np.ndarray) -> Traits:
        """Beside a huge incident nobody labels a small one, and what happens often is routine."""
        order = np.argsort(-own)
        best_rival = order[self.apart[:, order].argmax(axis=1)]
        peers = (self.apart & (own > own[:, None] - AS_STRIKING)) @ (1 / self.crowd)
        return {f"lead_{name}": own - own[best_rival], f"peers_{name}": np.log1p(peers)}


def traits_of(deviations: Deviations, stretches: Stretches) -> Traits:
    """From the readings alone. Detector files hold some of these by name: keep their meaning."""
    signed, values, length = deviations.signed, deviations.values, stretches.length
    steps = np.abs(np.diff(values, prepend=values[0]))
    facts = [steps / (steps.mean() or 1), deviations.still, deviations.straight, deviations.zero]
    roughness, still, straight, zero, change = stretches.inside(
        _running([*facts, deviations.change])
    )
    sums = _running(signed)
    means = stretches.inside(sums)
    sign = np.where(means[WIDE:].sum(axis=0) < 0, -1, 1)
    peaks = np.log1p(stretches.highest(np.abs(signed)))
    shifts = [SEASON, LEVEL]
    weights = np.arcsinh(sign * means[shifts] / _spread_of_means(sums[shifts], length))
    traits = {
        **{f"peak_{view}": peak for view, peak in zip(VIEWS, peaks, strict=True)},
        "sign": sign,
        "weight_season": weights[0],
        "weight_level": weights[1],
        "roughness": np.log(0.03 + roughness),
        "still": still,
        "straight": straight,
        "zero": zero,
        "change": np.arcsinh(5 * change),
        "at_start": stretches.start <= stretches.edge,
        "at_end": stretches.stop >= stretches.readings - stretches.edge,
    }
    traits |= _against_the_rest(signed[LEVEL].astype(float), stretches, sign)
    traits["lasting"] = _lasting(traits, stretches, sums[LEVEL])
    area = np.log(length) / 2 + np.log(0.3 + np.abs(means[shifts]).max(axis=0))
    return traits | stretches.rivalled("peak_wide", peaks[WIDE]) | stretches.rivalled("area", area)


def network_traits(log_odds: np.ndarray, stretches: Stretches) -> Traits:
    """What the network says within each stretch, at its edges and beside it."""
    length, edge = stretches.length, stretches.edge
    odds, chances = _running([log_odds / 4, expit(log_odds)])
    peak, mean = stretches.highest(log_odds / 4), stretches.inside(odds)
    inside, flanks = stretches.inside(chances), stretches.beside(chances, length + 2)
    inner, outer = stretches.ends(odds, edge), stretches.beside(odds, edge)
    return {
        "length": np.log(length),
        "single": length == 1,
        "share": 3 * np.sqrt(length / stretches.readings),
        "readings": np.full(len(length), np.log(stretches.readings / 1500)),
        "peak_odds": peak,
        "mean_odds": mean,
        "mean_chance": 3 * inside,
        "inner_start": inner[0] - mean,
        "inner_end": inner[1] - mean,
        "outer_start": outer[0] - mean,
        "outer_end": outer[1] - mean,
        "flanks": np.log((flanks.sum(axis=0) + 1e-3) / (inside + 1e-3)),
        "around": stretches.beside(odds, AROUND + 3 * length).max(axis=0),
        "series_chance": np.full(len(length), np.log(chances[-1] / stretches.readings + 1e-4) / 2),
        **stretches.rivalled("odds", (peak + mean) / 2),
    }


def _running(tracks: np.ndarray | list[np.ndarray]) -> np.ndarray:
    """Sums from the start, with a 0 in front."""
    sums = np.zeros((len(tracks), len(tracks[0]) + 1))
    np.cumsum(tracks, axis=1, out=sums[:, 1:])
    return sums


def _against_the_rest(level: np.ndarray, stretches: Stretches, sign: np.ndarray) -> Traits:
    sums, length = _running([level, level**2]), stretches.length
    own = stretches.inside(sums)
    mean, square = (sums[:, -1:] - own * length) / np.maximum(len(level) - length, 1)
    contrast = np.abs(own[0] - mean) / (np.sqrt(np.maximum(square - mean**2, 0)) + 0.05)
    before, after = stretches.beside(sums[0], length + 2)
    reach = np.maximum(np.abs(own[0] - before), np.abs(own[0] - after)) + 0.3
    lift = sign * (own[0] - stretches.beside(sums[0], AROUND + 3 * length))
    return {
        "contrast": np.log(0.1 + contrast),
        "rise_wide": np.arcsinh(lift.min(axis=0)),
        "step": np.abs(after - before) / reach,
    }


def _lasting(traits: Traits, stretches: Stretches, sums: np.ndarray) -> np.ndarray:
    """1 where things changed for good at its start, −1 where they did at its stop, or else 0."""
    long = stretches.length >= SHORTEST_LASTING
    own = stretches.inside(sums)
    before, after = stretches.beside(sums, stretches.length + 2 * SHORTEST_LASTING)
    stays = np.abs(after - own) < (1 - LASTING_STEP) * np.abs(before - own)
    return np.where(long & traits["at_start"], -1, stays | (long & traits["at_end"]))


def _spread_of_means(sums: np.ndarray, length: np.ndarray) -> np.ndarray:
    """How much a mean over `length` readings usually strays: views × stretches."""
    readings = sums.shape[1] - 1
    widths = np.minimum(4 ** np.arange(6), max(readings // 8, 1))[:, None]
    firsts = np.arange(SAMPLED_MEANS + 1) * (readings - widths) // SAMPLED_MEANS
    spreads = np.log(spread((sums[:, firsts + widths] - sums[:, firsts]) / widths)[..., 0] + 0.02)
    return np.exp([np.interp(np.log2(length) / 2, np.arange(6), each) for each in spreads])
