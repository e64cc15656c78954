"""Each window's nearest candidate in feature space, without a matrix of all distances."""

import numpy as np

from ssal_core.learning.strategies.cells import search


def nearest_other(features: np.ndarray, windows: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """For each window, the position in `candidates` of its nearest but itself, or -1 if none.

    Of candidates with identical features, the first counts.
    """
    rows = np.ascontiguousarray(features[np.concatenate([candidates, windows])] + 0.0)  # no -0.0
    as_bytes = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, first, kind = np.unique(as_bytes, return_index=True, return_inverse=True)
    own_kind, kind = kind[: len(candidates)], kind[len(candidates) :]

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
        found = search(rows[first[asking]].astype(float), rows[targets].astype(float), itself)
        nearest[nearest < 0] = np.where(found < 0, -1, targets[found])[back]
    return nearest
