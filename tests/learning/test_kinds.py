"""With no answers: wild readings, the ends of a series, the calendar, and counters."""

import numpy as np
import pandas as pd
import pytest

from ssal_core import Labeler
from tests.learning.signals import daily, dated

each_seed = pytest.mark.parametrize("seed", range(3))


def flags(series):
    return Labeler({"signal": series}).labels()["signal"].to_numpy(bool)


def office_load(rng, first_day, days, zone="UTC"):
    """Every quarter of an hour, in UTC: busy on weekdays from 8 to 18 by the local clock."""
    times = pd.date_range(first_day, periods=96 * days, freq="15min", tz="UTC")
    local = times.tz_convert(zone)
    busy = (local.day_of_week < 5) & (local.hour >= 8) & (local.hour < 18)
    return pd.Series(20 + 60 * busy + rng.normal(0, 2, len(times)), times.tz_localize(None))


def nightly_job(rng, days=21):
    series = dated(rng.normal(30, 1.5, 288 * days))
    series[(series.index.hour == 2) & (series.index.minute < 20)] += 50
    return series


@pytest.mark.parametrize("wild", [-9999, 65535, 1e12])
def test_one_huge_reading_hides_no_other_incident(wild):
    values, spikes = daily(np.random.default_rng(0)), [400, 1900, 3300]
    values[spikes] += 45
    values[2500] = wild
    assert np.flatnonzero(flags(dated(values))).tolist() == sorted([*spikes, 2500])


@pytest.mark.parametrize("row", [0, 1, 2, -3, -2, -1])
@pytest.mark.parametrize("jump", [60, -60, 10_000])
def test_the_first_and_last_rows_count_like_any_other(row, jump):
    values = daily(np.random.default_rng(0), 2000)
    values[row] += jump
    assert np.flatnonzero(flags(dated(values))).tolist() == [row % 2000]


def test_a_jump_to_76_times_the_usual_is_all_but_certain():
    values = np.random.default_rng(0).gamma(9, 1, 1400)
    values[700] = 76 * 9
    assert Labeler({"signal": values}).detector().decision_function(values)[700] > 0.99


@pytest.mark.parametrize(
    ("zone", "first_day"),
    [
        ("Europe/Berlin", "2025-03-03"),
        ("Europe/London", "2025-10-06"),
        ("America/Chicago", "2025-02-10"),
        ("Australia/Sydney", "2025-03-10"),
    ],
)
@pytest.mark.parametrize("days", [29, 42])
def test_neither_weekends_nor_a_change_of_the_clocks_raise_an_alarm(zone, first_day, days):
    assert not flags(office_load(np.random.default_rng(0), first_day, days, zone)).any()


@each_seed
def test_month_ends_are_a_season_and_the_same_rise_on_another_day_is_not(seed):
    series = dated(daily(np.random.default_rng(seed), 24 * 160, 24), "h")
    odd_day = series.index.normalize() == "2024-06-11"
    series[series.index.is_month_end | odd_day] += 60
    found = flags(series)
    assert found[odd_day].mean() > 0.8 and found[~odd_day].sum() <= 2


@pytest.mark.parametrize(("day", "alarm"), [("2024-05-31", False), ("2024-05-21", True)])
def test_a_detector_remembers_enough_of_the_past_to_know_a_month_end(day, alarm):
    series = dated(daily(np.random.default_rng(0), 96 * 90, 96), "15min")
    series[series.index.is_month_end | (series.index.normalize() == day)] += 60
    detector = Labeler({"signal": series[series.index < day]}).detector()
    assert detector.predict(series.loc[day], "signal").any() == alarm


@pytest.mark.parametrize("day", ["2025-01-22", "2025-02-07"])
def test_a_dead_weekday_is_an_incident(day):
    series = office_load(np.random.default_rng(0), "2025-01-06", 33)
    that_day = series.index.normalize() == day
    dead = that_day & (series > 50)
    series[dead] -= 60
    found = flags(series)
    assert found[dead].mean() > 0.8 and not found[~that_day].any()


@each_seed
def test_a_daily_job_that_did_not_run_is_an_incident(seed):
    series = nightly_job(np.random.default_rng(seed))
    missed = (series.index.day == 15) & (series > 55)
    series[missed] -= 50
    found = flags(series)
    assert found[missed].mean() > 0.5 and found[~missed].sum() <= 2


@each_seed
def test_a_routine_peak_at_the_wrong_time_is_an_incident(seed):
    series = nightly_job(np.random.default_rng(seed))
    series.iloc[3000:3004] += 50
    assert np.flatnonzero(flags(series)).tolist() == [3000, 3001, 3002, 3003]


@each_seed
def test_a_spike_beside_a_daily_job_is_found_though_rows_are_missing(seed):
    rng = np.random.default_rng(seed)
    series, moment = nightly_job(rng), pd.Timestamp("2024-03-16 03:00")
    series[moment] += 35
    series = series[(rng.random(len(series)) > 0.01) | (series.index == moment)]
    assert series.index[flags(series)].tolist() == [moment]


@each_seed
def test_fourteen_hours_at_half_the_usual_traffic_are_found(seed):
    rng = np.random.default_rng(seed)
    values = daily(rng) * rng.normal(1, 0.05, 4032)
    fault = slice(first := rng.integers(1000, 3500), first + 14 * 12)
    values[fault] /= 2
    found = flags(dated(values))
    assert found[fault].mean() > 0.9 and found.sum() < 1.1 * 14 * 12


@each_seed
def test_a_counter_that_steps_back_slightly_is_still_read_as_a_rate(seed):
    rng = np.random.default_rng(seed)
    rate = rng.poisson(20, 4000)
    rate[2000:2200] = 0
    rate[[500, 1300, 3100]] = -3
    found = flags(dated(rate.cumsum() * 1.0))
    assert found[2000:2200].mean() > 0.9 and found.sum() < 220


def test_every_point_has_a_score_and_the_odder_rank_higher():
    values = daily(np.random.default_rng(0))
    values[[500, 1500, 2500]] += [7, 14, 80]
    score = Labeler({"signal": values}).detector().decision_function(values)
    assert score.min() > 0 and len(np.unique(score)) > len(score) / 4
    assert np.median(score) < score[500] < score[1500] < score[2500]
