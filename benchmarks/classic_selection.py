"""Quick feature selection against scikit-learn's, each on one core, on the pool of 162."""

import argparse
import time
from pathlib import Path

from joblib import parallel_config
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import cross_val_score

from ssal_core.data.read import read_data
from ssal_core.features.classic.names import CLASSIC
from ssal_core.features.extract import build_pool
from ssal_core.features.selection import cross_validate, select_features
from ssal_core.features.selection.correlation import uncorrelated
from ssal_core.features.selection.scoring import shuffled_folds
from ssal_core.features.selection.search import LEAST_GAIN
from ssal_core.features.spec import FeatureSpec
from ssal_core.learning.expert import true_windows
from ssal_core.learning.windows.classifiers import forest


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

    def report(name: str, columns: list[int], f1: float, began: float) -> float:
        seconds = time.process_time() - began
        # The best of many noisy scores is partly luck, which another shuffle and forest take away.
        other = args.seed + 1
        again = cross_validate(
            pool.features[:, sorted(columns)], labels, groups, forest(other), other
        )
        print(
            f"{name}: {len(columns)} features, F1 {f1:.4f}, CPU {seconds:.0f} s; "
            f"under another seed {again.f1:.4f}, and by series {again.f1_by_series:.4f}",
            flush=True,
        )
        return seconds

    began = time.process_time()
    quick = select_features(pool.features, pool.names, labels, groups, estimator, seed=args.seed)
    columns = [pool.names.index(name) for name in quick.chosen]
    quick_time = report("Quick", columns, quick.steps[len(columns) - 1].f1, began)
    on_all = cross_validate(pool.features[:, sorted(columns)], labels, groups, estimator, args.seed)
    print(f"Quick's choice, fitted on all rows as plain's is: F1 {on_all.f1:.4f}", flush=True)

    # The plain search drops and stops by the same rules, but is spared the scores by series.
    began = time.process_time()
    kept = uncorrelated(pool.features, labels, estimator, False, args.seed, lambda share: None)
    folds = shuffled_folds(labels, args.seed)
    plain = SequentialFeatureSelector(estimator, tol=LEAST_GAIN, scoring="f1", cv=folds)
    chosen = [kept[i] for i in plain.fit(pool.features[:, kept], labels).get_support(indices=True)]
    f1 = cross_val_score(estimator, pool.features[:, chosen], labels, scoring="f1", cv=folds).mean()
    plain_time = report("Plain", chosen, f1, began)
    print(f"Of {len(kept)} candidates, quick is {plain_time / quick_time:.1f} times as fast.")


if __name__ == "__main__":
    with parallel_config(backend="sequential"):
        main()
