"""Quick mode's shortlist: which feature tells apart the rows that the chosen ones cannot?"""

import numpy as np

EDGES_A_CLASS = 6
PARTITIONS = 10
ROWS_A_LEAF = 30
PRIOR_ROWS = 5  # a cell of few rows is trusted little


class Screen:
    """Ranks all candidates for less than one cross-validation of one of them would cost."""

    def __init__(self, features: np.ndarray, labels: np.ndarray, seed: int) -> None:
        self._features, self._labels, self._seed = features, labels, seed
        # Each class gives half of the edges, or the rare anomalies would share one bin.
        levels = np.linspace(0, 1, EDGES_A_CLASS + 2)[1:-1]
        edges = np.vstack([np.quantile(features[labels == c], levels, axis=0) for c in (0, 1)])
        self._bins = [
            np.unique(cuts).searchsorted(column).astype(np.int8)
            for cuts, column in zip(edges.T, features.T, strict=True)
        ]

    def rank(self, chosen: list[int], candidates: list[int]) -> list[int]:
        """The candidates, most promising first.

        Random trees on the chosen columns gather rows that look alike into leaves. A candidate is
        promising if, within a leaf, a row's label follows the other rows in the same bin.
        """
        leaves = self._leaves(chosen)
        errors = [
            self._labels - np.bincount(leaf, self._labels)[leaf] / np.bincount(leaf)[leaf]
            for leaf in leaves
        ]
        unexplained = np.sum(errors, axis=0)

        def promise(candidate: int) -> float:
            predicted = np.zeros(len(unexplained))
            for leaf, error in zip(leaves, errors, strict=True):
                cell = leaf * (2 * EDGES_A_CLASS + 1) + self._bins[candidate]
                others = np.bincount(cell)[cell] - 1
                predicted += (np.bincount(cell, error)[cell] - error) / (others + PRIOR_ROWS)
            return unexplained @ predicted / (np.linalg.norm(predicted) or 1)

        return sorted(candidates, key=promise, reverse=True)

    def _leaves(self, chosen: list[int]) -> np.ndarray:
        from sklearn.ensemble import ExtraTreesRegressor

        if not chosen:
            return np.zeros((1, len(self._labels)), int)
        known = self._features[:, sorted(chosen)]
        trees = ExtraTreesRegressor(
            PARTITIONS, min_samples_leaf=ROWS_A_LEAF, random_state=self._seed
        )
        return np.ascontiguousarray(trees.fit(known, self._labels).apply(known).T)
