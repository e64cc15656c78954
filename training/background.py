"""Normal behaviour, with all that looks odd and is no anomaly. The noise is about 1 in size."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from training.shapes import between, cycle, remember, standard, swell, wander


@dataclass(frozen=True)
class Background:
    signal: np.ndarray
    noise: np.ndarray
    gain: np.ndarray  # how much each point's regime magnifies both
    spread: float  # of the season and the noise together, before the gain
    period: float
    tidy: bool  # like a machine or a simulation, rather than like people's traffic


def draw_background(rng: Generator) -> Background:
    tidy, length, period = rng.random() < 0.35, int(between(rng, 400, 8000)), 0.0
    if rng.random() < 0.8:
        period = rng.choice([12, 24, 24, 24, 48, 96, 288, between(rng, 7, 400), 0])
        period = period or between(rng, 100, 1500)
        length = (
            int(period * rng.uniform(4, 30 if period < 400 else 16)) if period > 200 else length
        )
    elif rng.random() < 0.15:
        length = int(between(rng, 30, 30_000))
    season = _season(rng, length, period, tidy) if period else np.zeros(length)
    spread, time = float(np.hypot(1, season.std())), np.arange(length) / length
    drift, gain = np.zeros(length), np.ones(length)
    if not tidy and rng.random() < 0.6:
        drift += between(rng, 0.03, 0.3) * wander(rng, length, between(rng, 10, 300))
    if not tidy and rng.random() < 0.6:
        drift += between(rng, 0.1, 1) * wander(rng, length, length)
    if rng.random() < (0.7 if tidy else 0.2):
        drift += rng.normal() * between(rng, 0.5, 15) * time
    if rng.random() < (0.45 if tidy else 0.15):
        for change in np.sort(rng.integers(0, length, rng.integers(1, 5))):
            if tidy or rng.random() < 0.5:
                gain[change:] = between(rng, 0.4, 2.5)
                drift[change:] += rng.normal() * between(rng, 1, 8) * (time[change:] - time[change])
            else:
                drift[change:] += 0.7 * rng.normal()
    volume = np.ones(length) if tidy else _volume(rng, season)
    noise = gain * volume * (rng.normal(size=length) if tidy else _rough_noise(rng, length))
    return Background(gain * season + spread * drift, noise, gain, spread, period, tidy)


def _season(rng: Generator, length: int, period: float, tidy: bool) -> np.ndarray:
    season, days = cycle(rng, length, period), np.arange(length) / period + rng.uniform(0, 7)
    if rng.random() < 0.04:  # a scheduled job, or a buffer that fills and is emptied
        phase = (np.arange(length) + rng.integers(int(period))) % round(period)
        season = standard(phase if rng.random() < 0.3 else 1.0 * (phase < between(rng, 0.8, 5)))
    if rng.random() < 0.4 and length > 14 * period:
        weekly = (
            np.sin(2 * np.pi * days / 7) if tidy or rng.random() < 0.4 else -2 * (days % 7 >= 5)
        )
        season += rng.uniform(0.2, 0.8) * weekly
    if tidy:
        return season * between(rng, 1.5, 100)
    season *= np.exp(between(rng, 0.02, 0.25) * swell(rng, length, period))
    if rng.random() < 0.5:  # some days have another shape: all a little, or holidays a lot
        mood = swell(rng, length, period * rng.uniform(1, 4))
        mood = mood if rng.random() < 0.5 else 1 + np.tanh(6 * (mood - 0.7))
        season += between(rng, 0.1, 0.6) * mood * cycle(rng, length, period)
    return season * between(rng, 0.5, 60)


def _rough_noise(rng: Generator, length: int) -> np.ndarray:
    """Heavy-tailed or skewed, and often correlated."""
    form = rng.random()
    if form < 0.4:
        noise = rng.standard_t(between(rng, 2.5, 12), length)
    elif form < 0.55:
        noise = standard(rng.gamma(between(rng, 0.5, 5), size=length))
    else:
        noise = rng.normal(size=length)
    if rng.random() < 0.6:
        noise = remember(noise, rng.uniform(0, 0.85))
    return noise


def _volume(rng: Generator, season: np.ndarray) -> np.ndarray:
    """Noise may follow the season, and swell and fade on its own."""
    power = np.zeros(len(season))
    if rng.random() < 0.45:
        power += rng.uniform(-0.3, 0.6) * standard(season).clip(-2, 2)
    if rng.random() < 0.3:
        power += rng.uniform(0.1, 0.4) * swell(rng, len(season), between(rng, 50, 1000))
    return np.exp(power)
