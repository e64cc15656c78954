"""Signals made of shapes that recur on no fixed clock: beats, pulses, ramps and states."""

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from training.faults import add_faults
from training.machines import Recording
from training.shapes import between, cycle, standard, swell, wander

TEMPLATE = 256  # points in one beat's shape


def beats(rng: Generator) -> Recording:
    """A heart, a press or an orbit: one shape again and again, at a pace that varies."""
    beat = between(rng, 10, 350)
    length = int(np.clip(beat * between(rng, 12, 150), 500, 12_000))
    turns = np.cumsum(np.exp(between(rng, 0.002, 0.25) * swell(rng, length, beat)) / beat)
    values = np.interp(turns % 1 * TEMPLATE, np.arange(TEMPLATE), _template(rng))
    if rng.random() < 0.25:  # beats of two sorts
        other = np.interp(turns % 1 * TEMPLATE, np.arange(TEMPLATE), _template(rng))
        second = rng.random(int(turns[-1]) + 1) < rng.uniform(0.25, 0.5)
        values = np.where(second[turns.astype(int)], other, values)
    values *= np.exp(between(rng, 0.005, 0.25) * swell(rng, length, beat * between(rng, 1, 10)))
    values += between(rng, 0.005, 0.6) * swell(rng, length, beat * between(rng, 2, 30))
    values += between(rng, 0.003, 0.35) * wander(rng, length, between(rng, 0.1, 3))
    return _recorded(rng, values, beat)


def ringing(rng: Generator) -> Recording:
    """Noise through a resonance: waves of one length, and of no fixed height or phase."""
    beat, length = between(rng, 6, 150), int(between(rng, 800, 9000))
    kept = np.exp(-1 / (beat * between(rng, 0.5, 20)))
    poles = [1, -2 * kept * np.cos(2 * np.pi / beat), kept**2]
    values = standard(lfilter([1], poles, rng.normal(size=length + 500))[500:])
    values = np.tanh(values * between(rng, 0.1, 2))
    return _recorded(rng, values + between(rng, 0.001, 0.1) * rng.normal(size=length), 2 * beat)


def states(rng: Generator) -> Recording:
    """Telemetry that pulses, switches or fills and empties at irregular times."""
    length = int(between(rng, 800, 9000))
    beat = between(rng, 6, length / 25)
    regularity = rng.choice([1, 3, 10, 100])
    stays = np.maximum(rng.gamma(regularity, beat / regularity, length), 2)
    begins = np.r_[0, stays.cumsum()]
    turn = begins.searchsorted(np.arange(length), "right") - 1
    age = np.arange(length) - begins[turn]
    heights = np.exp(between(rng, 0.003, 0.4) * rng.normal(size=length))[turn]
    forms = [
        age < beat * between(rng, 0.03, 0.7),
        np.exp(-age / (beat * between(rng, 0.03, 0.5))),
        age / beat,
        rng.normal(size=4)[rng.integers(rng.integers(2, 5), size=length)][turn],
    ]
    values = rng.choice([-1, 1]) * heights * forms[rng.integers(len(forms))]
    if rng.random() < 0.5:
        values = values + between(rng, 0.002, 0.1) * wander(rng, length, between(rng, 0.1, 30))
    return _recorded(rng, values, 2 * beat)


def resting(rng: Generator) -> Recording:
    """A value that should hardly ever move."""
    length = int(between(rng, 200, 9000))
    values, labels = np.full(length, rng.choice([0.0, 1.0, -1.0])), np.zeros(length, bool)
    add_faults(rng, values, labels, between(rng, 3, 60))
    if rng.random() < 0.6:
        for first in rng.integers(length, size=int(between(rng, 1, 60))):
            values[first : first + int(between(rng, 1, 30))] += between(rng, 1e-4, 0.02)
    return values, labels


def _template(rng: Generator) -> np.ndarray:
    if rng.random() < 0.4:
        return cycle(rng, TEMPLATE, TEMPLATE)
    phase = np.arange(TEMPLATE) / TEMPLATE
    shape = rng.choice([0, 0, 1]) * rng.normal() * phase
    for _ in range(rng.integers(1, 6)):
        away = np.abs((phase - rng.random() + 0.5) % 1 - 0.5) / between(rng, 0.015, 0.2)
        shape = shape + rng.normal() * np.exp(-(away ** rng.choice([1, 2, 8])))
    return standard(shape)


def _recorded(rng: Generator, values: np.ndarray, beat: float) -> Recording:
    labels = np.zeros(len(values), bool)
    unit = np.ptp(values) / between(rng, 6, 100) if rng.random() < 0.25 else 0
    if rng.random() < 0.8:
        add_faults(rng, values, labels, beat)
    values = np.round(values / unit) if unit else values
    return values - values.min() * rng.choice([0, 1, 3]), labels
