"""Has this shape been seen elsewhere? The distance from each stretch to the most similar others.

The series is cut into blocks, and a stretch is matched with the best of each block that it does
not reach into. So a fault that repeats itself for a while still has no match far away.
"""

import numpy as np

from ssal_core.features.residual.robust import quantile

WIDTHS = (16, 64, 256)  # readings
# To the nearest match, to that of the median block, and to the nearest early in the series.
MATCHES = ("nearest", "usual", "early")
CELLS = 16  # a stretch is compared by the means of this many parts
ROUGH_CELLS = 4  # and by the roughness of this many, which means would hide
LEVEL_KEPT = 0.3  # the share of its own level that stays in a stretch's shape
BLOCKS, EARLY_BLOCKS = 16, 5
MOST_IN_A_BLOCK = 128  # stretches to match with
MOST_ASKED = 2000  # stretches to find matches for
CACHED = 100_000  # distances, about as many as stay in the processor's cache


def novelty(values: np.ndarray) -> np.ndarray:
    """WIDTHS × MATCHES × readings: logarithms of distances, against the upper quartile."""
    steps = np.abs(np.diff(values, prepend=values[0]))
    sums = np.zeros((2, len(values) + 1))
    np.cumsum([values, steps], axis=1, out=sums[:, 1:])
    found = np.zeros((len(WIDTHS), len(MATCHES), len(values)), np.float32)
    for row, width in zip(found, WIDTHS, strict=True):
        if len(values) >= 5 * width:
            row[:] = _at_width(sums, width)
    return found


def _at_width(sums: np.ndarray, width: int) -> np.ndarray:
    length = sums.shape[1] - 1
    last = length - width
    stride = max(width // 2, length // MOST_ASKED)
    asked = np.arange(0, length, stride) + (stride - width) // 2
    asked = np.minimum(np.maximum(asked, 0), last)
    in_a_block = min(MOST_IN_A_BLOCK, last * CELLS // width // BLOCKS)
    offered = np.arange(BLOCKS * in_a_block) * last // (BLOCKS * in_a_block - 1)

    shapes = _shapes(sums, np.concatenate([asked, offered]), width)
    squares = _nearest_in_blocks(shapes[:, : len(asked)], shapes[:, len(asked) :])

    firsts, lasts = offered[::in_a_block, None], offered[in_a_block - 1 :: in_a_block, None]
    squares[(firsts < asked + width) & (lasts + width > asked)] = np.inf
    ordered = np.sort(squares, axis=0)
    usual = ordered[np.isfinite(ordered).sum(axis=0) // 2, np.arange(len(asked))]
    early = np.where(asked < firsts[EARLY_BLOCKS], ordered[0], squares[:EARLY_BLOCKS].min(axis=0))
    distances = np.sqrt([ordered[0], usual, np.minimum(early, 4 * usual + ordered[0])])
    floor = 0.02 * distances[1].mean() + 1e-3 * distances[1].max() + 1e-6
    typical = np.array([quantile(distances[0], 0.75), quantile(distances[1], 0.5)])[[0, 1, 0]]
    return np.log((distances + floor) / (typical + floor)).repeat(stride, axis=1)[:, :length]


def _nearest_in_blocks(own: np.ndarray, others: np.ndarray) -> np.ndarray:
    """BLOCKS × own shapes: the least squared distance to the others in that block."""
    # With one more row, a single product gives the squared distance less the stretch's own square.
    weights = np.concatenate([-2 * others, np.square(others).sum(axis=0, keepdims=True)]).T
    extended = np.concatenate([own, np.ones_like(own[:1])])
    blocks = weights.reshape(BLOCKS, -1, len(extended))
    at_once = max(CACHED // (blocks.shape[1] * own.shape[1]), 1)
    nearest = [
        (blocks[at : at + at_once] @ extended).min(axis=1) for at in range(0, BLOCKS, at_once)
    ]
    return np.maximum(np.concatenate(nearest) + np.square(own).sum(axis=0), 0)


def _shapes(sums: np.ndarray, starts: np.ndarray, width: int) -> np.ndarray:
    """A column for each stretch."""

    def means(running: np.ndarray, cells: int) -> np.ndarray:
        size = width // cells
        moving = ((running[size:] - running[:-size]) / size).astype(np.float32)
        return moving.take(starts + np.arange(0, width, size)[:, None])

    outline = means(sums[0], CELLS)
    outline -= (1 - LEVEL_KEPT) * outline.mean(axis=0)
    return np.concatenate([outline, means(sums[1], ROUGH_CELLS) * (CELLS / ROUGH_CELLS) ** 0.5])
