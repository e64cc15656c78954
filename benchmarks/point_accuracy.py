"""Held-out point F1 of the default learner in each folder, beside flagging whole windows."""

from collections import defaultdict

import numpy as np

from benchmarks import protocol
from ssal_core.data.series import Series, runs
from ssal_core.evaluation.metrics import Counts
from ssal_core.learning.labelling import detect
from ssal_core.learning.settings import PRESETS
from ssal_core.learning.state import Round

LONG = 10  # points


def count(state: Round, series: Series, position: int) -> dict[str, Counts]:
    assert series.truth is not None
    pool, truth = state.lesson.pool, series.truth.anomalous
    flags, own = detect(pool, state.probability, position).flags, pool.windows.of(position)
    whole, long = np.zeros((2, len(series)), bool)
    for window in own.start + np.flatnonzero(state.flags[own]):
        whole[pool.windows.starts[window] : pool.windows.stops[window]] = True
    for start, stop in runs(truth):
        long[start:stop] = stop - start >= LONG
    found = flags.any(axis=1)
    by_variable = series.truth.by_variable
    return {
        "points": Counts.of(found, truth),
        "windows": Counts.of(whole, truth),
        "variables": Counts.of(flags, truth[:, None] if by_variable is None else by_variable),
        "short": Counts.of(found, truth & ~long),
        "long": Counts.of(found, long),
    }


def main() -> None:
    parser = protocol.arguments(__doc__)
    parser.add_argument("--answers", type=int, default=50)
    args = parser.parse_args()
    dataset = protocol.load(args)
    totals: dict[tuple[str, str], list[Counts]] = defaultdict(lambda: [Counts()] * args.seeds)
    for seed, run in enumerate(protocol.simulations(dataset, PRESETS["default"], args.seeds)):
        list(run.rounds(args.answers))
        for position, series in enumerate(dataset):
            if series.name in run.held_out:
                for kind, counts in count(run.loop.state, series, position).items():
                    totals[series.folder, kind][seed] += counts

    recalls = [f"Recall, events under {LONG} points", "Recall, longer events"]
    protocol.print_header(["Folder", "Point F1", "Whole windows", "By variable", *recalls])
    for folder in sorted({folder for folder, _ in totals}):
        f1 = [[c.f1 for c in totals[folder, kind]] for kind in ("points", "windows", "variables")]
        pooled = [sum(totals[folder, kind], Counts()) for kind in ("short", "long")]
        recall = [f"{c.recall:.3f}" if c.hits + c.misses else "none" for c in pooled]
        protocol.print_row([folder or ".", *map(protocol.mean_and_worst, f1), *recall])


if __name__ == "__main__":
    main()
