"""Let the model's own verdicts, drawn afresh each round, teach the candidates in doubt.

Fitting again on its own labels would tell the model nothing new. These two do, since each
brings in what lies beyond the candidate.
"""

from dataclasses import dataclass

import numpy as np

from ssal_core.learning.events.coincidence import coincidence
from ssal_core.learning.events.covariance import Looks
from ssal_core.learning.events.profiles import Profiles
from ssal_core.learning.events.tuning import Tuning

LIKELY = 0.1  # the probability from which a place is a pseudo-label, weighted by that
IN_DOUBT = 3.0  # log-odds; further from 0, a candidate is left as it is
MOST_LABELS = 1000
MOST_SHAPES = 128


@dataclass(frozen=True, eq=False)
class PseudoLabels:
    profiles: Profiles
    chance: np.ndarray


def self_trained(
    labels: PseudoLabels, looks: Looks, log_odds: np.ndarray, tuning: Tuning
) -> np.ndarray:
    """The log-odds after self-training."""
    ids = np.flatnonzero(np.abs(log_odds) < IN_DOUBT)
    if len(labels.chance) == 0 or len(ids) == 0:
        return log_odds
    doubtful, shifted = looks[ids], log_odds.copy()
    gain = tuning.coinciding * _same_moment(labels, doubtful.profiles)
    gain += tuning.look_alikes * _look_alikes(labels, doubtful, tuning)
    # Or else many look-alikes would outvote the few of them that a person has judged.
    taught = log_odds[ids] - doubtful.profiles.prior
    against_answers = (np.abs(taught) >= tuning.clear_lesson) & (gain * taught < 0)
    shifted[ids] += np.where(against_answers, 0, gain)
    return shifted


def _look_alikes(labels: PseudoLabels, doubtful: Looks, tuning: Tuning) -> np.ndarray:
    """The vote of similar places elsewhere in its folder, from −1 to 1."""
    few = slice(None, None, len(labels.chance) // MOST_SHAPES + 1)
    voters, own = labels.profiles[few], doubtful.profiles
    weight = Looks.of(voters, tuning).shape.nearness(doubtful.shape)
    weight *= (voters.folder ^ voters.variable)[:, None] == own.folder ^ own.variable
    apart = (voters.began[:, None] >= own.ended) | (voters.ended[:, None] <= own.began)
    weight *= apart | (voters.series[:, None] != own.series)
    return (2 * labels.chance[few] - 1) @ weight / (1 + weight.sum(axis=0))


def _same_moment(labels: PseudoLabels, doubtful: Profiles) -> np.ndarray:
    """From 0 to 1: how much more goes wrong in other series at that time than at most times."""
    dated = labels.profiles.clock == 0
    if not dated.any():
        return np.zeros(len(doubtful))
    events, chance = labels.profiles[dated], labels.chance[dated]
    times, own = np.array([events.began, events.ended]), np.array([doubtful.began, doubtful.ended])
    others = coincidence(times, events.series, chance, own, doubtful.series)
    by_chance = chance @ np.sqrt(times[1] - times[0]) * np.sqrt(own[1] - own[0]) / np.ptp(times)
    usual = 2 * by_chance
    return np.tanh(np.maximum(others - usual, 0) / (1.5 + usual)) * (doubtful.clock == 0)
