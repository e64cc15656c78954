"""Signals of services whose troubles are frequent, slight or very long."""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import uniform_filter1d

from training.machines import Recording
from training.shapes import between, cycle, swell, wander


def flaky(rng: Generator) -> Recording:
    """A rate that leaps again and again, for unequal times and at no set pace."""
    length, tail = int(between(rng, 400, 8000)), between(rng, 0.05, 0.6)
    log = tail * wander(rng, length, between(rng, 0.2, 3))
    log += between(rng, 0.02, 0.4) * cycle(rng, length, int(rng.choice([24, 24, 96, 288])))
    values, labels = np.exp(log), np.zeros(length, bool)
    usual, variety = between(rng, 1, min(30, length / 60)), rng.choice([0.1, 0.5, 0.9])
    height = np.quantile(values, 0.995) * between(rng, 0.7, 20)
    for _ in range(int(between(rng, 4, min(35, 0.15 * length / usual)))):
        size = min(int(usual * np.exp(0.7 * rng.normal())) + 1, length // 10)
        span = slice(first := rng.integers(length - size), first + size)
        course = rng.choice([np.ones(size), np.hanning(size + 2)[1:-1] ** 0.5])
        course *= np.exp(variety * (rng.normal() + 0.3 * wander(rng, size, 2)))
        values[span] += height * course
        labels[span] |= height * course.max() > 2 * tail + 0.3
    return values, labels


def glitching(rng: Generator) -> Recording:
    """A large, clean swing with glitches that are small beside it, but plain beside its noise."""
    period = int(rng.choice([48, 96, 288, 288, 1440]))
    length = int(min(period * between(rng, 6, 40), 12_000))
    values = _days(rng, length, period)
    noise = between(rng, 0.001, 0.04) * values ** rng.uniform(0, 1)
    values += noise * uniform_filter1d(rng.standard_t(12, length), rng.choice([1, 1, 3]))
    values += between(rng, 0.002, 0.04) * uniform_filter1d(wander(rng, length, period / 20), 9)
    labels, size = np.zeros(length, bool), between(rng, 6, 25)
    for _ in range(rng.choice([0, 2, 5, 10, 20, 35])):
        points = rng.choice([1, 1, 2, 3, 6])
        span = slice(first := rng.integers(length - points), first + points)
        values[span] += rng.choice([-1, -1, 1]) * (noise[span] + 0.002) * size * between(rng, 1, 2)
        labels[span] = True
    return values, labels


def long_trouble(rng: Generator) -> Recording:
    """It falls away or surges all at once, for up to half of the time, and then recovers."""
    period = int(rng.choice([24, 96, 120, 288, 1440]))
    length = int(min(period * between(rng, 6, 30), 15_000))
    values, labels = _days(rng, length, period), np.zeros(length, bool)
    size = int(length * between(rng, 0.02, 0.5))
    span = slice(first := rng.integers(length // 10, int(0.9 * length) - size + 1), first + size)
    if rng.random() < 0.8:
        factor = between(rng, 1.8, 10) ** rng.choice([-1, -1, 1])
        stuck_low = values.min() + (values[span] - values.min()) * rng.uniform(0, 0.3)
        shows = size > period / 3 and np.mean(values[span] / stuck_low) > 1.7
        values[span] = stuck_low if shows and rng.random() < 0.4 else values[span] * factor
        labels[span] = True
    values *= np.exp(between(rng, 0.01, 0.2) * wander(rng, length, between(rng, 0.2, 3)))
    if rng.random() < 0.5:
        for first in rng.integers(length, size=rng.integers(1, 8)):
            spike = slice(first, first + rng.choice([1, 2, 5]))
            values[spike] += np.quantile(values, 0.9) * between(rng, 0.8, 3)
            labels[spike] = True
    return values, labels


def growing(rng: Generator) -> Recording:
    """It grows by a steady share, and its noise grows with it."""
    length, noise = int(between(rng, 60, 4000)), between(rng, 0.003, 0.1)
    log = np.linspace(0, between(rng, 0.5, 4), length) + noise * rng.normal(size=length)
    log += rng.choice([0, between(rng, 0.02, 0.3)]) * cycle(
        rng, length, int(rng.choice([7, 12, 24]))
    )
    labels = np.zeros(length, bool)
    labels[rng.integers(length, size=rng.choice([0, 0, 1, 3]))] = True
    return np.exp(log + labels * rng.choice([-1, 1]) * (0.1 + noise * between(rng, 6, 30))), labels


def scaled_by_hand(rng: Generator) -> Recording:
    """A setting or a count of machines, which wanders by small steps. Only a leap is a fault."""
    steps, dwell = int(between(rng, 15, 150)), between(rng, 10, 150)
    stays = np.ceil(dwell * rng.uniform(rng.choice([0.05, 0.4]), 1.6, steps)).astype(int)
    values = rng.integers(-2, 3, steps).cumsum().repeat(stays) + rng.choice([0.0, 30.0])
    labels = np.zeros(len(values), bool)
    if rng.random() < 0.3:
        span = slice(first := rng.integers(len(values)), first + int(between(rng, 1, 3 * dwell)))
        values[span] += rng.choice([-1, 1]) * between(rng, 8, 40)
        labels[span] = True
    return values, labels


def _days(rng: Generator, length: int, period: int) -> np.ndarray:
    """About 1 high, and positive."""
    log = between(rng, 0.15, 1) * cycle(rng, length, period).clip(-2.5, 2)
    return np.exp(log + between(rng, 0.02, 0.15) * swell(rng, length, period))
