"""The loop of the window learner: self-train, pick a window, take its answer."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from operator import eq
from typing import Self

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import Span
from ssal_core.features.extract import WindowPool
from ssal_core.learning.settings import Settings
from ssal_core.learning.verdicts import UNKNOWN, by_series, sort_out
from ssal_core.learning.windows.answered import label_windows
from ssal_core.learning.windows.self_training import PERMANENT, SELF_TRAINING
from ssal_core.learning.windows.state import LoopState, Pick, Retraining, TrainingSet
from ssal_core.learning.windows.stopping import STOP_RULES
from ssal_core.learning.windows.strategies import STRATEGIES, opening


class Loop:
    """Proposes windows and learns from answers. It never sees a hidden label."""

    def __init__(
        self,
        pool: WindowPool,
        names: Sequence[str],
        settings: Settings,
        held_out: Collection[str] = (),
        answers: Sequence[Answer] = (),
    ) -> None:
        self.pool, self.names, self.settings = pool, names, settings
        self._position = {name: index for index, name in enumerate(names)}
        self._held_out = set(held_out)
        self._trainable = ~np.array([name in self._held_out for name in names])[pool.windows.series]
        self._answered = np.full(len(pool.windows), UNKNOWN, np.int8)
        self._by_series: dict[str, list[Answer]] = {}
        self._classified_at = np.zeros(len(pool.windows), np.int32)
        # Pseudo-labels as they were given, so that undo can restore one that an answer overruled.
        self._given = np.full(len(pool.windows), UNKNOWN, np.int8)
        self.answers: list[Answer] = []  # those that teach, oldest first
        self._skipped: list[Span] = []
        self.state = self._train([], None)
        self.steps = [Retraining(0, 0)]
        self.learn(answers)

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        arrays = {name: a.copy() for name, a in vars(self).items() if isinstance(a, np.ndarray)}
        vars(other).update(vars(self) | arrays)
        return other

    def answer(self, *answers: Answer) -> None:
        """Take more answers and retrain."""
        skipped = [Answer(*span, "skip") for span in self._skipped]
        self.learn([*self.answers, *skipped, *answers])

    def learn(self, answers: Sequence[Answer]) -> None:
        """Retrain on the full list of standing answers, which may have grown or shrunk."""
        teaching, self._skipped = sort_out(answers, self._held_out)
        if teaching != self.answers:
            self._go_on(teaching, _shared(teaching, self.answers))

    def checkpoint(self) -> dict[str, np.ndarray]:
        """The permanent pseudo-labels with their history, which only a replay would give again."""
        if self.settings.self_training not in PERMANENT:
            return {}
        steps = np.array([(step.answers, step.classified) for step in self.steps])
        return {
            "given": self._given,
            "classified_at": self._classified_at,
            "steps": steps,
            "answers": _checksums(self.answers),
        }

    def resume(self, checkpoint: dict[str, np.ndarray], answers: Sequence[Answer]) -> None:
        """Like `learn`, without replaying the answers that the checkpoint has had."""
        teaching, self._skipped = sort_out(answers, self._held_out)
        if teaching:
            self._given, self._classified_at = checkpoint["given"], checkpoint["classified_at"]
            self.steps = [Retraining(*step) for step in checkpoint["steps"].tolist()]
            self._go_on(teaching, _shared(_checksums(teaching), checkpoint["answers"]))

    def _go_on(self, teaching: list[Answer], shared: int) -> None:
        """The first `shared` answers are those that the steps so far were trained on."""
        # A shorter list ends on a round whose model is gone, so that round is trained again.
        self.steps = [s for s in self.steps if s.answers <= min(shared, max(len(teaching) - 1, 0))]
        done = self.steps[-1].answers
        ends = [len(teaching)]
        state, permanent = self.state, self.settings.self_training in PERMANENT
        if permanent:
            # Permanent pseudo-labels depend on the order of answers: go back, then replay.
            self._given[self._classified_at > done] = UNKNOWN
            ends = [*_batch_ends(teaching, done), len(teaching)]
        for end in ends:
            before = replace(state, pseudo=self._given) if permanent else state
            state = self._train(teaching[:end], before)
            classified = (state.pseudo != UNKNOWN) & (before.pseudo == UNKNOWN)
            self._classified_at[classified], self._given[classified] = end, state.pseudo[classified]
            self.steps.append(Retraining(end, int(classified.sum())))
        self.answers, self.state = teaching, state

    def propose(
        self, count: int = 1, avoid: Iterable[Span] = (), reopen: bool = False
    ) -> list[Pick]:
        """The next questions, best first. None overlaps another, or a span in `avoid`.

        With `reopen`, an empty pool gives way to self-labelled windows and those skipped once.
        """
        state = self.state
        free = self.untouched(avoid)
        offer = state.unlabelled & self.untouched(self._skipped) & free
        if reopen and not offer.any():
            free &= self.untouched(s for s, times in Counter(self._skipped).items() if times > 1)
            offer = self._trainable & (state.training.answered == UNKNOWN) & free
        rng = np.random.default_rng([self.settings.seed, len(self.answers), len(self._skipped)])
        picks: list[Pick] = []
        while len(picks) < count and len(offered := np.flatnonzero(offer)):
            picks.append(opening.pick(state, offered) or self._pick(state, offered, rng))
            offer[self._touching(self.span(picks[-1].window))] = False
        return picks

    def stop_reason(self) -> str | None:
        """Why the stop rule says that this is enough, if it does."""
        return STOP_RULES[self.settings.stop_rule](self.state, self.steps)

    def span(self, window: int) -> Span:
        return self.pool.windows.span(window, self.names)

    def _touching(self, span: Span) -> slice:
        return self.pool.windows.touching(self._position[span[0]], span[1], span[2])

    def untouched(self, spans: Iterable[Span]) -> np.ndarray:
        untouched = np.ones(len(self.pool.windows), bool)
        for span in spans:
            untouched[self._touching(span)] = False
        return untouched

    def _train(self, answers: Sequence[Answer], previous: LoopState | None) -> LoopState:
        grouped = by_series(answers)
        for name in grouped.keys() | self._by_series.keys():
            own = grouped.get(name, [])
            if own != self._by_series.get(name):
                position = self._position[name]
                label_windows(self._answered, self.pool, position, own, self.settings.implication)
        self._by_series = grouped
        training = TrainingSet(self.pool, self.settings, self._trainable, self._answered.copy())
        return self._self_train(training, previous)

    def _self_train(self, training: TrainingSet, previous: LoopState | None) -> LoopState:
        return SELF_TRAINING[self.settings.self_training](training, previous)

    def _pick(self, state: LoopState, offered: np.ndarray, rng: np.random.Generator) -> Pick:
        return STRATEGIES[self.settings.strategy](state, offered, rng)


def _shared(first: Iterable, second: Iterable) -> int:
    """How many items the two begin with alike."""
    return sum(takewhile(bool, map(eq, first, second, strict=False)))


def _checksums(answers: Sequence[Answer]) -> np.ndarray:
    return np.array([zlib.crc32(repr(answer).encode()) for answer in answers])


def _batch_ends(answers: Sequence[Answer], after: int) -> list[int]:
    """The counts past `after` at which one action's answers end and another's begin."""
    return [
        count
        for count in range(after + 1, len(answers))
        if not answers[count].batch or answers[count].batch != answers[count - 1].batch
    ]
