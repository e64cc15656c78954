"""Estimate precision and recall without ground truth, from a stratified random sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# Flagged windows, the most suspicious of the others, and the calm rest.
FLAGGED, NEAR, CALM = range(3)
TURNS = (FLAGGED, NEAR, FLAGGED, NEAR, CALM)  # how the questions are shared out
LEVEL = 0.95


@dataclass(frozen=True)
class Stratum:
    windows: int
    asked: int
    anomalous: int


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def draw_sample(
    flags: np.ndarray, probability: np.ndarray, questions: int, rng: np.random.Generator
) -> tuple[list[int], list[tuple[int, int]]]:
    """Each stratum's size, and the (window, stratum) pairs to ask, in a random order."""
    others = np.flatnonzero(~flags)
    others = others[np.argsort(-probability[others], kind="stable")]
    near = max(int(flags.sum()), questions)
    members = [np.flatnonzero(flags), others[:near], others[near:]]
    waiting = [rng.permutation(ids)[:questions].tolist() for ids in members]
    sample: list[tuple[int, int]] = []
    while len(sample) < questions and any(waiting):
        for stratum in TURNS:
            if waiting[stratum] and len(sample) < questions:
                sample.append((waiting[stratum].pop(), stratum))
    return [len(ids) for ids in members], [sample[i] for i in rng.permutation(len(sample))]


def estimate(strata: Sequence[Stratum]) -> dict[str, Estimate]:
    """`precision`, `recall`, and `recall_if_calm`, which takes the calm windows to be normal.

    A figure is left out until each stratum that it rests on has an answer.
    """
    rng = np.random.default_rng(0)
    flagged = strata[FLAGGED]
    if not flagged.asked:
        return {}
    hits = _anomalies(flagged, rng)
    estimates = {"precision": _interval(*(count / flagged.windows for count in hits))}
    for name, unflagged in (("recall", strata[NEAR:]), ("recall_if_calm", strata[NEAR:CALM])):
        if all(stratum.asked or not stratum.windows for stratum in unflagged):
            misses = np.sum([_anomalies(stratum, rng) for stratum in unflagged], axis=0)
            if (hits[0] + misses[0]).any():
                with np.errstate(invalid="ignore"):
                    value, low, high = hits / (hits + misses[[0, 2, 1]])
                estimates[name] = _interval(value, np.nan_to_num(low), np.nan_to_num(high, nan=1))
    return estimates


def _anomalies(stratum: Stratum, rng: np.random.Generator, draws: int = 20_000) -> np.ndarray:
    """Three rows of draws of the stratum's anomalies: the estimate, pessimistic low, and high.

    The beta laws are those behind Clopper–Pearson limits, so the intervals err on the wide side.
    """
    found, clear = stratum.anomalous, stratum.asked - stratum.anomalous
    low = rng.beta(found, clear + 1, draws) if found else np.zeros(draws)
    high = rng.beta(found + 1, clear, draws) if clear else np.ones(draws)
    unasked = stratum.windows - stratum.asked
    value = np.full(draws, stratum.windows * found / max(stratum.asked, 1))
    return np.array([value, *(found + rng.binomial(unasked, rate) for rate in (low, high))])


def _interval(value: np.ndarray, low: np.ndarray, high: np.ndarray) -> Estimate:
    tail = (1 - LEVEL) / 2
    return Estimate(
        float(value[0]), float(np.quantile(low, tail)), float(np.quantile(high, 1 - tail))
    )
