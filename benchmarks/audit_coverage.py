"""How often the 95% intervals hold the true precision and recall in incidents, and their width.

The simulated expert answers some questions, and then each of many audits.
"""

from dataclasses import replace

import numpy as np

from benchmarks import protocol
from ssal_core.data.ranges import covered
from ssal_core.evaluation.audit import draw_sample, weigh
from ssal_core.evaluation.simulation import Simulation
from ssal_core.evaluation.work import Truth
from ssal_core.learning.expert import expert_answer
from ssal_core.learning.settings import Settings
from ssal_core.project.snapshot import Snapshot


def audited(snapshot: Snapshot, questions: int, seed: int) -> Snapshot:
    guesses, rng = (snapshot.flagged, snapshot.near_misses), np.random.default_rng(seed)
    drawn = draw_sample(snapshot.learner, snapshot.said.settled, *guesses, questions, rng)
    given = [expert_answer(snapshot.series(d.span[0]), *d.span[1:], exact=True) for d in drawn]
    evidence = weigh(zip(drawn, (answer.ranges for answer in given), strict=True))
    answers = (*snapshot.answers, *(replace(answer, purpose="audit") for answer in given))
    return Snapshot(snapshot.dataset, answers, snapshot.learner, audit=evidence)


def trial(snapshot: Snapshot, truth: Truth) -> list[float]:
    """For precision and then recall: the true value, whether it is covered, and the width."""
    quality, labelled = snapshot.quality(), snapshot.labelled
    false = np.count_nonzero(covered(truth.events, *snapshot.flagged.ranges.T) == 0)
    missed = np.count_nonzero(covered(labelled, *truth.events.T) == 0)
    found = quality.incidents - false
    pairs = (quality.precision, found / (found + false)), (quality.recall, found / (found + missed))
    slack = 1e-9
    return [
        x
        for e, true in pairs
        for x in (true, e.low - slack <= true <= e.high + slack, e.high - e.low)
    ]


def main() -> None:
    parser = protocol.arguments(__doc__)
    parser.add_argument("--answers", type=int, nargs="+", default=[0, 10, 50])
    parser.add_argument("--questions", type=int, default=50)
    parser.add_argument("--audits", type=int, default=40, help="for each seed")
    parser.set_defaults(seeds=5)
    args = parser.parse_args()
    dataset = protocol.load(args)
    columns = ["Precision", "Covered", "Width", "Recall", "Covered", "Width"]
    protocol.print_header(["Answers", "Audit", *columns])
    for answers in args.answers:
        before, after = [], []
        for seed in range(args.seeds):
            run = Simulation(dataset, Settings(holdout=0, seed=seed))
            list(run.rounds(answers))
            snapshot = Snapshot(dataset, tuple(run.learner.answers), run.learner)
            truth = Truth(dataset, run.learner.timeline)
            before.append(trial(snapshot, truth))
            audits = range(seed * args.audits, (seed + 1) * args.audits)
            after += [trial(audited(snapshot, args.questions, each), truth) for each in audits]
        for questions, trials in ((0, before), (args.questions, after)):
            protocol.print_row([answers, questions, *(f"{x:.2f}" for x in np.mean(trials, axis=0))])


if __name__ == "__main__":
    main()
