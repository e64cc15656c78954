"""Signals that follow people's days, weeks and months, in local time, with scheduled jobs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from ssal_core.features.candidates.calendar import ZONES
from training.shapes import between, cycle, swell, wander

KINDS = ("spike", "spike", "scaled", "scaled", "dead", "outage", "drift", "noisy", "wavy", "step")


@dataclass
class Business:
    per_day: int
    base: np.ndarray  # what is left at night
    load: np.ndarray  # what people add to it
    jobs: np.ndarray
    noise: np.ndarray  # the standard deviation at each point
    sway: float  # by what share days differ


def business(rng: Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Values, labels and times."""
    per_day = int(rng.choice([1, 24, 24, 24, 48, 96, 96, 288, 288, 1440]))
    days = between(rng, 90, 900) if per_day == 1 else between(rng, 6, min(120, 16_000 / per_day))
    start = pd.Timestamp("2024-01-01") + pd.Timedelta(days=int(rng.integers(365)))
    step = pd.Timedelta(days=1) / per_day
    utc = pd.date_range(start, periods=int(days * per_day), freq=step, tz="UTC")
    local = utc.tz_convert(rng.choice(ZONES)) if per_day > 1 and rng.random() < 0.4 else utc
    usual = _usual(rng, local, per_day)
    values, labels = usual.base + usual.load + usual.jobs, np.zeros(len(utc), bool)
    mix = rng.dirichlet(np.full(len(KINDS), 0.5))
    for kind in rng.choice(KINDS, rng.choice([0, 1, 1, 2, 3, 6]), p=mix):
        _disturb(rng, kind, usual, values, labels)
    if usual.jobs.any() and rng.random() < 0.6:
        _miss_a_job(rng, usual.jobs, values, labels)
    running = values != 0
    tail = rng.standard_t(between(rng, 4, 200), len(utc))
    noise = tail if rng.random() < 0.7 else wander(rng, len(utc), between(rng, 0.3, 4))
    values = np.maximum(values + usual.noise * noise * running, 0)
    return values, labels, utc.tz_localize(None).to_numpy("datetime64[us]")


def _usual(rng: Generator, local: pd.DatetimeIndex, per_day: int) -> Business:
    points = len(local)
    minute = (60 * local.hour + local.minute).to_numpy()
    weekday = local.day_of_week.to_numpy()
    if per_day == 1:
        load = np.ones(points)
    elif rng.random() < 0.5:
        opening = (minute / 60 - rng.uniform(5, 10)) / rng.uniform(7, 14)
        load = np.sin(np.pi * opening.clip(0, 1)).clip(0) ** between(rng, 0.1, 2)
    else:
        load = cycle(rng, 1440, 1440)[minute]
        load = (load - load.min()) / np.ptp(load)
    by_weekday = np.exp(rng.choice([0, 0, 0.15]) * rng.normal(size=7))
    by_weekday[5:] *= rng.choice([1, 0, rng.random(), rng.random(), 1.4])
    load = load * by_weekday[weekday]
    if rng.random() < 0.2:
        load *= np.where(local.is_month_end, between(rng, 1.4, 4), 1)
    sway, size = between(rng, 0.004, 0.15), between(rng, 0.1, 10) * (rng.random() < 0.85)
    load *= size * np.exp(sway * swell(rng, points, per_day * between(rng, 0.4, 3)))
    base = np.exp(sway * min(size, 1) * swell(rng, points, per_day * between(rng, 1, 10)))
    noise = between(rng, 0.01, 0.15) * (1 + size / 3) ** 0.5 * (base + load) ** rng.uniform(0, 0.7)

    jobs = np.zeros(points)
    if per_day > 1 and rng.random() < 0.45:
        due = minute == rng.integers(per_day) * 1440 // per_day
        due &= [weekday >= 0, weekday >= 0, weekday < 5, weekday == 6][rng.integers(4)]
        width = int(between(rng, 1, 2 + per_day / 12))
        height, variety = noise.mean() * between(rng, 8, 100), between(rng, 0.01, 0.15)
        for start in np.flatnonzero(due) + rng.integers(rng.choice([1, 1, 1, 2]), size=due.sum()):
            jobs[start : start + width] = height * np.exp(variety * rng.normal())
    return Business(per_day, base, load, jobs, noise, sway)


def _disturb(
    rng: Generator, kind: str, usual: Business, values: np.ndarray, labels: np.ndarray
) -> None:
    points, day = len(values), usual.per_day
    length = int(between(rng, max(3, day / 30), max(min(2.5 * day, points / 7), 8)))
    if kind == "spike":
        length = int(rng.choice([1, 1, 2, 3]))
    start = points - length if rng.random() < 0.12 else int(rng.integers(points - length))
    if kind == "dead":
        start = max(start - start % day, 0)
        length = min(day, points - start)
    span = slice(start, start + length)
    own, noise, sign = values[span], usual.noise[span], rng.choice([-1, 1])
    size = noise.mean() * between(rng, 4, 40)
    change = {
        "spike": np.full(length, sign * (size + 3 * noise.mean())),
        "scaled": own * (between(rng, 1.3, 4) ** sign - 1),
        "dead": -usual.load[span],
        "outage": -own,
        "drift": sign * size * np.linspace(0.3, 1.3, length),
        "noisy": size / 2 * rng.normal(size=length),
        "wavy": size * np.sin(np.arange(length) * between(rng, 0.2, 1.5)),
        "step": np.full(length, sign * size),
    }[kind]
    change = np.maximum(change, -own)
    plain = np.abs(change) / np.hypot(noise, usual.sway * own * min(3 * length / day, 1.5))
    shows = np.flatnonzero(plain > 2)
    if len(shows) and np.sqrt(np.mean(plain[shows] ** 2)) > 2.7 + 3.5 / len(shows):
        values[span] += change
        labels[start + shows[0] : start + shows[-1] + 1] = True


def _miss_a_job(rng: Generator, jobs: np.ndarray, values: np.ndarray, labels: np.ndarray) -> None:
    """It does not run, or it runs at another time."""
    turns = np.flatnonzero(np.diff(jobs > 0, prepend=False, append=False)).reshape(-1, 2)
    if len(turns) < 5:
        return
    start, stop = turns[rng.integers(len(turns))]
    values[start:stop] = np.maximum(values[start:stop] - jobs[start:stop], 0)
    labels[start:stop] = True
    gap = int(np.diff(turns[:, 0]).min())
    moved = start + int(gap * rng.uniform(0.15, 0.8))
    if rng.random() < 0.5 and moved + stop - start <= len(values):
        values[moved : moved + stop - start] += jobs[start:stop]
        labels[moved : moved + stop - start] = True
