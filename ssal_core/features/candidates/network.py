"""The starting model: a one-dimensional U-Net that scores every reading, and a judge of stretches.

`python -m training.starting_model` fits both and writes `weights.npz`.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

WEIGHTS = Path(__file__).with_name("weights.npz")
LEVELS = 5
SHRINK = 4  # from each level to the next
CELL = SHRINK ** (LEVELS - 1)  # the readings in one step of the coarsest level
CONTEXT = 31  # such steps, whose highest and mean values tell what goes on far away
LARGEST_TRAIT = 9

_loaded: dict[str, np.ndarray] = {}


def weights() -> dict[str, np.ndarray]:
    """A layer is (width × inputs) × outputs, and has a bias under its own name."""
    if not _loaded:
        use_weights(np.load(WEIGHTS))
    return _loaded


def use_weights(arrays: Mapping[str, np.ndarray]) -> None:
    """In place of those that ship, to fit or to measure others."""
    _loaded.update(
        {
            name: array.astype(np.float32) if array.dtype == np.float16 else array
            for name, array in arrays.items()
        }
    )


def score_readings(inputs: np.ndarray) -> np.ndarray:
    """Log-odds for each column of `inputs`."""
    count = inputs.shape[1]
    signal = np.zeros((-(-count // CELL) * CELL, len(inputs)), np.float32)
    signal[:count] = inputs.T
    skips = []
    for level in range(LEVELS):
        signal = _active(f"enter{level}", _pooled(signal) if level else signal)
        signal = signal + _active(f"down{level}", signal)
        skips.append(signal)
    highest = maximum_filter1d(signal, CONTEXT, axis=0, mode="constant")
    mean = uniform_filter1d(signal, CONTEXT, axis=0, mode="constant")
    mean /= uniform_filter1d(np.ones(len(signal), np.float32), CONTEXT, mode="constant")[:, None]
    signal = signal + _active("context", np.hstack([signal, highest, mean]))
    for level in reversed(range(LEVELS - 1)):
        signal = skips[level] + _layer(f"lift{level}", signal).repeat(SHRINK, axis=0)
        signal = signal + _active(f"up{level}", signal)
    return _layer("score", _active("mix", signal))[:count, 0]


def judge_stretches(traits: dict[str, np.ndarray]) -> np.ndarray:
    """For each, two log-odds: that it is anomalous, and its overlap with the whole incident."""
    return _layer("verdict", _active("weigh", _active("read", trait_table(traits))))


def trait_table(traits: dict[str, np.ndarray]) -> np.ndarray:
    """Stretches × traits."""
    return np.array(list(traits.values()), np.float32).T.clip(-LARGEST_TRAIT, LARGEST_TRAIT)


def _pooled(signal: np.ndarray) -> np.ndarray:
    parts = np.ascontiguousarray(signal.reshape(-1, SHRINK, signal.shape[1]).swapaxes(0, 1))
    return np.concatenate([parts.max(axis=0), parts.sum(axis=0) / SHRINK], axis=1)


def _layer(name: str, signal: np.ndarray) -> np.ndarray:
    """A convolution along the rows, as one matrix product."""
    matrix, (count, channels) = weights()[name], signal.shape
    if reach := len(matrix) // channels // 2:
        padded = np.zeros((count + 2 * reach, channels), np.float32)
        padded[reach:-reach] = signal
        # Rows that overlap in memory: each is one reading with its neighbours.
        signal = np.ndarray((count, len(matrix)), np.float32, padded, 0, padded.strides).copy()
    result = signal @ matrix
    result += weights()[f"{name}_bias"]
    return result


def _active(name: str, signal: np.ndarray) -> np.ndarray:
    result = _layer(name, signal)
    return np.maximum(result, 0, out=result)
