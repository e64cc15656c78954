"""The exported labels' point and event F1, at shares of the work of labelling by hand.

A simulated person answers through `Labeler`. They see the true events that touch a question whole,
accept a proposal that matches them, and otherwise drag each; `evaluation.work` counts the actions.
An event is found, or a labelled range right, if half of it is shared.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from benchmarks import peer, protocol
from ssal_core import Labeler
from ssal_core.data.answers import Answer
from ssal_core.data.ranges import as_list, as_ranges, covered, touching
from ssal_core.data.series import Series, runs
from ssal_core.evaluation.metrics import Counts
from ssal_core.evaluation.work import actions_for
from ssal_core.learning.events.learner import EventLearner
from ssal_core.learning.events.questions import WIDTH
from ssal_core.learning.learner import Question
from ssal_core.learning.settings import PRESETS, Settings

SHARES = (0, 0.05, 0.1, 0.2, 0.4)


class Frozen(EventLearner):
    """It asks in the same way, and learns nothing."""

    def _train(self, before):
        answered = super()._train(before)
        return replace(before, open=answered.open) if before else answered


class OneAnswerBehind(Labeler):
    """As the page is where it has to draw the next question before the answer to this one."""

    ahead = None

    def ask(self):
        return self.ahead or super().ask()

    def answer(self, question, ranges):
        reach = Answer(*question.span, "anomalous", tuple(ranges)).reach
        queued = self._store.current().learner.questions(1, [question.reach, reach])
        super().answer(question, ranges)
        self.ahead = next(iter(queued), None)


class ByHand:
    def __init__(self, frames, seed):
        self._labels = {name: np.zeros(len(frame), bool) for name, frame in frames.items()}
        self._pages = (
            Question(name, at, min(at + WIDTH, len(frames[name])), [], "")
            for name in np.random.default_rng(seed).permutation(list(frames))
            for at in range(0, len(frames[name]), WIDTH)
        )

    def ask(self):
        return next(self._pages, None)

    def answer(self, question, ranges):
        for start, stop in ranges:
            self._labels[question.series][start:stop] = True

    def labels(self):
        return self._labels


LABELERS = {
    "ours": Labeler,
    "no-self-training": partial(Labeler, settings=Settings(self_training="none")),
    "frozen": partial(Labeler, method=Frozen),
    "random-questions": partial(Labeler, settings=Settings(strategy="random")),
    "overlooks-a-fifth": Labeler,
    "one-answer-behind": OneAnswerBehind,
    "windows": partial(Labeler, settings=PRESETS["windows"]),
    "peer": partial(Labeler, settings=peer.WIDE_SETTINGS, method=peer.WidePeer),
    "by-hand": ByHand,
}


def score(labels, truth: dict[str, np.ndarray]) -> tuple[float, float]:
    points, found, right = Counts(), [], []
    for name, wanted in truth.items():
        given = np.asarray(labels[name], bool)
        points += Counts.of(given, wanted)
        found += [given[start:stop].mean() >= 0.5 for start, stop in runs(wanted)]
        right += [wanted[start:stop].mean() >= 0.5 for start, stop in runs(given)]
    recall, precision = np.mean(found), np.mean(right or [0])
    return points.f1, 2 * recall * precision / (recall + precision or 1)


def curve(name: str, dataset: Sequence[Series], seed: int) -> Iterator[tuple[float, float]]:
    truth, rng = {s.name: s.truth.anomalous for s in dataset}, np.random.default_rng(seed)
    index = {s.name: pd.DatetimeIndex(s.times) if s.dated else None for s in dataset}
    frames = {s.name: pd.DataFrame(s.values, index[s.name], s.variables) for s in dataset}
    labeler, spent = LABELERS[name](frames, seed), 0
    by_hand = sum(-(-len(each) // WIDTH) + len(runs(each)) for each in truth.values())
    question = labeler.ask()
    for share in SHARES:
        while question:
            events = touching(runs(truth[question.series]), question.start, question.stop)
            if name == "overlooks-a-fifth":
                proposed = covered(as_ranges(question.proposed), *events.T) > 0
                events = events[proposed | (rng.random(len(events)) >= 0.2)]
            answer = Answer(*question.span, "anomalous", tuple(as_list(events)))
            actions = actions_for(answer, question.proposed)
            if spent + actions > round(share * by_hand):
                break
            accepted = len(events) and actions == actions_for(replace(answer, ranges=()), [])
            labeler.answer(question, question.proposed if accepted else answer.ranges)
            question, spent = labeler.ask(), spent + actions
        yield score(labeler.labels(), truth)


def main() -> None:
    parser = protocol.arguments(__doc__)
    parser.add_argument("--labelers", nargs="+", choices=LABELERS, default=list(LABELERS))
    parser.set_defaults(seeds=3)
    args = parser.parse_args()
    dataset = protocol.load(args)
    protocol.print_header([args.data.name, *(f"{share:.0%}" for share in SHARES)])
    for name in args.labelers:
        means = np.mean([list(curve(name, dataset, seed)) for seed in range(args.seeds)], axis=0)
        protocol.print_row([name, *(f"{point:.3f} / {event:.3f}" for point, event in means)])


if __name__ == "__main__":
    main()
