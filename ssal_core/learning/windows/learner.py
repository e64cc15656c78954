"""The window loop as a learner."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.ndimage import maximum_filter1d

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import Range, Span, as_list, as_ranges
from ssal_core.data.series import Series, runs
from ssal_core.features.extract import WindowPool, build_pool, feature_names
from ssal_core.learning.final_labels import ModelOutput
from ssal_core.learning.learner import Description, Guesses, Learner, Origin, Question, Survey
from ssal_core.learning.points import flag_points, suspect_points
from ssal_core.learning.quality import Quality
from ssal_core.learning.settings import Settings
from ssal_core.learning.verdicts import ANOMALOUS, THRESHOLD
from ssal_core.learning.windows.loop import Loop
from ssal_core.learning.windows.model import Model, TrainingRows
from ssal_core.learning.windows.similar import most_similar
from ssal_core.parallel import Progress, no_progress

MOST_NEAR_MISSES = 1000


@dataclass(frozen=True, eq=False)
class WindowModel:
    settings: Settings
    fitted: Model

    def detect(self, series: Series) -> ModelOutput:
        pool = build_pool([series.values], self.settings.feature_spec)
        return detect(pool, self.fitted.probability(pool.features, pool.suspicion), 0)

    def arrays(self) -> dict[str, np.ndarray]:
        return vars(self.fitted.rows)


class WindowLearner(Learner):
    learns_edges = False
    loop_type = Loop

    @staticmethod
    def describe(
        dataset: Sequence[Series], settings: Settings, progress: Progress = no_progress
    ) -> Description:
        pool = build_pool([series.values for series in dataset], settings.feature_spec, progress)
        scores = np.concatenate([each.ravel() for each in pool.point_scores])
        return {"features": pool.features, "suspicion": pool.suspicion, "point_scores": scores}

    @staticmethod
    def load_model(arrays: dict[str, Any], settings: Settings) -> WindowModel:
        fitted = Model(TrainingRows(**arrays), settings.classifier, settings.seed)
        return WindowModel(settings, fitted)

    def _begin(self) -> None:
        described, shapes = self.description, [series.values.shape for series in self.dataset]
        flat = np.split(described["point_scores"], np.prod(shapes, axis=1).cumsum()[:-1])
        names, scores = (
            feature_names(self.settings),
            list(map(np.reshape, flat, shapes, strict=True)),
        )
        pool = WindowPool(
            self.windows, names, described["features"], described["suspicion"], scores
        )
        self._placed: dict[int, np.ndarray] = {}  # no answer moves a window's suspect points
        self.loop = self.loop_type(pool, self.timeline.names, self.settings, self.held_out)

    def _learn(self, answers: Sequence[Answer]) -> None:
        self.loop = copy.copy(self.loop)
        self.loop.learn(answers)

    def checkpoint(self) -> Description:
        return self.loop.checkpoint()

    def resumed(self, checkpoint: Description, answers: Sequence[Answer]) -> Self:
        other = copy.copy(self)
        other.loop = copy.copy(self.loop)
        other.loop.resume(checkpoint, answers)
        return other.taught(answers)

    def questions(
        self, count: int = 1, avoid: Iterable[Span] = (), reopen: bool = False
    ) -> list[Question]:
        picks = self.loop.propose(count, avoid, reopen)
        spans = [(self.loop.span(pick.window), pick.reason) for pick in picks]
        return [Question(*span, self.proposal(span), reason) for span, reason in spans]

    def proposal(self, span: Span) -> list[Range]:
        name, start, stop = span
        scores = self.loop.pool.point_scores[self.timeline.positions[name]][start:stop]
        return as_list(start + runs(suspect_points(scores).max(axis=1)))

    def detect(self, name: str) -> ModelOutput:
        return detect(self.loop.pool, self.loop.state.probability, self.timeline.positions[name])

    def events(self) -> Guesses:
        state, pool = self.loop.state, self.loop.pool
        ids = np.flatnonzero(state.probability > THRESHOLD)
        taught = np.where(
            state.permanent & (state.pseudo[ids] == ANOMALOUS), Origin.SELF_TRAINING, Origin.ANSWERS
        )
        return self._guesses(ids, np.where(pool.suspicion[ids] > 0, Origin.STARTING_MODEL, taught))

    def near_misses(self) -> Guesses:
        chance = self.loop.state.probability
        peaks = (chance == maximum_filter1d(chance, 3)) & (chance > 0.01) & (chance <= THRESHOLD)
        ids = np.flatnonzero(peaks)
        ids = np.sort(ids[np.argsort(-chance[ids], kind="stable")[:MOST_NEAR_MISSES]])
        return self._guesses(ids, np.zeros(len(ids), int))

    def _guesses(self, ids: np.ndarray, origin: np.ndarray) -> Guesses:
        """The suspect points of these windows."""
        found = [self._suspects(window) for window in ids.tolist()]
        counts, chance = [len(each) for each in found], self.loop.state.probability[ids]
        ranges = np.concatenate([as_ranges([]), *found])
        return Guesses(ranges, chance.repeat(counts), origin.repeat(counts)).outside(
            self.said, self.timeline.length
        )

    def _suspects(self, window: int) -> np.ndarray:
        if window not in self._placed:
            span = self.loop.span(window)
            self._placed[window] = self.timeline.start_of(span[0]) + as_ranges(self.proposal(span))
        return self._placed[window]

    def similar(self, example: Span, answered: Iterable[Span], count: int) -> list[Span]:
        name, start, stop = example
        values, where = [s.values for s in self.dataset], self.timeline.positions[name]
        offered = self.loop.untouched(answered)
        found = most_similar(values, self.loop.pool, (where, start, stop), offered, count)
        proposals = ((span[0], self.proposal(span)) for span in map(self.loop.span, found))
        return [(name, *max(ranges, key=lambda r: r[1] - r[0])) for name, ranges in proposals]

    def survey(self) -> Survey:
        return self.loop.state.survey

    def stop_reason(self, quality: Quality | None = None) -> str | None:
        return self.loop.stop_reason()

    def model(self) -> WindowModel:
        return WindowModel(self.settings, self.loop.state.model)


def detect(pool: WindowPool, probability: np.ndarray, position: int) -> ModelOutput:
    """The flags and scores that the windows' probabilities give one series of the pool."""
    own = pool.windows.of(position)
    starts, stops, chance = pool.windows.starts[own], pool.windows.stops[own], probability[own]
    point_scores = pool.point_scores[position]
    flags = flag_points(point_scores, starts[chance > THRESHOLD], stops[chance > THRESHOLD])
    belief = np.zeros(len(point_scores), np.float32)
    for offset in range(stops[0] - starts[0]):
        belief[starts + offset] = np.maximum(belief[starts + offset], chance)
    # Flagged points score above a half and the others below, each ranked by how far it stands out.
    strength = point_scores.max(axis=1)
    above = THRESHOLD + np.maximum(belief - THRESHOLD, 0) * (0.8 + 0.2 * strength)
    score = np.where(flags.any(axis=1), above, THRESHOLD * belief * strength)
    return ModelOutput(flags, score.astype(np.float32), point_scores)
