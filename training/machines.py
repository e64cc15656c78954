"""Signals that are no smooth curve with noise: switches, counters, slow sensors, short records."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from training.shapes import between, cycle, swell, wander

Recording = tuple[np.ndarray, np.ndarray]  # the values, and whether each is anomalous


def switch(rng: Generator) -> Recording:
    """A relay or a set point that holds each of a few levels for a while, and may stick."""
    length, dwell = int(between(rng, 400, 10_000)), between(rng, 1.5, 200)
    regularity, levels = rng.choice([1, 1, 3, 30, 1e6]), float(rng.choice([2, 2, 2, 3, 6]))
    stays = rng.gamma(regularity, dwell / regularity, length)
    stays[::2] *= between(rng, 0.05, 1)
    turn = np.searchsorted(np.maximum(stays.round(), 1).cumsum(), np.arange(length), "right")
    values = (rng.integers(1, int(levels), length + 1).cumsum() % levels)[turn].astype(float)
    if rng.random() < 0.3:  # a staircase, whose level wanders
        values = (rng.normal(rng.choice([0, 0, 0.5]), 1.5, length + 1).cumsum()[turn]).round(
            rng.choice([0, 0, 2])
        )
        levels = np.ptp(values) + 1
    labels = np.zeros(length, bool)
    span = _long_span(rng, length, 14 * dwell / min(regularity, 9) ** 0.6)
    if span and rng.random() < 0.5:
        stuck = rng.random() < 0.85 or levels > 6
        values[span] = values[span.start] if stuck else rng.integers(int(levels), size=_size(span))
        labels[span] = stuck or dwell > 10
    if rng.random() < 0.15:
        span = _short_span(rng, length)
        values[span], labels[span] = levels * between(rng, 2, 10), True
    noise = between(rng, 0.002, 0.06) if rng.random() < 0.4 else 0
    return values + noise * rng.normal(size=length), labels


def counter(rng: Generator) -> Recording:
    """A total that grows, perhaps in whole steps or with resets. It may stall or leap."""
    length = int(between(rng, 300, 8000))
    rate = rng.gamma(shape := between(rng, 1, 300), 1 / shape, length)
    if rng.random() < 0.5:
        rate *= np.exp(between(rng, 0.05, 0.6) * cycle(rng, length, int(rng.choice([24, 96, 288]))))
    unit, labels = between(rng, 0.01, length / 8), np.zeros(length, bool)
    if (span := _long_span(rng, length, 15 + 6 * unit)) and rng.random() < 0.5:
        rate[span], labels[span] = rng.choice([0, 0, 0, between(rng, 5, 20)]), True
    total = rate.cumsum()
    if rng.random() < 0.25:
        total %= total[-1] / between(rng, 1.2, 12)
    if rng.random() < 0.25:  # a gauge that wobbles between two steps
        total += unit * between(rng, 0.02, 0.5) * rng.normal(size=length)
    return np.floor(total / unit), labels


def sensor(rng: Generator) -> Recording:
    """A drifting and perhaps coarse reading, whose faults are long."""
    length = int(between(rng, 500, 9000))
    drift = wander(rng, length, between(rng, 3, length)) * between(rng, 0.1, 20)
    if rng.random() < 0.3:
        drift += cycle(rng, length, between(rng, 10, length)) * between(rng, 0.5, 20)
    if rng.random() < 0.3:
        drift += np.linspace(0, 1, length) ** between(rng, 0.5, 2) * between(rng, 2, 200)
    noise, labels = rng.normal(size=length), np.zeros(length, bool)
    values = drift + noise * (between(rng, 0.001, 1) if rng.random() < 0.15 else 1)
    unit = values.std() * between(rng, 0.1, 2) if rng.random() < 0.4 else 0
    if (span := _long_span(rng, length, 20)) and rng.random() < 0.55:
        kind, time = rng.random(), np.arange(_size(span))
        size = max(values.std(), unit / 2) * between(rng, 1.7, 15) * rng.choice([-1, 1])
        labels[span] = True
        if kind < 0.2 and unit < np.abs(np.diff(values)).mean():
            values[span] = values[span.start]
        elif kind < 0.35:
            values[span] += noise[span] * max(abs(size) / 2, 3)
        else:
            ramp = 1 + len(time) * rng.choice([0, 0, between(rng, 0.02, 0.4)])
            course = np.minimum(time + 1, (len(time) - time) * rng.choice([1, 1000])) / ramp
            values[span] += size * np.minimum(course, 1)
    return (np.round(values / unit) if unit else values), labels


def smooth(rng: Generator) -> Recording:
    """A random walk, or a curve with next to no noise."""
    length = int(between(rng, 200, 8000))
    if rng.random() < 0.5:
        values = rng.standard_t(between(rng, 5, 100), length).cumsum()
    else:
        period = between(rng, 8, length)
        values = np.sin(2 * np.pi * np.arange(length) / period + rng.uniform(0, 7))
        values += rng.choice([0, 0, 1]) * cycle(rng, length, period * between(rng, 0.3, 3))
        values += rng.choice([0, between(rng, 1e-4, 0.03)]) * rng.normal(size=length)
    labels = np.zeros(length, bool)
    if rng.random() < 0.35:
        span = _short_span(rng, length) if rng.random() < 0.6 else _long_span(rng, length, 8)
        step = np.abs(np.diff(values)).max()
        values[span] += rng.choice([-1, 1]) * (3 * step + values.std() * between(rng, 0.3, 4))
        labels[span] = True
    return values, labels


def traffic(rng: Generator) -> Recording:
    """Days that differ, with faults that show more by their edges than by their size."""
    period = int(rng.choice([24, 96, 288, 288, 720, 1440]))
    length = period * int(rng.uniform(5, 14) if period > 300 else between(rng, 7, 30))
    log = (
        between(rng, 0.1, 0.9)
        * cycle(rng, length, period)
        * (1 + 0.15 * swell(rng, length, period))
    )
    log += (drift := between(rng, 0.01, 0.15)) * swell(rng, length, period * between(rng, 0.3, 2))
    log -= rng.choice([0, 0.15, 0.4]) * np.convolve(
        np.arange(length) // period % 7 > 4, np.ones(period // 4) * 4 / period, "same"
    )
    log += (noise := between(rng, 0.008, 0.12)) * wander(rng, length, between(rng, 0.2, 4))
    labels = np.zeros(length, bool)
    for _ in range(rng.choice([0, 1, 2, 4, 8])):
        size = int(between(rng, 1, period / 2))
        span = slice(first := rng.integers(length - size), first + size)
        least = noise * (3 + 3 / size**0.5) + drift * min(4 * size / period, 1)
        course = rng.choice(
            [
                np.ones(size),
                np.ones(size),
                np.linspace(1.5, 0.5, size),
                1 + 0.5 * wander(rng, size, 2),
            ]
        )
        log[span] += rng.choice([-1, 1]) * least * between(rng, 1, 6) * course
        labels[span] = True
    return np.exp(log), labels


def short_record(rng: Generator) -> Recording:
    """A few dozen points: a trend, and a few seasons that may each have one peak."""
    length, period = int(between(rng, 24, 300)), int(rng.choice([7, 12, 12, 24]))
    values = (
        np.linspace(0, 1, length) ** between(rng, 0.6, 1.8) * rng.normal() * between(rng, 1, 90)
    )
    if length >= 3 * period and rng.random() < 0.8:
        peak = np.arange(length) % period == rng.integers(period)
        season = cycle(rng, length, period) * between(rng, 0.1, 15)
        season += peak * between(rng, 3, 40) * rng.choice([0, 1, 1, -1])
        values += season * np.linspace(1, between(rng, 0.9, 1.8), length)
    values += rng.normal(size=length)
    labels = np.zeros(length, bool)
    if rng.random() < 0.4:
        span = _short_span(rng, length)
        size = max(values.std() * between(rng, 0.5, 4), between(rng, 6, 15))
        values[span] += size * rng.choice([-1, 1])
        labels[span] = True
    return values - values.min() * rng.choice([0, 1.5]), labels


def bursty(rng: Generator) -> Recording:
    """Counts or delays with a long tail, where incidents are clusters that tower over it."""
    length, tail = int(between(rng, 300, 12_000)), between(rng, 0.04, 0.9)
    log = tail * wander(rng, length, between(rng, 0.2, 3))
    log += between(rng, 0.02, 0.5) * cycle(rng, length, int(rng.choice([24, 24, 288])))
    log += between(rng, 0.01, 0.2) * swell(rng, length, between(rng, 50, 1000))
    labels = np.zeros(length, bool)
    for _ in range(rng.choice([0, 1, 2, 3, 5, 9, 18])):
        size = int(between(rng, 1, min(50, length / 25)))
        first = rng.integers(length - size)
        course = np.abs(wander(rng, size, between(rng, 0.3, 8))).clip(0, 1.3)
        course[[0, -1]] = np.maximum(course[[0, -1]], 0.6)
        log[first : first + size] += course * (3.5 * tail + between(rng, 0.3, 3.5))
        labels[first : first + size] = True
    if rng.random() < 0.35:
        # Such counts come and go, and a long silence is no fault.
        usual = between(rng, 0.0005, 50)
        mean = usual * np.exp(
            rng.choice([0, 1, 2]) / (1 + usual) * swell(rng, length, between(rng, 30, length))
        )
        return rng.poisson(mean * np.exp(log) + 5 * labels) * 1.0, labels
    if rng.random() < 0.2 and tail < 0.4:
        span = _short_span(rng, length)
        log[span], labels[span] = -np.inf, True
    return np.exp(log), labels


def relapses(rng: Generator) -> Recording:
    """A few loud faults of one kind, at uneven distances and often close together."""
    length, count = int(between(rng, 400, 10_000)), rng.integers(2, 7)
    season = cycle(rng, length, between(rng, 20, length / 5)) * rng.choice([0, between(rng, 1, 20)])
    values = season + wander(rng, length, between(rng, 0.2, 3))
    size, usual = (
        values.std() * between(rng, 5, 40) * rng.choice([-1, 1]),
        between(rng, 3, length / 20),
    )
    labels, first = np.zeros(length, bool), int(rng.integers(1, length // 2))
    for _ in range(count):
        span = slice(first, first + int(usual * between(rng, 0.35, 2.5)))
        values[span] += (
            size
            * between(rng, 0.8, 1.25)
            * (1 + rng.choice([0, 0.15]) * rng.normal(size=len(values[span])))
        )
        labels[span] = True
        first = span.stop + 3 + int(between(rng, usual / 2, length / count))
    return values - values.min() * rng.choice([0, 1.2]), labels


def regimes(rng: Generator) -> Recording:
    """A tidy cycle whose size and slope change for good now and then. Only outliers count."""
    length = int(between(rng, 600, 4000))
    regime = np.searchsorted(
        np.sort(rng.integers(length, size=rng.integers(1, 6))), np.arange(length)
    )
    shape = cycle(rng, length, period := int(rng.choice([12, 24, 24, 48, 100])))
    shape += rng.uniform(0, 0.8) * cycle(rng, length, 7 * period)
    gain, noise = rng.uniform(0.3, 1.6, 6)[regime], between(rng, 0.01, 0.5)
    labels = rng.random(length) < between(rng, 0.5, 25) / length
    outliers = labels * rng.choice([-1, 1], length) * rng.uniform(0.8, 1.3, length)
    outliers *= max(between(rng, 0.7, 5), 6 * noise)
    slope = rng.normal(size=6)[regime] * between(rng, 0.0003, 0.05)
    return gain * (shape + noise * rng.normal(size=length) + outliers) + slope.cumsum(), labels


def _size(span: slice) -> int:
    return span.stop - span.start


def _short_span(rng: Generator, length: int) -> slice:
    size = int(rng.choice([1, 1, 2, 3]))
    first = int(rng.integers(1, length - size + 1))
    return slice(first, first + size)


def _long_span(rng: Generator, length: int, least: float) -> slice | None:
    if least > 0.4 * length:
        return None
    size = int(between(rng, max(least, length / rng.choice([60, 60, 8])), 0.4 * length))
    first = length - size if rng.random() < 0.2 else int(rng.integers(1, length - size))
    return slice(first, first + size)


MACHINES: dict[Callable[[Generator], Recording], float] = {
    relapses: 0.08,
    switch: 0.14,
    counter: 0.07,
    sensor: 0.14,
    smooth: 0.07,
    traffic: 0.1,
    short_record: 0.13,
    bursty: 0.13,
    regimes: 0.14,
}
