"""Read a time column: dates, Unix times, spreadsheet serials or plain steps."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ssal_core.data.clock import DAY_SECONDS
from ssal_core.data.parsing.cells import CLOCK, Column, as_text, is_text, main_kind, matches
from ssal_core.data.parsing.conventions import Conventions
from ssal_core.data.parsing.dates import read_dates
from ssal_core.data.parsing.numbers import plain_numbers, read_numbers
from ssal_core.errors import SsalError

MICROSECONDS = (1e6, 1e3, 1, 1e-3)  # in each unit that Unix times come in
UNIX_SECONDS = (1e8, 1e10)  # 1973 to 2286: smaller numbers are steps
YEARS_1_TO_9999 = (-62_135_596_800e6, 253_402_300_800e6)
SERIAL_1970, SERIAL_2100 = 25_569, 73_051  # as spreadsheets count days
DIGITS_ONLY = {8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}


def read_times(
    column: Column, name: str, conventions: Conventions, point_decimal: bool = True
) -> np.ndarray:
    """datetime64[us], or numbers where time is in steps. NaT or NaN where a cell has no time."""
    kind = main_kind(column)
    if kind == "date" and is_text(column):
        return read_dates(column, conventions)
    if kind == "date":
        return column.cast(pa.timestamp("us"), safe=False).to_numpy()
    if kind == "clock":
        seconds = read_clock(column)
        if (seconds > DAY_SECONDS).any():  # hours elapsed, which never start again at midnight
            return _steps(seconds)
        past_midnight = np.diff(seconds, prepend=seconds[:1]) < -DAY_SECONDS / 2
        return _steps(seconds + DAY_SECONDS * np.cumsum(past_midnight))
    return _from_numbers(read_numbers(column, conventions, point_decimal), name)


def read_ends(ends: list[str], dated: bool, conventions: Conventions) -> np.ndarray:
    """The ends of labelled ranges, as dates or as plain numbers."""
    text = pa.chunked_array([ends])
    times = read_times(text, "", conventions) if dated else plain_numbers(text)
    if not is_known(times).all() or dated != (times.dtype.kind == "M"):
        raise SsalError(f"Its labelled ranges, such as {ends[0]!r}, do not fit its times.")
    return times


def read_clock(column: Column) -> np.ndarray:
    """Times of day or hours elapsed, as seconds."""
    text = pc.utf8_lower(as_text(column))
    text = pc.if_else(matches(text, CLOCK), text, "")
    clock = pc.replace_substring_regex(pc.utf8_rtrim(text, " apm"), r"(\d),", r"\1.")
    clock = pc.replace_substring_regex(clock, r"^(\d+:\d+)$", r"\1:00")
    seconds = pd.to_timedelta(clock.to_pandas(), errors="coerce").dt.total_seconds().to_numpy()
    half_day = seconds % (DAY_SECONDS / 2) + DAY_SECONDS / 2 * matches(text, "pm")
    return np.where(matches(text, "m"), half_day, seconds)


def is_unix_time(column: Column) -> bool:
    """Whether it holds seconds or milliseconds between 1998 and 2039, ticking evenly."""
    numbers = plain_numbers(column[:200])
    if len(numbers) < 3 or not (9e8 < numbers[0] < 2.2e9 or 9e11 < numbers[0] < 2.2e12):
        return False
    steps = np.diff(numbers)  # a byte counter can be as large, but does not tick evenly
    return bool(np.median(steps) != 0 and np.mean(steps == np.median(steps)) > 0.5)


def is_known(times: np.ndarray) -> np.ndarray:
    return np.isfinite(times)  # false for NaT too


def _from_numbers(numbers: np.ndarray, name: str) -> np.ndarray:
    known = numbers[is_known(numbers)]
    if not len(known):
        return numbers
    typical = known[:: len(known) // 15 + 1]
    middle = np.sort(typical)[len(typical) // 2]  # one absurd time must not choose the unit
    digits = f"{middle:.0f}"
    if len(digits) in DIGITS_ONLY and digits.startswith(("19", "20")):
        with suppress(ValueError):
            text = pd.Series(numbers).map("{:.0f}".format, na_action="ignore")
            return pd.to_datetime(text, format=DIGITS_ONLY[len(digits)]).to_numpy("M8[us]")
    for unit in MICROSECONDS:
        if UNIX_SECONDS[0] <= middle * unit / 1e6 < UNIX_SECONDS[1]:
            return _dates(numbers * unit)
    if known.min() > SERIAL_1970 and known.max() < SERIAL_2100 and _are_days(known, name):
        return _dates(np.round((numbers - SERIAL_1970) * DAY_SECONDS, 2) * 1e6)
    return _steps(numbers)


def _are_days(numbers: np.ndarray, name: str) -> bool:
    if "date" in name.lower() or ("stamp" in name.lower() and (numbers % 1).any()):
        return True
    # Under any name, fractions such as .3333333 that are whole seconds of a day.
    is_whole = [
        np.allclose(n, n.round(), rtol=0, atol=0.01) for n in (numbers * DAY_SECONDS, numbers * 1e4)
    ]
    return is_whole == [True, False]


def _dates(microseconds: np.ndarray) -> np.ndarray:
    possible = (microseconds >= YEARS_1_TO_9999[0]) & (microseconds < YEARS_1_TO_9999[1])
    dates = np.where(possible, microseconds, 0).round().astype(np.int64).view("datetime64[us]")
    dates[~possible] = np.datetime64("NaT", "us")
    return dates


def _steps(numbers: np.ndarray) -> np.ndarray:
    whole = (np.abs(numbers) < 2**53).all() and (numbers == numbers.round()).all()
    return numbers.astype(np.int64) if whole else numbers
