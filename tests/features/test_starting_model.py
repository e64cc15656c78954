"""The weights file against the code that feeds it, and the network against a slow version."""

import numpy as np
import pytest

from ssal_core.features.candidates import network
from ssal_core.features.candidates.season import PEERS, nearest_peers
from training.fingerprint import fingerprint

STALE = "The weights were fitted on other inputs. Fit them again: python -m training.starting_model"


@pytest.mark.parametrize(("part", "tolerance"), [("input", 0.01), ("trait", 0.05)])
def test_the_weights_were_fitted_on_what_the_code_computes(part, tolerance):
    now, saved = fingerprint(), network.weights()
    assert now[f"{part}_names"].tolist() == saved[f"{part}_names"].tolist(), STALE
    sizes = now[f"{part}_sizes"], saved[f"{part}_sizes"]
    np.testing.assert_allclose(*sizes, rtol=tolerance, atol=tolerance / 10, err_msg=STALE)


def slow_layer(name, signal):
    matrix, bias = network.weights()[name], network.weights()[f"{name}_bias"]
    taps = matrix.reshape(-1, signal.shape[1], matrix.shape[1])
    result = np.tile(bias, (len(signal), 1))
    for row in range(len(signal)):
        for source, tap in enumerate(taps, row - len(taps) // 2):
            if 0 <= source < len(signal):
                result[row] += signal[source] @ tap
    return result


def slow_level(level, signal):
    def active(name, signal):
        return slow_layer(name, signal).clip(0)

    def highest_and_mean(groups):
        return np.array([[*rows.max(axis=0), *rows.mean(axis=0)] for rows in groups])

    signal = active(f"enter{level}", signal)
    signal = signal + active(f"down{level}", signal)
    if level == network.LEVELS - 1:
        reach = network.CONTEXT // 2
        around = [signal[max(row - reach, 0) : row + reach + 1] for row in range(len(signal))]
        return signal + active("context", np.hstack([signal, highest_and_mean(around)]))
    groups = np.split(signal, len(signal) // network.SHRINK)
    coarser = slow_layer(f"lift{level}", slow_level(level + 1, highest_and_mean(groups)))
    signal = signal + coarser[np.arange(len(signal)) // network.SHRINK]
    return signal + active(f"up{level}", signal)


@pytest.mark.parametrize("readings", [9, 700, 4400])
def test_the_network_agrees_with_one_that_goes_row_by_row(readings):
    names = network.weights()["input_names"]
    inputs = np.random.default_rng(readings).normal(size=(len(names), readings)).astype(np.float32)
    padded = np.pad(inputs.T, [(0, -readings % network.CELL), (0, 0)])
    expected = slow_layer("score", slow_layer("mix", slow_level(0, padded)).clip(0))[:readings, 0]
    np.testing.assert_allclose(network.score_readings(inputs), expected, atol=2e-3)


@pytest.mark.parametrize("seed", range(5))
def test_a_cycles_peers_are_other_cycles_of_its_kind_and_next_to_it(seed):
    kinds = np.random.default_rng(seed).permutation([0] * 12 + [1] * 7 + [2] * 3)
    for cycle, peers in enumerate(nearest_peers(kinds).T):
        same = np.flatnonzero(kinds == kinds[cycle])
        together = same[(same >= min(*peers, cycle)) & (same <= max(*peers, cycle))]
        assert set(peers) == set(together) - {cycle}
        assert len(set(peers)) == min(PEERS, len(same) - 1)
