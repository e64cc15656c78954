"""Held-out window F1 of our learner, classic and the peer on the same splits, and their speed."""

from dataclasses import replace
from itertools import chain

import numpy as np

from benchmarks import peer, protocol
from benchmarks.timing import timed_rounds
from ssal_core.evaluation.simulation import Expert
from ssal_core.learning.settings import PRESETS

OURS = PRESETS["default"]
LEARNERS = {
    "peer": peer.SETTINGS,
    "ours": OURS,
    "no-self-training": replace(OURS, self_training="none"),
    "windows": PRESETS["windows"],
    "classic": PRESETS["classic"],
}


def main() -> None:
    parser = protocol.arguments(__doc__)
    parser.add_argument("--learners", nargs="+", choices=LEARNERS, default=list(LEARNERS))
    parser.add_argument("--answers", type=int, nargs="+", default=[0, 10, 25, 50, 100])
    parser.add_argument("--wrong", type=float, default=0.0, help="the share of wrong answers")
    parser.add_argument("--starts", type=int, default=3, help="starting sets for each split")
    args = parser.parse_args()
    dataset, budgets = protocol.load(args), sorted(args.answers)
    headline = 50 if 50 in budgets else budgets[-1]

    print(
        f"{len(dataset)} series. Mean (worst) window F1 of {args.seeds} seeds, by answers given:\n"
    )
    protocol.print_header(
        ["Learner", *map(str, budgets), f"Training at {headline}", "Step", "Ratio"]
    )
    yardstick = None  # the first learner's step
    for name in args.learners:
        runs, seconds = [], []
        method = peer.Peer if name == "peer" else None
        starts = range(args.starts if LEARNERS[name].start_count else 1)
        experts = (Expert(args.wrong, start=start) for start in starts)
        each = (
            protocol.simulations(dataset, LEARNERS[name], args.seeds, e, method) for e in experts
        )
        for run in chain.from_iterable(each):
            records = list(timed_rounds(run, budgets[-1]))
            # A run that has used up its pool keeps its last score.
            runs.append({n: [r for r in records if r.answers <= n][-1] for n in budgets})
            seconds += [record.seconds for record in records[1:]]
        step = float(np.median(seconds or [np.nan]))
        yardstick = yardstick or step
        scores = [[run[n].f1 for run in runs] for n in budgets]
        scores.append([run[headline].pool_f1 for run in runs])
        times = f"{1000 * step:.1f} ms", f"{step / yardstick:.2f}"
        cells = [protocol.mean_and_worst(each) for each in scores]
        if budgets[0] == 0 and LEARNERS[name].start_count:
            cells[0] = "–"  # it has no model of its own before its starting set
        protocol.print_row([name, *cells, *times])


if __name__ == "__main__":
    main()
