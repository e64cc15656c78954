"""Building blocks that the generators share."""

import numpy as np

START = np.datetime64("2025-03-03T00:00", "us")  # a Monday


def wander(rng: np.random.Generator, points: int, memory: int) -> np.ndarray:
    """Smooth noise with a spread of about 1, which forgets over `memory` points."""
    kernel = np.hanning(2 * memory + 3)
    noise = rng.normal(size=points + len(kernel) - 1)
    return np.convolve(noise, kernel / np.linalg.norm(kernel), mode="valid")


def spaced(rng: np.random.Generator, points: int, count: int, room: int) -> np.ndarray:
    """`count` places in random order, each with `room` points to itself and clear of the ends."""
    slots = rng.choice(np.arange(1, points // (2 * room) - 1), size=count, replace=False)
    return slots * 2 * room + rng.integers(room, size=count)
