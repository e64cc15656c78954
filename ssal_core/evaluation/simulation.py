"""Drive a learner with the simulated expert, and score each round against the hidden labels."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.series import Series
from ssal_core.evaluation.metrics import Counts
from ssal_core.evaluation.work import ACCEPTED, LabelScores, Truth, actions_for, labels_of, match
from ssal_core.learning.expert import expert_answer, true_windows
from ssal_core.learning.holdout import choose_held_out
from ssal_core.learning.learner import Description, Learner, Question
from ssal_core.learning.methods import LEARNERS
from ssal_core.learning.settings import Settings
from ssal_core.learning.verdicts import ANOMALOUS, UNKNOWN
from ssal_core.learning.windows.strategies.opening import starting_counts


@dataclass(frozen=True)
class Expert:
    """How the simulated expert answers. By default exactly, whatever that costs."""

    wrong: float = 0.0  # the share of answers that are flipped
    # Like a person: it accepts proposals that are nearly right, and is given no starting set.
    quick: bool = False
    start: int = 0  # another number draws another starting set and other mistakes

    def answer(
        self, series: Series, question: Question, with_edges: bool, rng: np.random.Generator
    ) -> Answer:
        wrong = rng.random() < self.wrong
        answer = expert_answer(series, *question.span[1:], wrong, with_edges or self.quick)
        if self.quick and answer.ranges and match(answer.ranges, question.proposed) >= ACCEPTED:
            return replace(answer, ranges=tuple(question.proposed))
        return answer


EXACT = Expert()


@dataclass(frozen=True)
class RoundRecord:
    answers: int
    precision: float  # these three are on held-out windows, or on all where none is held out
    recall: float
    f1: float
    pool_f1: float  # on the windows of the training series, answers included
    seconds: float  # to retrain and pick the next question
    classified: int  # windows labelled by answers or self-training
    left: int
    wrong_pseudo_labels: int
    stop: bool  # whether the stop rule fires
    actions: int  # the keys and drags so far
    work: float  # the same, as a share of labelling everything by hand
    label_point_f1: float  # these two are of the labels that an export would hold
    label_event_f1: float
    f1_unit: str = "window"  # of `f1` and `pool_f1`


class Simulation:
    """One run of a learner. `settings.seed` decides the split, the picks and the mistakes."""

    def __init__(
        self,
        dataset: Sequence[Series],
        settings: Settings,
        expert: Expert = EXACT,
        description: Description | None = None,
        method: type[Learner] | None = None,
        held_out: Collection[str] | None = None,
    ) -> None:
        """Runs can share the `description`. `method` and `held_out` overrule the settings."""
        method = method or LEARNERS[settings.learner]
        if held_out is None:
            held_out = choose_held_out([s.name for s in dataset], settings.holdout, settings.seed)
        description = description or method.describe(dataset, settings)
        self.dataset, self.expert, self.actions = dataset, expert, 0
        self.learner = method(dataset, description, settings, held_out)
        self.truth = true_windows(dataset, self.learner.windows)
        self._events = Truth(dataset, self.learner.timeline)
        self._by_hand = self._events.by_hand()[-1][0]
        self._rng = np.random.default_rng([settings.seed, 1 + expert.start])

    def rounds(
        self,
        answers: int | None = None,
        clock: Callable[[], float] = time.perf_counter,
        work: float | None = None,
    ) -> Iterator[RoundRecord]:
        """Record the state before any answer and after each.

        It goes on to `answers`, or to that share of the hand `work`, or else to the stop rule.
        """
        for question, seconds in self.steps(answers, clock, work):
            record = self._record(seconds, not question or self.learner.stop_reason() is not None)
            yield record
            if record.stop and answers is None and work is None:
                return

    def steps(
        self,
        answers: int | None = None,
        clock: Callable[[], float] = time.perf_counter,
        work: float | None = None,
    ) -> Iterator[tuple[Question | None, float]]:
        """The same without scoring: each next question, and the seconds that it took."""
        given = [] if self.expert.quick else self._starting_set()[:answers]
        actions = len(given)
        for number in count():
            began = clock()
            if number:
                self.learner, self.actions = self.learner.taught(given), actions
            question = self._ask()
            yield question, clock() - began
            if not question or (answers is not None and len(self.learner.answers) >= answers):
                return
            if number or not given:
                series = self.dataset[self.learner.timeline.positions[question.series]]
                given.append(
                    self.expert.answer(series, question, self.learner.learns_edges, self._rng)
                )
                actions += actions_for(given[-1], question.proposed, accepted=1)
            if work is not None and actions > round(work * self._by_hand):
                return

    def label_scores(self) -> LabelScores:
        return self._events.score(labels_of(self.learner))

    def _ask(self) -> Question | None:
        return next(iter(self.learner.questions()), None)

    def _record(self, seconds: float, stop: bool) -> RoundRecord:
        learner, truth, labels = self.learner, self.truth, self.label_scores()
        survey, trainable = learner.survey(), learner.trainable[learner.windows.series]
        flags, known = survey.flags, truth != UNKNOWN
        training, held = (
            Counts.of(flags[rows], truth[rows] == ANOMALOUS)
            for rows in (known & trainable, known & ~trainable)
        )
        scored = training if trainable.all() else held
        classified = int(np.count_nonzero(survey.labels[trainable] != UNKNOWN))
        return RoundRecord(
            answers=len(learner.answers),
            precision=scored.precision,
            recall=scored.recall,
            f1=scored.f1,
            pool_f1=training.f1,
            seconds=seconds,
            classified=classified,
            left=int(trainable.sum()) - classified,
            wrong_pseudo_labels=int(np.count_nonzero(survey.pseudo[known] == 1 - truth[known])),
            stop=stop,
            actions=self.actions,
            work=self.actions / self._by_hand,
            label_point_f1=labels.point_f1,
            label_event_f1=labels.event_f1,
        )

    def _starting_set(self) -> list[Answer]:
        """Random windows of each class. Each counts as an answer."""
        windows, chosen = self.learner.windows, []
        trainable = self.learner.trainable[windows.series]
        for label, wanted in enumerate(starting_counts(self.learner.settings)):
            candidates = np.flatnonzero(trainable & (self.truth == label))
            for window in self._rng.choice(candidates, min(wanted, len(candidates)), replace=False):
                edges = int(windows.starts[window]), int(windows.stops[window])
                chosen.append(expert_answer(self.dataset[windows.series[window]], *edges))
        return [replace(answer, batch="start") for answer in chosen]
