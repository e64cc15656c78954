"""An exact neighbour index that stays fast beyond a dozen features, where a k-d tree does not.

The targets are split into cells around centres, and matrix products compare a query with only
those cells that could hold something nearer than the best found so far.
"""

import numpy as np

PAIRS = 1 << 16  # distances held at a time, few enough to stay in the processor's cache


def search(queries: np.ndarray, targets: np.ndarray, itself: np.ndarray) -> np.ndarray:
    """Each query's nearest target, or -1. `itself` names the target that a query is, or is -1."""
    middle = np.median(targets[:: len(targets) // 100 + 1], axis=0)  # small numbers round less
    queries, targets = _as_queries(queries - middle), targets - middle
    centres = _centres(targets)
    cell_of = _closest(_as_queries(targets), _as_targets(centres))[0]
    home, to_home = _closest(queries, _as_targets(centres))
    lengths = np.einsum("ij,ij->i", queries[:, :-1], queries[:, :-1])
    cells = [np.flatnonzero(cell_of == cell) for cell in range(len(centres))]
    found, best = np.full(len(queries), -1), np.full(len(queries), np.inf)

    def visit(members: np.ndarray, asking: np.ndarray, banned: np.ndarray | None = None) -> None:
        if len(members) and len(asking):
            where, distance = _closest(queries[asking], _as_targets(targets[members]), banned)
            better = distance < best[asking]
            found[asking[better]], best[asking[better]] = members[where[better]], distance[better]

    home[itself >= 0] = cell_of[itself[itself >= 0]]  # even if rounding broke a tie differently
    for cell, members in enumerate(cells):
        asking = np.flatnonzero(home == cell)
        visit(
            members, asking, np.where(itself[asking] < 0, -1, members.searchsorted(itself[asking]))
        )
    for cell, centre in enumerate(_as_targets(centres).T):
        # The cell lies beyond the plane halfway between its centre and the query's own.
        apart = 4 * ((centres - centres[cell]) ** 2).sum(axis=1)
        apart[cell] = np.nan  # which fails the test below: home has been visited
        within_reach = (queries @ centre - to_home) ** 2 <= apart[home] * (best + lengths)
        visit(cells[cell], np.flatnonzero(within_reach))
    return found


def _centres(targets: np.ndarray) -> np.ndarray:
    """A few rounds of k-means on a sample. Poor centres would cost time, never exactness."""
    count = int(len(targets) ** 0.5 / 2) + 1
    sample = np.random.default_rng(0).permutation(targets)[: 30 * count]
    centres = sample[:count]
    for _ in range(4):
        cell = _closest(_as_queries(sample), _as_targets(centres))[0]
        centres = np.array([sample[cell == each].mean(axis=0) for each in np.unique(cell)])
    return np.unique(centres, axis=0)


def _as_queries(points: np.ndarray) -> np.ndarray:
    """Times `_as_targets`, this gives squared distances less the query's own squared length."""
    return np.column_stack([points, np.ones(len(points))])


def _as_targets(points: np.ndarray) -> np.ndarray:
    return np.vstack([-2 * points.T, np.einsum("ij,ij->i", points, points)])


def _closest(
    queries: np.ndarray, targets: np.ndarray, banned: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """By brute force. `banned` holds, for each query, a target that it may not take, or -1."""
    where, least = np.empty(len(queries), int), np.empty(len(queries))
    step = max(PAIRS // targets.shape[1], 1)
    for first in range(0, len(queries), step):
        block = slice(first, first + step)
        distances = queries[block] @ targets
        if banned is not None:
            rows = np.flatnonzero(banned[block] >= 0)
            distances[rows, banned[block][rows]] = np.inf
        where[block] = distances.argmin(axis=1)
        least[block] = distances[np.arange(len(distances)), where[block]]
    return where, least
