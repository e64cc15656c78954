"""Anomalies of ten kinds, laid over a background."""

import numpy as np
from numpy.random import Generator

from training.background import Background
from training.shapes import between, wander

# How common each kind is. A series draws its own mix, so most have only one or two kinds.
KINDS = {
    "spike": 5,
    "burst": 2,
    "shift": 2,
    "bump": 1,
    "step": 1,
    "noise": 1,
    "outage": 0.7,
    "dropout": 0.3,
    "stuck": 0.3,
    "pattern": 0.4,
}


def add_events(rng: Generator, normal: Background) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The values, which points are anomalous, and which are to read as switched off."""
    values = normal.signal + normal.noise
    points = len(values)
    labels, off = np.zeros(points, bool), np.zeros(points, bool)
    if rng.random() < 0.15:
        return values, labels, off
    mix, count = rng.dirichlet(0.3 * np.array([*KINDS.values()])), between(rng, 1, 9)
    if normal.tidy and rng.random() < 0.7:
        mix, count = np.eye(len(KINDS))[0], 2 * count
    extreme = np.quantile(np.abs(normal.noise / normal.gain), 0.998)
    least = extreme * (0.4 + between(rng, 1, 3.5))
    usual, variety = normal.spread * between(rng, 0.15, 3.5), rng.choice([1.4, 1.4, 3])
    loudness = between(rng, 1, 25) if not normal.tidy and rng.random() < 0.25 else 1
    upward = rng.choice([0.5, 0.8, 1])
    for kind in rng.choice([*KINDS], int(count * max(1, points / 4000) ** 0.5), p=mix):
        span = _place(rng, kind, points)
        length, gain = span.stop - span.start, normal.gain[span.start]
        shows = normal.spread > 3 and length >= max(20, normal.period / 4)
        if labels.mean() + length / points > 0.33 or (kind in ("stuck", "pattern") and not shows):
            continue
        size = least * between(rng, 0.8, 1.5)
        size = max(size, usual * between(rng, 1 / variety, variety))
        if kind != "step":
            size *= loudness
        size *= gain * (1 if rng.random() < upward else -1)
        labels[span] = True
        if kind == "step":  # the new level stays, and only its onset is anomalous
            values[span.start :] += size
        elif kind == "stuck":
            values[span] = values[span.start] + rng.integers(2) * normal.noise[span]
        elif kind == "pattern":
            wave = gain * normal.spread * np.sin(np.arange(length) * between(rng, 0.1, 2))
            values[span] = normal.signal[span].mean() + normal.noise[span] + wave
        elif kind == "dropout" or (kind == "outage" and rng.random() < 0.6):
            off[span] = True
        else:
            values[span] += size * _profile(rng, kind, length)
            if kind == "outage":  # on and off by turns
                off[span] = wander(rng, length, between(rng, 2, 30)) < rng.uniform(0, 1.5)
    if loudness > 4 and labels.any():  # beside loud events, nobody labels the small blips
        for start in rng.integers(0, points, int(between(rng, 1, 20))):
            blip = extreme * between(rng, 0.5, 0.2 * loudness)
            values[start : start + int(between(rng, 1, 12))] += blip
    return values, labels, off


def _place(rng: Generator, kind: str, points: int) -> slice:
    short: dict[str, float] = {
        "spike": int(rng.choice([1, 1, 1, 1, 2, 3])),
        "dropout": between(rng, 1, 5),
        "burst": between(rng, 3, 40),
        "step": between(rng, 2, 30),
    }
    length = short.get(kind, between(rng, 6, max(points / 20, 7)))
    if rng.random() < {"outage": 0.3, "shift": 0.06, "noise": 0.06}.get(kind, 0):
        length = points * rng.uniform(0.04, 0.22)
    length = int(min(length, points // 3))
    start = int(rng.integers(1, points - length + 1))
    if rng.random() < 0.04:  # a recording often ends, or begins, because of the event
        start = 0 if length > 30 and rng.random() < 0.3 else points - length
    return slice(start, start + length)


def _profile(rng: Generator, kind: str, length: int) -> np.ndarray:
    """An event's course, about 1 high."""
    arch = np.hanning(length + 2)[1:-1]
    if kind == "spike":
        return rng.uniform(0.8, 1.2, length)
    if kind == "burst":
        course = rng.choice(
            [rng.random(length) ** 2, np.exp(-3 * np.arange(length) / length), arch]
        )
        return 1.4 * course / course.max()
    if kind == "shift":
        return rng.uniform(0.5, 1) * (1 + rng.choice([0, 0.1, 0.3]) * wander(rng, length, 3))
    if kind == "bump":
        return arch**0.4
    jitter = rng.normal(size=length) if rng.random() < 0.6 else 1.5 * rng.random(length) ** 3
    return rng.uniform(0.3, 0.8) * jitter
