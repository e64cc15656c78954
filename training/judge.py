"""The judge of stretches: its examples, its layers and how it is fitted."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ssal_core.data.series import runs
from ssal_core.features.candidates.network import trait_table
from ssal_core.features.candidates.search import described
from ssal_core.learning.events.examples import overlap
from training.examples import seen
from training.recordings import Recording
from training.unet import Layers, fit

HIDDEN = (128, 64)
STEPS, BATCH, RATE = 4000, 2048, 0.003
# Noise on the traits, so that it strays less on data unlike its examples. Edges bear less of it.
BLUR, FIT_BLUR = 0.3, 0.08
MOST_STRETCHES = 150  # a recording with more counts for no more


@dataclass(frozen=True, eq=False)
class Verdicts:
    """A row for each stretch."""

    traits: np.ndarray
    anomalous: np.ndarray
    match: np.ndarray  # its overlap with its incident
    weight: np.ndarray


def verdicts_on(recordings: Iterable[Recording]) -> Verdicts:
    """By the network that is in use."""
    parts = [vars(_of_one(recording)).values() for recording in recordings]
    return Verdicts(*(np.concatenate(each, dtype=np.float32) for each in zip(*parts, strict=True)))


def _of_one(recording: Recording) -> Verdicts:
    readings, _, core, margin = seen(recording)
    _, stretches, traits = described(readings)
    start, stop = stretches.start[:, None], stretches.stop[:, None]
    # Margins are learned from answers, so an incident is as right without its margin as with it.
    incidents = np.r_[runs(core), runs(core | margin)]
    match = overlap(start, stop, *incidents.T).max(axis=1, initial=0)
    inside = stretches.inside(np.r_[0, (core | margin).cumsum()])
    # The many stretches within one long incident are not as many incidents.
    weight = stretches.crowd**-0.5 * np.where(inside > 0, np.minimum(0.1 + 3 * match, 1), 1)
    weight *= min(1, MOST_STRETCHES / len(match)) ** 0.5
    return Verdicts(trait_table(traits), inside >= 0.5, match, weight)


class Judge(Layers):
    def __init__(self, traits: int) -> None:
        first, second = HIDDEN
        super().__init__(
            {"read": (1, traits, first), "weigh": (1, first, second), "verdict": (1, second, 2)}
        )

    def forward(self, traits: Tensor) -> Tensor:
        def layer(name: str, signal: Tensor) -> Tensor:
            return signal @ self.arrays[name] + self.arrays[f"{name}_bias"]

        return layer("verdict", layer("weigh", layer("read", traits).relu()).relu())


def fitted_judge(verdicts: Verdicts) -> Judge:
    torch.manual_seed(0)
    judge, rng = Judge(verdicts.traits.shape[1]), np.random.default_rng(0)
    spreads = torch.from_numpy(verdicts.traits.std(axis=0))

    def loss() -> Tensor:
        rows = rng.integers(len(verdicts.weight), size=BATCH)
        traits, anomalous, match, weight = (
            torch.from_numpy(array[rows]) for array in vars(verdicts).values()
        )
        noise = spreads * torch.randn_like(traits)
        odds, fit_odds = judge(traits + BLUR * noise)[:, 0], judge(traits + FIT_BLUR * noise)[:, 1]
        error = functional.binary_cross_entropy_with_logits
        return error(odds, anomalous, weight) + error(fit_odds, match, weight * anomalous)

    fit(judge, loss, STEPS, RATE)
    return judge
