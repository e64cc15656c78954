"""Outdoor temperature and humidity. A series is normal or has anomalies of one type.

`_uv` types touch one variable and `_mv` types both. Clouds flatten the middle of a day.
"""

from collections.abc import Iterator

import numpy as np

from ssal_core.data.demos.shapes import START, spaced, wander
from ssal_core.data.series import UNTYPED, Labels, Series

POINTS = 2_880
DAY = 96
VARIABLES = ("temperature", "humidity")
SWING = np.array([5.0, -14.0])  # the air dries as it warms
NOISE = np.array([0.15, 0.5])
SHAPES = ("spike", "step", "noise", "pattern")
TYPES = (*(f"{shape}_{reach}" for shape in SHAPES for reach in ("uv", "mv")), "clouds")
MIX = (*TYPES * 3, "spike_uv", "step_uv", "clouds", *[""] * 10)


def generate(rng: np.random.Generator) -> Iterator[Series]:
    times = START + np.arange(POINTS) * np.timedelta64(15, "m")
    sun = -np.cos(2 * np.pi * (np.arange(POINTS) - 12) / DAY)  # warmest at 15:00
    for number, kind in enumerate(rng.permutation(MIX).tolist(), 1):
        cycle = np.outer(sun * (1 + 0.08 * wander(rng, POINTS, DAY)), SWING * rng.uniform(0.8, 1.1))
        weather = np.outer(0.2 * wander(rng, POINTS, 3 * DAY), SWING)
        values = rng.uniform([11, 52], [21, 60]) + cycle + weather
        values += NOISE * rng.normal(size=values.shape)
        touched = np.zeros(values.shape, dtype=bool)
        for start in spaced(rng, POINTS, int(rng.integers(2, 5)) if kind else 0, room=DAY):
            start = start // DAY * DAY + 44 if kind == "clouds" else start
            change = _change(rng, kind.partition("_")[0], cycle[start:])
            columns = [rng.integers(2)] if kind.endswith("_uv") else [0, 1]
            values[start : start + len(change), columns] += change[:, columns]
            touched[start : start + len(change), columns] = True
        values[:, 1] = values[:, 1].clip(0, 100)
        truth = Labels(np.asarray(touched.any(axis=1), np.int16), (kind or UNTYPED,), touched)
        yield Series(
            f"sensor_{number:02}", VARIABLES, values.round(2), times, truth, generated=True
        )


def _change(rng: np.random.Generator, shape: str, cycle: np.ndarray) -> np.ndarray:
    """What an anomaly adds to both variables, point by point. `cycle` starts where it does."""
    length = int(rng.integers(20, 48))
    size = SWING * rng.choice([-1, 1])
    if shape == "spike":
        return np.outer(rng.uniform(0.7, 1.3, rng.integers(1, 3)), size)
    if shape == "step":
        return np.outer(np.full(length, rng.uniform(0.6, 1)), size)
    if shape == "noise":
        return 8 * NOISE * rng.normal(size=(length, 2))
    if shape == "pattern":
        return np.outer(
            0.5 * np.sin(2 * np.pi * (np.arange(length) + 1) / rng.uniform(8, 14)), size
        )
    cover = np.hanning(34)[1:-1] ** 0.4 * (0.8 + 0.12 * wander(rng, 32, 2))
    return -cover[:, None] * cycle[:32]
