"""Quick feature selection against plain MLXtend, each on one core, on the pool of 162."""

import argparse
import time
from pathlib import Path

import numpy as np
from joblib import parallel_config
from mlxtend.feature_selection import SequentialFeatureSelector

from ssal_core.data.read import read_data
from ssal_core.features.extract import build_pool
from ssal_core.features.pool.names import CLASSIC
from ssal_core.features.selection import cross_validate, select_features
from ssal_core.features.selection.scoring import shuffled_folds
from ssal_core.features.selection.search import LEAST_GAIN
from ssal_core.features.spec import FeatureSpec
from ssal_core.learning.classifiers import forest
from ssal_core.learning.expert import true_windows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="use every Nth series only")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    dataset = read_data(args.data).series[:: args.every]
    pool = build_pool([s.values for s in dataset], FeatureSpec(feature_set="pool", trim=True))
    labels, groups = true_windows(dataset, pool.windows).astype(int), pool.windows.series
    estimator = forest(args.seed)
    eleven = pool.features[:, [pool.names.index(name) for name in CLASSIC]]
    print(f"{len(dataset)} series, {len(labels)} windows")
    print("The classic eleven:", cross_validate(eleven, labels, groups, estimator, args.seed))

    began = time.process_time()
    quick = select_features(pool.features, pool.names, labels, groups, estimator, seed=args.seed)
    quick_time, size = time.process_time() - began, len(quick.chosen)
    print(f"Quick: {size} features, F1 {quick.steps[size - 1].f1:.4f}, CPU {quick_time:.0f} s")

    # Plain MLXtend is given the uncorrelated features for nothing, stops by the same rule, and
    # computes no score by series.
    kept = pool.features[:, ~np.isin(pool.names, quick.dropped)]
    plain = SequentialFeatureSelector(
        estimator,
        (1, min(15, kept.shape[1])),
        scoring="f1",
        cv=shuffled_folds(labels, args.seed),
        tol=LEAST_GAIN,
    )
    began = time.process_time()
    f1 = [subset["avg_score"] for subset in plain.fit(kept, labels).subsets_.values()]
    plain_time = time.process_time() - began
    size = len(f1) - int(len(f1) > 1 and f1[-1] - f1[-2] < LEAST_GAIN)
    print(
        f"Plain: {size} of {kept.shape[1]} features, F1 {f1[size - 1]:.4f}, CPU {plain_time:.0f} s"
    )
    print(f"Quick is {plain_time / quick_time:.1f} times as fast.")


if __name__ == "__main__":
    with parallel_config(backend="sequential"):
        main()
