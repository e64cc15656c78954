"""Random curves from which series are put together."""

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter


def between(rng: Generator, low: float, high: float) -> float:
    """A number whose logarithm is uniform, so that every order of magnitude gets its turn."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-12)


def remember(noise: np.ndarray, kept: float) -> np.ndarray:
    """Let each point keep a share of the one before, at the same variance."""
    return lfilter([np.sqrt(1 - kept**2)], [1, -kept], noise)


def wander(rng: Generator, length: int, memory: float) -> np.ndarray:
    return remember(rng.normal(size=length), np.exp(-1 / memory))


def swell(rng: Generator, length: int, span: float) -> np.ndarray:
    """Straight lines between random heights, `span` points apart."""
    heights = rng.normal(size=int(length / span) + 2)
    return np.interp(np.arange(length) / span, np.arange(len(heights)), heights)


def cycle(rng: Generator, length: int, period: float) -> np.ndarray:
    """A repeating shape: a few harmonics, at times squared off or idle for half the period."""
    angle, decay = 2 * np.pi * np.arange(length) / period, rng.uniform(0.3, 2.5)
    orders = np.arange(1, rng.choice([2, 3, 4, 8]))[:, None]
    waves = np.sin(orders * angle + rng.uniform(0, 2 * np.pi, orders.shape))
    shape = standard((rng.rayleigh(size=orders.shape) / orders**decay * waves).sum(axis=0))
    forms = [shape, np.tanh(2 * shape), np.maximum(shape, 0)]
    return standard(forms[rng.choice(3, p=[0.8, 0.12, 0.08])])
