"""One labelled series for each seed: a background, events, and the way it was recorded."""

import numpy as np
from numpy.random import Generator

from training.background import Background, draw_background
from training.events import add_events
from training.shapes import between


def generate(rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """The values, and whether each is anomalous."""
    normal = draw_background(rng)
    values, labels, off = add_events(rng, normal)
    form = 1.0 if normal.tidy else rng.random()
    if form < 0.35:
        values = _multiplicative(rng, values, normal)
    elif form < 0.42 and not off.any():  # mostly zero, as error counts are
        idle = np.quantile(normal.signal + normal.noise, rng.choice([0.3, 0.7, 0.95, 1]))
        values = np.maximum(values - idle, 0)
        labels &= np.convolve(labels & (values > 0), np.ones(9), "same") > 0
    elif off.any() or rng.random() < (0.3 if normal.tidy else 0.85):
        margin = (normal.signal.std() + 1) * between(rng, 0.3, 10)
        values = np.maximum(values - (normal.signal + normal.noise).min() + margin, 0)
    values[off] = 0
    if not normal.tidy and rng.random() < 0.15:  # whole numbers
        unit = np.median(np.abs(np.diff(values))) * rng.uniform(0.3, 2)
        values = np.round(values / unit) if unit else values
    if not normal.tidy and rng.random() < 0.15:
        _bridge_gaps(rng, values, labels)
    return values, labels


def _multiplicative(rng: Generator, values: np.ndarray, normal: Background) -> np.ndarray:
    spread = normal.signal.std() + 1
    power = (values - np.median(normal.signal)) / spread
    power *= between(rng, 0.1, 1.3 if spread > 4 else 0.7)
    return np.exp(power.clip(-8, 3)) * (1 + np.maximum(power - 3, 0))


def _bridge_gaps(rng: Generator, values: np.ndarray, labels: np.ndarray) -> None:
    """Missing stretches reach the features as straight lines, and are not anomalous."""
    for _ in range(rng.integers(1, 4)):
        length = int(between(rng, 5, max(len(values) / 60, 6)))
        start = rng.integers(0, len(values) - length - 1)
        if not labels[start : start + length + 1].any():
            first, last = values[start], values[start + length]
            values[start : start + length] = np.linspace(first, last, length)
