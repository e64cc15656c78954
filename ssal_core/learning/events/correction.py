"""Correct the prior near the examples, with a Gaussian process at its posterior mode.

See Rasmussen and Williams, Gaussian Processes for Machine Learning (2006): section 3.4 for the
Laplace approximation, and 8.3.1 for the subset of regressors. One example moves the log-odds by a
bounded amount, and less the further away, so that no answer can spoil the rest.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.special import expit

from ssal_core.learning.events.examples import Examples
from ssal_core.learning.events.profiles import Profiles
from ssal_core.learning.events.tuning import Tuning
from ssal_core.learning.ridge import ridge_logistic, ridge_step

MOST_ANCHORS = 128
MOST_EXAMPLES = 2000
UNSURPRISING = 0.004  # weight times error: such an example is not worth an anchor
JITTER = 0.05  # keeps anchors that are all but the same apart
DAMPING = (0.15, 0.05, 0.02, 0.005, 0)
FITS = (0.03, 1.1)  # the lowest and the highest


def thinned(examples: Examples, prior: np.ndarray) -> Examples:
    """The most surprising first. Beyond those, a sample stands for the rest."""
    order = np.argsort(-_surprise(examples, prior), kind="stable")
    stride, whole = len(order) // MOST_EXAMPLES + 1, MOST_EXAMPLES // 2
    kept = examples[np.r_[order[:whole], order[whole::stride]]]
    times = np.where(np.arange(len(kept.ids)) < whole, np.float32(1), np.float32(stride))
    return replace(kept, weight=times * kept.weight, match_weight=times * kept.match_weight)


def count_anchors(examples: Examples, prior: np.ndarray) -> int:
    """How many of the first `thinned` examples the corrections centre on."""
    return int((_surprise(examples[:MOST_ANCHORS], prior) > UNSURPRISING).sum())


def _surprise(examples: Examples, prior: np.ndarray) -> np.ndarray:
    return examples.weight * np.abs(examples.anomalous - expit(prior[examples.ids]))


def fit_pulls(profiles: Profiles, examples: Examples, covariances: np.ndarray) -> np.ndarray:
    """Anchors × 2: on the log-odds, and on the fit. `covariances` is anchors × examples."""
    anchors = len(covariances)
    if anchors == 0:
        return np.zeros((0, 2), np.float32)
    # In the basis that the Cholesky factor gives, the process is a ridge regression.
    identity = np.eye(anchors)
    factor = cholesky(covariances[:, :anchors] + JITTER * identity)
    whiten = solve_triangular(factor, identity).astype(np.float32)
    basis, prior = covariances.T @ whiten, profiles.prior[examples.ids]
    odds = ridge_logistic(basis, prior, examples.anomalous, examples.weight, DAMPING)
    matched = np.flatnonzero(examples.match_weight)
    weight, error = examples.match_weight[matched], examples.match - profiles.fit[examples.ids]
    fit = ridge_step(basis[matched], weight, basis[matched].T @ (weight * error[matched]))
    return (whiten @ np.column_stack([odds, fit])).astype(np.float32)


def corrected(
    profiles: Profiles, pulls: np.ndarray, covariances: Iterable[np.ndarray], tuning: Tuning
) -> tuple[np.ndarray, np.ndarray]:
    """Each candidate's log-odds and fit, given each anchor's covariance with them."""
    shift, fit = np.zeros_like(profiles.prior), profiles.fit.copy()
    for (on_odds, on_fit), row in zip(pulls, covariances, strict=True):
        shift += on_odds * row
        fit += on_fit * row
    # Questions are on doubtful cases, so early answers are mostly "normal". Their faint echoes
    # would add up, and clear likely incidents that resemble none of them.
    shift[(profiles.prior > 0) & (shift < 0) & (shift > -tuning.faint_lesson)] = 0
    return profiles.prior + shift, fit.clip(*FITS)
