"""Candidates as the learner compares them."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from ssal_core.data.clock import DAY_SECONDS, ticks
from ssal_core.data.series import Series
from ssal_core.features.candidates import TRAITS, Candidates
from ssal_core.features.outside import evidence
from ssal_core.learning.events.coincidence import coincidence

# Real data is less clear-cut than the generator's, so the prior's log-odds are scaled and bounded.
HUMILITY, CAUTION, LOWEST, HIGHEST = 0.62, 0.1, -6.0, 2.1
EACH_VARIABLE, TOGETHER = 0.5, 1.1  # among many variables one is often odd, but seldom several
# One over the difference in each trait at which two candidates are no longer much alike.
SHAPE = {
    **{"size": 0.5, "prior": 0.165, "sign": 0.27, "change": 0.22, "zero": 0.38},
    **{"peak_near": 0.22, "peak_wide": 0.22, "peak_local": 0.13, "peak_ratio": 0.13},
    **{"weight_season": 0.19, "weight_level": 0.19, "rise_wide": 0.14},
    **{"lead_peak_wide": 0.26, "lead_area": 0.26, "peers_peak_wide": 0.2, "twins": 0.2},
    **{"contrast": 0.28, "novelty": 0.22, "explained": 0.22},
    **{"step": 0.28, "at_end": 0.28, "still": 0.2, "roughness": 0.12, "routine_wide": 0.12},
}
OUTLINE = {"size": 1.5, "sign": 0.9, "peak_wide": 0.9, "peak_near": 0.5, "zero": 1.2, "still": 0.7}


@dataclass(frozen=True, eq=False)
class Profiles:
    """A row for each candidate. Nothing in a row depends on other series or on any answer."""

    prior: np.ndarray  # log-odds, before any answer
    fit: np.ndarray  # if it is anomalous, its expected overlap with the whole event: 0 to 1
    lead: np.ndarray  # how near its prior comes to the highest in its series
    shape: np.ndarray  # scaled by SHAPE
    square: np.ndarray  # half of its squared length
    outline: np.ndarray  # scaled by OUTLINE
    outline_square: np.ndarray
    rises: np.ndarray
    size: np.ndarray  # the logarithm of its length
    place: np.ndarray  # of its middle in its series, from 0 to 1
    began: np.ndarray  # in seconds; in points where the series has no dates
    ended: np.ndarray
    hour: np.ndarray  # of its middle, on the unit circle; (0, 0) if that says nothing
    clock: np.ndarray  # a code that is the same where times can be compared
    series: np.ndarray  # these three are codes of names
    folder: np.ndarray
    variable: np.ndarray  # 0 for a series' only variable
    outside: np.ndarray  # the evidence of the user's own detector; 0 without one

    def __len__(self) -> int:
        return len(self.prior)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(**{name: array[rows] for name, array in vars(self).items()})


def profiles_of(candidates: Candidates, dataset: Sequence[Series]) -> Profiles:
    owner, (start, stop) = candidates["series"], candidates["range"].T
    anomalous, most, nearly_all = candidates["prior"].T
    began, ended, together = np.zeros((3, len(owner)))
    variable = np.zeros(len(owner), np.uint32)
    outside = np.zeros(len(owner), np.float32)
    edges = owner.searchsorted(np.arange(len(dataset) + 1))
    for series, own in zip(dataset, map(slice, edges, edges[1:]), strict=False):
        began[own], ended[own] = _seconds(series, start[own]), _seconds(series, stop[own])
        if series.outside:
            outside[own] = evidence(series.outside, start[own], stop[own])
        if len(series.variables) > 1 and own.start < own.stop:
            lanes, ranges = candidates["variable"][own], candidates["range"][own].T
            weight = expit(anomalous[own]) / candidates["crowd"][own]
            together[own] = np.tanh(coincidence(ranges, lanes, weight, ranges, lanes))
            variable[own] = np.array([*map(_code, series.variables)])[lanes]
    facts = [(len(s), len(s.variables), s.dated, _code(s.name), _code(s.folder)) for s in dataset]
    points, variables, dated, names, folders = np.array(facts).T[:, owner]

    prior = HUMILITY * anomalous - EACH_VARIABLE * np.log(variables) + TOGETHER * together
    prior -= CAUTION
    prior = np.where(prior > 0, HIGHEST * np.tanh(prior / HIGHEST), np.maximum(prior, LOWEST))
    highest = np.full(len(dataset), LOWEST)
    np.maximum.at(highest, owner, prior)
    traits = dict(zip(TRAITS, candidates["traits"].T, strict=True))
    traits |= {"size": np.log(stop - start, dtype=np.float32), "prior": prior}
    shape, outline = _scaled(traits, SHAPE), _scaled(traits, OUTLINE)
    angle, brief = np.pi * (began + ended) / DAY_SECONDS, dated & (ended - began < DAY_SECONDS / 4)
    fit = 0.25 + (0.4 * expit(most) + 0.35 * expit(nearly_all)) / expit(anomalous)
    return Profiles(
        prior=prior.astype(np.float32),
        fit=np.minimum(fit, 1),
        lead=(np.maximum(prior - highest[owner], -3) + 1.5).astype(np.float32),
        shape=shape,
        square=np.vecdot(shape, shape) / 2,
        outline=outline,
        outline_square=np.vecdot(outline, outline) / 2,
        rises=traits["sign"] > 0,
        size=traits["size"],
        place=((start + stop) / 2 / points).astype(np.float32),
        began=began,
        ended=np.maximum(ended, began + 1e-6),
        hour=np.array([np.cos(angle) * brief, np.sin(angle) * brief], np.float32).T,
        clock=np.where(dated, 0, names).astype(np.uint32),
        series=names.astype(np.uint32),
        folder=folders.astype(np.uint32),
        variable=variable,
        outside=outside,
    )


def _scaled(traits: Mapping[str, np.ndarray], scales: Mapping[str, float]) -> np.ndarray:
    """Stored trait by trait, which makes the product with one example quick."""
    return np.array([traits[name].clip(-8, 12) * by for name, by in scales.items()], np.float32).T


def _code(name: str) -> int:
    return zlib.crc32(name.encode()) or 1


def _seconds(series: Series, rows: np.ndarray) -> np.ndarray:
    """When each row begins. The row past the last begins one step after it."""
    if not series.dated or len(series) < 2:
        return rows
    micros = ticks(series.times)
    past = (rows == len(series)) * (micros[-1] - micros[-2])
    return (micros[np.minimum(rows, len(series) - 1)] + past) / 1e6
