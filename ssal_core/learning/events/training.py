"""One round of training: from what the answers say to a verdict on every candidate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from ssal_core.data.ranges import Timeline
from ssal_core.data.series import Series
from ssal_core.features.candidates import Candidates
from ssal_core.learning.events.correction import corrected, count_anchors, fit_pulls, thinned
from ssal_core.learning.events.covariance import Looks, covariance
from ssal_core.learning.events.decoding import choose
from ssal_core.learning.events.edges import Habits, learn_habits
from ssal_core.learning.events.examples import (
    Coverage,
    Examples,
    background,
    coverage,
    examples_of,
    vague_examples,
)
from ssal_core.learning.events.model import EventModel
from ssal_core.learning.events.profiles import code, profiles_of
from ssal_core.learning.events.self_training import LIKELY, MOST_LABELS, PseudoLabels, self_trained
from ssal_core.learning.events.tuning import Tuning
from ssal_core.learning.said import Said
from ssal_core.parallel import on_one_core

KEPT_BYTES = 300_000_000  # of covariances, which one round hands to the next


@dataclass(frozen=True, eq=False)
class Trained:
    """The arrays have an entry for each candidate."""

    model: EventModel
    open: np.ndarray  # whether the answers leave room for it to be an incident
    from_answers: np.ndarray  # log-odds, before self-training
    chance: np.ndarray
    fit: np.ndarray
    pseudo_labelled: np.ndarray  # ids
    covariances: dict[int, np.ndarray]  # of each anchor, with all candidates


class Trainer:
    def __init__(
        self,
        candidates: Candidates,
        dataset: Sequence[Series],
        trainable: np.ndarray,
        tuning: Tuning,
    ) -> None:
        self.owner, self._tuning = candidates["series"], tuning
        self.ranges = candidates["range"] + Timeline(dataset).starts[self.owner, None]
        self.profiles = profiles_of(candidates, dataset, tuning)
        self.looks = Looks.of(self.profiles, tuning)
        self._crowd, self._trainable = candidates["crowd"], trainable[self.owner]
        self._folders = np.unique([code(series.folder) for series in dataset]).astype(np.uint32)

    @on_one_core
    def train(self, said: Said, self_trains: bool, before: Trained | None) -> Trained:
        """The round `before` only saves work: the result is the same without it."""
        profiles, earlier = self.profiles, before.covariances if before else {}
        kept: dict[int, np.ndarray] = {}

        def with_all(anchor: int) -> np.ndarray:
            found = kept.get(anchor, earlier.get(anchor))
            if found is None:
                (found,) = covariance(self.looks[anchor : anchor + 1], self.looks, self._tuning)
            if len(kept) * found.nbytes < KEPT_BYTES:
                kept[anchor] = found
            return found

        touched = coverage(self.ranges, said)
        still_open = np.ones(len(self.ranges), bool)
        still_open[touched.ids[touched.spent]] = False
        unanswered = still_open & self._trainable

        habits = learn_habits(touched, said.events, profiles, self._folders)
        examples = self._examples(touched, said, habits, np.flatnonzero(unanswered))
        anchors = examples.ids[: count_anchors(examples, profiles.prior)].tolist()
        among_examples = np.array([with_all(anchor).take(examples.ids) for anchor in anchors])
        pulls = fit_pulls(profiles, examples, among_examples)
        log_odds, fit = corrected(profiles, pulls, map(with_all, anchors), self._tuning)

        chance = expit(log_odds) * (unanswered & self_trains)
        ids = choose(self.ranges, chance, fit, LIKELY)
        ids = ids[:: len(ids) // MOST_LABELS + 1]
        pseudo = PseudoLabels(profiles[ids], chance[ids])
        chance = expit(self_trained(pseudo, self.looks, log_odds, self._tuning))

        renumbered = replace(examples, ids=np.arange(len(examples.ids)))
        model = EventModel(profiles[examples.ids], renumbered, habits, pseudo, self._tuning)
        return Trained(model, still_open, log_odds, chance, fit, ids, kept)

    def _examples(
        self, touched: Coverage, said: Said, habits: Habits, unanswered: np.ndarray
    ) -> Examples:
        profiles, prior = self.profiles, self.profiles.prior
        folder, lasting = profiles.folder[touched.ids], profiles.traits["lasting"][touched.ids]
        drawn = habits.drawn(touched.ranges, folder, lasting)
        examples = examples_of(touched, drawn, said, self._crowd, prior, self._tuning)
        if len(said.vague):
            examples += vague_examples(said.vague, self.ranges, prior)
        return thinned(examples + background(unanswered, prior, self._tuning), prior)
