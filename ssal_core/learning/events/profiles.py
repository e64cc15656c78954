"""Candidates as the learner compares them."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from ssal_core.data.clock import ticks
from ssal_core.data.series import Series
from ssal_core.features.candidates import TRAITS, Candidates
from ssal_core.features.outside import evidence
from ssal_core.learning.events.coincidence import coincidence
from ssal_core.learning.events.tuning import Tuning

EACH_VARIABLE, TOGETHER = 0.5, 1.1  # among many variables one is often odd, but seldom several


@dataclass(frozen=True, eq=False)
class Profiles:
    """A row for each candidate. Nothing in a row depends on other series or on any answer."""

    prior: np.ndarray  # log-odds, before any answer
    fit: np.ndarray  # if it is anomalous, its expected overlap with the whole incident: 0 to 1
    began: np.ndarray  # in seconds; in points where the series has no dates
    ended: np.ndarray
    clock: np.ndarray  # a code that is the same where times can be compared, and 0 for dates
    series: np.ndarray  # these three are codes of names
    folder: np.ndarray
    variable: np.ndarray  # 0 for a series' only variable
    outside: np.ndarray  # the evidence of the user's own detector; 0 without one
    traits: dict[str, np.ndarray]  # TRAITS, and "size": the logarithm of its length

    def __len__(self) -> int:
        return len(self.prior)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return self.from_arrays({name: array[rows] for name, array in self.arrays().items()})

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in _FACTS} | self.traits

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        traits = {name: arrays[name] for name in ("size", *TRAITS) if name in arrays}
        return cls(**{name: arrays[name] for name in _FACTS}, traits=traits)

    def with_only(self, traits: Collection[str]) -> Self:
        """To be compared with those of a file, which may hold fewer traits."""
        wanted = {*_FACTS, *traits}
        return self.from_arrays({k: array for k, array in self.arrays().items() if k in wanted})


_FACTS = [name for name in Profiles.__annotations__ if name != "traits"]


def profiles_of(candidates: Candidates, dataset: Sequence[Series], tuning: Tuning) -> Profiles:
    owner, (start, stop) = candidates["series"], candidates["range"].T
    prior = np.maximum(candidates["prior"], tuning.dismissal * candidates["prior"])
    began, ended = np.zeros((2, len(owner)))
    variable = np.zeros(len(owner), np.uint32)
    outside = np.zeros(len(owner), np.float32)
    edges = owner.searchsorted(np.arange(len(dataset) + 1))
    for series, own in zip(dataset, map(slice, edges, edges[1:], strict=False), strict=True):
        began[own], ended[own] = _seconds(series, start[own]), _seconds(series, stop[own])
        if series.outside:
            outside[own] = evidence(series.outside, start[own], stop[own])
        if len(series.variables) > 1 and own.start < own.stop:
            lanes, ranges = candidates["variable"][own], candidates["range"][own].T
            weight = expit(prior[own]) / candidates["crowd"][own]
            prior[own] += TOGETHER * np.tanh(coincidence(ranges, lanes, weight, ranges, lanes))
            prior[own] -= EACH_VARIABLE * np.log(len(series.variables))
            variable[own] = np.array([*map(code, series.variables)])[lanes]
    facts = [(s.dated, code(s.name), code(s.folder)) for s in dataset]
    dated, names, folders = np.array(facts, np.uint32).T[:, owner]
    traits = dict(zip(TRAITS, np.ascontiguousarray(candidates["traits"].T), strict=True))
    return Profiles(
        prior=prior.astype(np.float32),
        fit=candidates["fit"],
        began=began,
        ended=np.maximum(ended, began + 1e-6),
        clock=names * (dated == 0),
        series=names,
        folder=folders,
        variable=variable,
        outside=outside,
        traits={"size": np.log(stop - start, dtype=np.float32)} | traits,
    )


def code(name: str) -> int:
    return zlib.crc32(name.encode()) or 1


def _seconds(series: Series, rows: np.ndarray) -> np.ndarray:
    """When each row begins. The row past the last begins one step after it."""
    if not series.dated or len(series) < 2:
        return rows
    micros = ticks(series.times)
    past = (rows == len(series)) * (micros[-1] - micros[-2])
    return (micros[np.minimum(rows, len(series) - 1)] + past) / 1e6
