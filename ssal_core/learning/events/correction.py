"""Correct the prior near the examples, with a Gaussian process at its posterior mode.

See Rasmussen and Williams, Gaussian Processes for Machine Learning (2006): section 3.4 for the
Laplace approximation, and 8.3.1 for the subset of regressors. One example moves the log-odds by a
bounded amount, and less the further away, so that no answer can spoil the rest.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.special import expit

from ssal_core.learning.events.examples import Examples
from ssal_core.learning.events.profiles import Profiles
from ssal_core.learning.ridge import ridge_logistic, ridge_step
from ssal_core.parallel import on_one_core

MOST_ANCHORS = 128
MOST_ROWS = 3000
DAMPING = (0.15, 0.05, 0.01, 0)
FIT_WEIGHT = 0.25  # the same kernels serve the fit, which varies far less than log-odds do


@dataclass(frozen=True, eq=False)
class Correction:
    anchors: np.ndarray  # the examples that corrections centre on
    pulls: np.ndarray  # anchors × 2: on the log-odds, and on the fit


@on_one_core
def fit_correction(
    profiles: Profiles, examples: Examples, column: Callable[[int], np.ndarray]
) -> Correction:
    """`column` gives a candidate's covariance with all the others."""
    surprise = examples.weight * np.abs(examples.anomalous - expit(profiles.prior[examples.ids]))
    order = np.argsort(-surprise, kind="stable")
    anchors = np.unique(examples.ids[order[:MOST_ANCHORS]][surprise[order[:MOST_ANCHORS]] > 0.004])
    if len(anchors) == 0:
        return Correction(anchors, np.zeros((0, 2), np.float32))
    # Beyond the most surprising, a sample of the examples stands for the rest.
    stride = len(order) // MOST_ROWS + 1
    rows = np.r_[order[: MOST_ROWS // 2], order[MOST_ROWS // 2 :: stride]]
    times = np.where(np.arange(len(rows)) < MOST_ROWS // 2, 1, stride)
    ids = examples.ids[rows]

    wanted = np.r_[anchors, ids]
    own, others = np.split(
        np.array([column(a).take(wanted) for a in anchors.tolist()]), [len(anchors)], 1
    )
    # In the basis that the Cholesky factor gives, the process is a ridge regression.
    identity = np.eye(len(anchors))
    whiten = solve_triangular(cholesky(own + 0.05 * identity), identity).astype(np.float32)
    basis = others.T @ whiten
    weight = (times * examples.weight[rows]).astype(np.float32)
    odds = ridge_logistic(basis, profiles.prior[ids], examples.anomalous[rows], weight, DAMPING)
    matched = np.flatnonzero(examples.match_weight[rows])
    weight = FIT_WEIGHT * (times * examples.match_weight[rows])[matched]
    error = (examples.match[rows] - profiles.fit[ids])[matched]
    fit = ridge_step(basis[matched], weight, basis[matched].T @ (weight * error))
    return Correction(anchors, (whiten @ np.column_stack([odds, fit])).astype(np.float32))
