"""Held-out window F1 of each strategy in each mode of self-training, as a Markdown table.

Everything else is the classic preset, with 30% of each folder's series held out.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import mean

from ssal_core.data.read import read_data
from ssal_core.evaluation.simulation import Simulation
from ssal_core.features.extract import FEATURE_SETS
from ssal_core.learning.settings import PRESETS
from ssal_core.learning.windows.learner import WindowLearner
from ssal_core.learning.windows.self_training import SELF_TRAINING
from ssal_core.learning.windows.strategies import STRATEGIES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--strategies", nargs="+", choices=STRATEGIES, default=list(STRATEGIES))
    parser.add_argument("--modes", nargs="+", choices=SELF_TRAINING, default=list(SELF_TRAINING))
    parser.add_argument("--seeds", type=int, default=10, help="how many, counting from 0")
    parser.add_argument("--answers", type=int, default=50)
    parser.add_argument("--features", choices=FEATURE_SETS, default="classic")
    parser.add_argument("--classifier", default="forest")
    args = parser.parse_args()
    dataset = read_data(args.data).series
    base = replace(
        PRESETS["classic"], feature_set=args.features, classifier=args.classifier, holdout=0.3
    )
    description = WindowLearner.describe(dataset, base)

    f1 = defaultdict(list)
    for seed, strategy, mode in product(range(args.seeds), args.strategies, args.modes):
        settings = replace(base, seed=seed, strategy=strategy, self_training=mode)
        *_, last = Simulation(dataset, settings, description=description).rounds(args.answers)
        f1[strategy, mode].append(last.f1)
        print(seed, strategy, mode, last.answers, f"{last.f1:.4f}", file=sys.stderr)

    print(f"Mean (worst) of {args.seeds} seeds, after {args.answers} answers:\n")
    print(f"| Strategy | {' | '.join(args.modes)} |")
    print("|---" * (len(args.modes) + 1) + "|")
    for strategy in args.strategies:
        cells = (f1[strategy, mode] for mode in args.modes)
        print(f"| `{strategy}` | {' | '.join(f'{mean(c):.3f} ({min(c):.3f})' for c in cells)} |")


if __name__ == "__main__":
    main()
