"""Drive the loop with the simulated expert, and score each round against the hidden labels."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.series import Series
from ssal_core.evaluation.metrics import Counts
from ssal_core.features.extract import Pool
from ssal_core.learning.expert import expert_answer, true_windows
from ssal_core.learning.holdout import choose_held_out
from ssal_core.learning.loop import Loop
from ssal_core.learning.settings import Settings
from ssal_core.learning.state import UNKNOWN, Round
from ssal_core.learning.strategies.opening import starting_counts


@dataclass(frozen=True)
class RoundRecord:
    answers: int
    precision: float  # these three are on held-out windows, or on all where none is held out
    recall: float
    f1: float
    pool_f1: float  # on the training series, answers included: what a user exports
    seconds: float  # to retrain and pick the next window
    classified: int  # windows labelled by answers or self-training
    left: int
    wrong_pseudo_labels: int
    stop: bool  # whether the stop rule fires


def record_round(
    state: Round, truth: np.ndarray, answers: int, seconds: float = 0.0, stop: bool = False
) -> RoundRecord:
    trainable, flags = state.lesson.trainable, state.flags
    pool = Counts.of(flags[trainable], truth[trainable])
    scored = pool if trainable.all() else Counts.of(flags[~trainable], truth[~trainable])
    classified = int(np.count_nonzero(state.labels != UNKNOWN))
    return RoundRecord(
        answers=answers,
        precision=scored.precision,
        recall=scored.recall,
        f1=scored.f1,
        pool_f1=pool.f1,
        seconds=seconds,
        classified=classified,
        left=int(trainable.sum()) - classified,
        wrong_pseudo_labels=int(np.count_nonzero(state.pseudo == ~truth)),
        stop=stop,
    )


class Simulation:
    """One run of the loop. `settings.seed` decides the split, the picks and the mistakes."""

    def __init__(
        self, dataset: Sequence[Series], pool: Pool, settings: Settings, wrong_share: float = 0.0
    ) -> None:
        names = [series.name for series in dataset]
        self.dataset, self.wrong_share = dataset, wrong_share
        self.truth = true_windows(dataset, pool.windows)
        self.held_out = choose_held_out(names, settings.holdout, settings.seed)
        self.loop = Loop(pool, names, settings, self.held_out)
        self._rng = np.random.default_rng([settings.seed, 1])

    def rounds(self, answers: int | None = None) -> Iterator[RoundRecord]:
        """Record the state before any answer and after each, up to `answers` or the stop rule."""
        loop = self.loop
        given = self._starting_set()[:answers]
        for number in count():
            began = time.perf_counter()
            if number:
                loop.answer(*given)
            picks = loop.propose()
            seconds = time.perf_counter() - began
            stop = not picks or loop.stop_reason() is not None
            yield record_round(loop.state, self.truth, len(loop.answers), seconds, stop)
            if not picks or (stop if answers is None else len(loop.answers) >= answers):
                return
            if number or not given:
                given = [self._ask(picks[0].window, self._rng.random() < self.wrong_share)]

    def _ask(self, window: int, wrong: bool = False) -> Answer:
        _, start, stop = self.loop.span(window)
        return expert_answer(
            self.dataset[self.loop.pool.windows.series[window]], start, stop, wrong
        )

    def _starting_set(self) -> list[Answer]:
        """Random windows of each class. Each counts as an answer."""
        chosen: list[int] = []
        for label, wanted in enumerate(starting_counts(self.loop.settings)):
            candidates = np.flatnonzero(self.loop.state.lesson.trainable & (self.truth == label))
            chosen.extend(self._rng.choice(candidates, min(wanted, len(candidates)), replace=False))
        return [replace(self._ask(window), batch="start") for window in chosen]
