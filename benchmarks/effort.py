"""The exported labels' point and event F1, at shares of the work of labelling by hand.

"ours" is `ssal simulate DATA --quick-expert --holdout 0 --work SHARE`. The others vary its learner,
its expert or its order of asking.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import peer, protocol
from ssal_core.data.ranges import Timeline, as_list, as_ranges, covered
from ssal_core.data.series import Series
from ssal_core.evaluation.simulation import Expert, Simulation
from ssal_core.evaluation.work import Truth
from ssal_core.learning.events.learner import EventLearner
from ssal_core.learning.settings import PRESETS, Settings

SHARES = (0, 0.05, 0.1, 0.2, 0.4)
STEPS = np.linspace(0, 0.4, 41).round(2)
QUICK = Expert(quick=True)


class Frozen(EventLearner):
    """It asks in the same way, and learns nothing."""

    def _train(self, before):
        answered = super()._train(before)
        return replace(before, open=answered.open) if before else answered


class OverlooksAFifth(Expert):
    """Of the events that are not proposed."""

    def answer(self, series, question, with_edges, rng):
        answer = super().answer(series, question, with_edges, rng)
        events = as_ranges(answer.ranges)
        proposed = covered(as_ranges(question.proposed), *events.T) > 0
        seen = tuple(as_list(events[proposed | (rng.random(len(events)) >= 0.2)]))
        return replace(answer, ranges=seen, verdict="anomalous" if seen else "normal")


class OneAnswerBehind(Simulation):
    """As the page is where it has to draw the next question before the answer to this one."""

    before = None

    def _ask(self):
        question = super()._ask()
        if self.before:
            learner, asked = self.before
            taken = [asked.reach, self.learner.answers[-1].reach]
            question = next(iter(learner.questions(1, taken)), question)
        self.before = self.learner, question
        return question


LABELERS = {
    "ours": {},
    "no-self-training": {"settings": Settings(self_training="none")},
    "frozen": {"method": Frozen},
    "random-questions": {"settings": Settings(strategy="random")},
    "overlooks-a-fifth": {"expert": OverlooksAFifth(quick=True)},
    "one-answer-behind": {"kind": OneAnswerBehind},
    "windows": {"settings": PRESETS["windows"]},
    "peer": {"settings": peer.WIDE_SETTINGS, "method": peer.WidePeer},
    "by-hand": None,
}


def by_hand(dataset: Sequence[Series], seed: int) -> list:
    shuffled = [dataset[index] for index in np.random.default_rng(seed).permutation(len(dataset))]
    return Truth(shuffled, Timeline(shuffled)).by_hand()


def curves(name: str, dataset: Sequence[Series], seeds: int) -> Iterator[list]:
    """For each seed: the actions, and the labels' scores, after each answer."""
    if LABELERS[name] is None:
        yield from (by_hand(dataset, seed) for seed in range(seeds))
        return
    how = {"settings": Settings(), "expert": QUICK} | LABELERS[name]
    for run in protocol.simulations(dataset, seeds=seeds, holdout=0, **how):
        yield [(run.actions, run.label_scores()) for _ in run.steps(work=STEPS[-1])]


def main() -> None:
    parser = protocol.arguments(__doc__)
    parser.add_argument("--labelers", nargs="+", choices=LABELERS, default=list(LABELERS))
    parser.add_argument("--csv", type=Path, help="write the means at every percent, for the chart")
    parser.set_defaults(seeds=5)
    args = parser.parse_args()
    dataset, tables = protocol.load(args), {}
    allowed = [round(share * by_hand(dataset, 0)[-1][0]) for share in STEPS]
    protocol.print_header([args.data.name, *(f"{share:.0%}" for share in SHARES)])
    for name in args.labelers:
        reached = [
            [[scores for actions, scores in curve if actions <= most][-1] for most in allowed]
            for curve in curves(name, dataset, args.seeds)
        ]
        tables[name] = pd.DataFrame(np.mean(reached, axis=0), STEPS, ["point_f1", "event_f1"])
        shown = tables[name].loc[list(SHARES)].to_numpy()
        protocol.print_row([name, *(f"{point:.3f} / {event:.3f}" for point, event in shown)])
    if args.csv:
        pd.concat(tables, names=["labeler", "work"]).to_csv(args.csv)


if __name__ == "__main__":
    main()
