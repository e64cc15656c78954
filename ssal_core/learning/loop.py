"""The one loop. The page, the simulated expert and the command line all drive this object."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.features.extract import Pool
from ssal_core.learning.self_training import PERMANENT, SELF_TRAINING
from ssal_core.learning.settings import Settings
from ssal_core.learning.state import UNKNOWN, Lesson, Pick, Round, Step
from ssal_core.learning.stopping import STOP_RULES
from ssal_core.learning.strategies import STRATEGIES, opening
from ssal_core.learning.verdicts import label_windows

Span = tuple[str, int, int]  # series name, start, stop


class Loop:
    """Proposes windows and learns from answers. It never sees a hidden label."""

    def __init__(
        self,
        pool: Pool,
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
        self.steps = [Step(0, 0)]
        self.learn(answers)

    def answer(self, *answers: Answer) -> None:
        """Take more answers and retrain."""
        skipped = [Answer(*span, "skip") for span in self._skipped]
        self.learn([*self.answers, *skipped, *answers])

    def learn(self, answers: Sequence[Answer]) -> None:
        """Retrain on the full list of standing answers, which may have grown or shrunk."""
        usable = [a for a in answers if a.purpose != "audit" and a.series not in self._held_out]
        self._skipped = [(a.series, a.start, a.stop) for a in usable if a.verdict == "skip"]
        teaching = [a for a in usable if a.verdict != "skip"]
        if teaching == self.answers:
            return
        pairs = enumerate(zip(teaching, self.answers, strict=False))
        shared = next((i for i, (a, b) in pairs if a != b), min(len(teaching), len(self.answers)))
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
            self.steps.append(Step(end, int(classified.sum())))
        self.answers, self.state = teaching, state

    def propose(
        self, count: int = 1, avoid: Iterable[Span] = (), reopen: bool = False
    ) -> list[Pick]:
        """The next questions, best first. None overlaps another, or a span in `avoid`.

        With `reopen`, an empty pool gives way to self-labelled windows and those skipped once.
        """
        state = self.state
        free = self._untouched(avoid)
        offer = state.unlabelled & self._untouched(self._skipped) & free
        if reopen and not offer.any():
            free &= self._untouched(s for s, times in Counter(self._skipped).items() if times > 1)
            offer = self._trainable & (state.lesson.answered == UNKNOWN) & free
        rng = np.random.default_rng([self.settings.seed, len(self.answers), len(self._skipped)])
        picks: list[Pick] = []
        while len(picks) < count and len(offered := np.flatnonzero(offer)):
            strategy = STRATEGIES[self.settings.strategy]
            picks.append(opening.pick(state, offered) or strategy(state, offered, rng))
            offer[self._touching(self.span(picks[-1].window))] = False
        return picks

    def stop_reason(self) -> str | None:
        """Why the stop rule says that this is enough, if it does."""
        return STOP_RULES[self.settings.stop_rule](self.state, self.steps)

    def probability(self, span: Span) -> float:
        """The model's belief that the span is anomalous: that of its window, or the likeliest."""
        chances = self.state.probability
        around = chances[self.pool.windows.around(self._position[span[0]], span[1], span[2])]
        return float((around if len(around) else chances[self._touching(span)]).max())

    def span(self, window: int) -> Span:
        windows = self.pool.windows
        name = self.names[windows.series[window]]
        return name, int(windows.starts[window]), int(windows.stops[window])

    def _touching(self, span: Span) -> slice:
        return self.pool.windows.touching(self._position[span[0]], span[1], span[2])

    def _untouched(self, spans: Iterable[Span]) -> np.ndarray:
        untouched = np.ones(len(self.pool.windows), bool)
        for span in spans:
            untouched[self._touching(span)] = False
        return untouched

    def _train(self, answers: Sequence[Answer], previous: Round | None) -> Round:
        by_series = defaultdict(list)
        for answer in answers:
            by_series[answer.series].append(answer)
        for name in by_series.keys() | self._by_series.keys():
            own = by_series.get(name, [])
            if own != self._by_series.get(name):
                position = self._position[name]
                label_windows(self._answered, self.pool, position, own, self.settings.implication)
        self._by_series = dict(by_series)
        lesson = Lesson(self.pool, self.settings, self._trainable, self._answered.copy())
        return SELF_TRAINING[self.settings.self_training](lesson, previous)


def _batch_ends(answers: Sequence[Answer], after: int) -> list[int]:
    """The counts past `after` at which one action's answers end and another's begin."""
    return [
        count
        for count in range(after + 1, len(answers))
        if not answers[count].batch or answers[count].batch != answers[count - 1].batch
    ]
