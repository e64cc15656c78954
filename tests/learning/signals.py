"""Ordinary signals, clean or with one plain fault. Each takes a seeded generator."""

import numpy as np
import pandas as pd


def dated(values, step="5min"):
    return pd.Series(values, pd.date_range("2024-03-04", periods=len(values), freq=step))


def daily(rng, points=4032, period=288):
    phase = 2 * np.pi * np.arange(points) / period
    return 100 + 40 * np.sin(phase) + 12 * np.sin(2 * phase + 1) + rng.normal(0, 2, points)


def starts_late(rng):
    return dated(np.where(np.arange(6000) < 4800, np.nan, daily(rng, 6000)))


def mostly_empty(rng):
    return dated(np.where(rng.random(8000) < 0.8, np.nan, daily(rng, 8000)))


def second_variable_starts_late(rng):
    return pd.DataFrame({"early": dated(daily(rng, 6000)), "late": starts_late(rng)})


def missing_rows(rng):
    series, first = dated(daily(rng)), rng.integers(500, 3000)
    return series.drop(series.index[first : first + 60])


def daylight_saving(rng):
    clock = pd.date_range("2024-10-20", periods=4032, freq="5min", tz="Europe/Berlin")
    clock = clock.tz_localize(None)
    phase = 2 * np.pi * (clock.hour * 60 + clock.minute).to_numpy() / 1440
    return pd.Series(100 + 40 * np.sin(phase) + rng.normal(0, 2, len(clock)), clock)


def working_days(rng):
    series = dated(daily(rng, 1500, 24), "h")
    return series[series.index.day_of_week < 5]


def rounded(rng):
    return dated((daily(rng) / 30).round())


def filling_disk(rng):
    return dated(np.floor(40 + rng.gamma(2, 0.004, 4000).cumsum()))


def emptied_disk(rng):
    return dated(np.floor(40 + rng.gamma(2, 0.02, 4000).cumsum() % 45))


def staircase(rng):
    return dated(rng.integers(-2, 3, 40).cumsum().repeat(rng.integers(40, 160, 40)) * 1.0)


def on_off(rng):
    return dated((np.arange(120) % 2).repeat(rng.integers(10, 60, 120)) * 1.0)


def thermostat(rng):
    return dated((np.arange(4000) % 90 < 20) * 1500 + rng.normal(0, 5, 4000))


def counter(rng):
    return dated(rng.poisson(daily(rng)).cumsum() * 1.0)


def rare_counts(rng):
    return dated(rng.poisson(0.1, 3000) * 1.0)


def short_line(rng):
    return np.arange(200) * 0.5 + rng.normal(0, 2, 200)


def growth(rng):
    return np.exp(np.arange(300) / 150) * (1 + rng.normal(0, 0.01, 300))


def december_peak(rng):
    months = pd.date_range("2019-01-01", periods=60, freq="MS")
    sales = 100 + np.arange(60) * 0.8 + 45 * (months.month == 12) + rng.normal(0, 2.5, 60)
    return pd.Series(sales, months)


def three_days(rng):
    return dated(daily(rng, 3 * 288))


def noise(rng):
    return rng.normal(size=3000)


def random_walk(rng):
    return rng.normal(size=3000).cumsum()


def pure_wave(rng):
    return np.sin(np.arange(2000) / rng.uniform(5, 40))


def constant(rng):
    return np.full(500, 7.0)


CLEAN = [
    *(starts_late, mostly_empty, second_variable_starts_late, missing_rows, daylight_saving),
    *(working_days, rounded, filling_disk, emptied_disk, staircase, on_off, thermostat, counter),
    *(rare_counts, short_line, growth, december_peak, three_days, noise, random_walk, pure_wave),
    constant,
]


def held(series, share, rng):
    """It keeps one value for this share of its length."""
    values, size = np.array(series, float), int(share * len(series))
    fault = slice(first := rng.integers(len(values) // 5, len(values) - size), first + size)
    values[fault] = values[first]
    return values, fault


def stuck_sensor(rng):
    return held(daily(rng), 1 / 3, rng)


def briefly_stuck_sensor(rng):
    return held(20 + rng.normal(0, 1, 4000), 0.03, rng)


def stuck_relay(rng):
    """Nothing tells the fault from the ordinary stays that it runs into."""
    values, fault = held(on_off(rng), 0.25, rng)
    stays = np.r_[0, np.diff(values) != 0].cumsum()
    return values, stays == stays[fault.start]


def stalled_counter(rng):
    rate, fault = held(rng.poisson(20, 4000), rng.choice([0.05, 0.33]), rng)
    rate[fault] = 0
    return rate.cumsum(), fault


def hour_of_seconds(rng):
    points = int(rng.choice([20_000, 86_400, 260_000]))
    values = 50 + 3 * np.sin(2 * np.pi * np.arange(points) / 86_400) + rng.normal(size=points)
    fault = slice(first := rng.integers(points - 3600), first + 3600)
    values[fault] -= 10
    return dated(values, "s"), fault


def outage(rng):
    values, fault = held(daily(rng), 0.1, rng)
    values[fault] = 0
    return values, fault


def three_dips(rng):
    values, fault = rng.normal(50, 1, 1500), np.zeros(1500, bool)
    for first in 300 + rng.integers(110, 200, 3).cumsum():
        fault[first : first + rng.integers(15, 70)] = True
    return values - 25 * fault, fault


def spike_among_blanks(rng):
    series = mostly_empty(rng)
    series.iloc[3000] = 400
    return series, slice(3000, 3001)


FAULTY = [
    *(stuck_sensor, briefly_stuck_sensor, stuck_relay, stalled_counter, hour_of_seconds, outage),
    three_dips,
    spike_among_blanks,
]
