"""Quick mode's shortlist: which feature tells apart the rows that the chosen ones cannot?"""

from functools import cached_property

import numpy as np
lazy from sklearn.ensemble import ExtraTreesRegressor

EDGES_A_CLASS = 6
PARTITIONS = 10
ROWS_A_LEAF = 30
PRIOR_ROWS = 5  # a cell of few rows is trusted little
THIN_FROM = 10_000  # rows; with fewer, fitting on all is quick enough
RISKY = 0.04  # the share of anomalies around a row from which it always trains
EASY_KEPT = 0.2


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

    def rank(self, leaves: np.ndarray, candidates: list[int]) -> list[int]:
        """The candidates, most promising first.

        One is promising if, within a leaf, a row's label follows the other rows in the same bin.
        """
        errors = self._labels - self._rates(leaves)
        unexplained = np.sum(errors, axis=0)

        def promise(candidate: int) -> float:
            predicted = np.zeros(len(unexplained))
            for leaf, error in zip(leaves, errors, strict=True):
                cell = leaf * (2 * EDGES_A_CLASS + 1) + self._bins[candidate]
                others = np.bincount(cell)[cell] - 1
                predicted += (np.bincount(cell, error)[cell] - error) / (others + PRIOR_ROWS)
            return unexplained @ predicted / (np.linalg.norm(predicted) or 1)

        return sorted(candidates, key=promise, reverse=True)

    def worth_fitting(self, leaves: np.ndarray) -> np.ndarray:
        """Which rows to train on: all but most of the normal ones that nothing would mistake."""
        if len(self._labels) < THIN_FROM:
            return np.ones(len(self._labels), bool)
        return self._always_fitted | (np.quantile(self._rates(leaves), 0.25, axis=0) > RISKY)

    @cached_property
    def _always_fitted(self) -> np.ndarray:
        """Anomalies, rows that resemble them in any column, and a sample of the rest."""
        by_all = self._rates(self.leaves(list(range(self._features.shape[1])))).mean(axis=0)
        sample = np.random.default_rng(self._seed).random(len(by_all)) < EASY_KEPT
        return (self._labels == 1) | (by_all > RISKY) | sample

    def _rates(self, leaves: np.ndarray) -> np.ndarray:
        """For each partition and row, the share of anomalies in the row's leaf."""
        return np.array([np.bincount(f, self._labels)[f] / np.bincount(f)[f] for f in leaves])

    def leaves(self, chosen: list[int]) -> np.ndarray:
        """Partitions × rows: random trees gather rows that look alike in the chosen columns."""
        if not chosen:
            return np.zeros((1, len(self._labels)), int)
        known = self._features[:, sorted(chosen)]
        trees = ExtraTreesRegressor(
            PARTITIONS, min_samples_leaf=ROWS_A_LEAF, random_state=self._seed
        )
        return np.ascontiguousarray(trees.fit(known, self._labels).apply(known).T)
