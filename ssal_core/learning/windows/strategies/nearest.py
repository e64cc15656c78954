"""Each window's nearest candidate in feature space, without a matrix of all distances."""

import numpy as np
lazy from scipy.spatial import KDTree


def nearest_other(features: np.ndarray, windows: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """For each window, the position in `candidates` of its nearest but itself, or -1 if none.

    Of candidates with identical features, the first counts.
    """
    ids = np.concatenate([candidates, np.setdiff1d(windows, candidates, assume_unique=True)])
    rows = np.ascontiguousarray(features[ids])
    rows += 0.0  # turns -0.0 into 0.0, so that equal rows have equal bytes
    as_bytes = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    kind_of = np.empty(len(features), int)
    _, first, kind_of[ids] = np.unique(as_bytes, return_index=True, return_inverse=True)
    own_kind, kind = kind_of[candidates], kind_of[windows]

    # A candidate with the same features is at distance 0: the first, or for that one the second.
    leads = first < len(candidates)
    second = np.full(len(first), -1)
    later = np.flatnonzero(first[own_kind] != np.arange(len(candidates)))
    kinds, earliest = np.unique(own_kind[later], return_index=True)
    second[kinds] = later[earliest]
    nearest = np.where(leads, first, -1)[kind]
    nearest = np.where(leads[kind] & (candidates[nearest] == windows), second[kind], nearest)

    asking, back = np.unique(kind[nearest < 0], return_inverse=True)
    if len(asking):
        targets = first[leads]
        itself = np.where(leads, leads.cumsum() - 1, -1)[asking]
        found = _search(rows[first[asking]], rows[targets], itself)
        nearest[nearest < 0] = np.where(found < 0, -1, targets[found])[back]
    return nearest


def _search(queries: np.ndarray, targets: np.ndarray, itself: np.ndarray) -> np.ndarray:
    """Each query's nearest target, or -1. `itself` names the target that a query is, or is -1."""
    # Turned to their principal axes, the distances are the same, and a tree prunes far better.
    middle = targets.mean(axis=0, dtype=float)
    queries, targets = queries - middle, targets - middle
    axes = np.linalg.eigh(targets.T @ targets)[1][:, ::-1]
    tree = KDTree(targets @ axes, leafsize=64, balanced_tree=False)
    first, second = tree.query(queries @ axes, 2, workers=-1)[1].T
    found = np.where(first == itself, second, first)
    return np.where(found < len(targets), found, -1)
