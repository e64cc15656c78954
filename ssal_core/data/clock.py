"""A series' times as plain numbers: microseconds since 1970 for dates, or else its steps."""

import numpy as np

DAY_SECONDS = 86_400
DAY = DAY_SECONDS * 1e6  # in ticks
LONG_GAP = 20  # times the usual step


def ticks(times: np.ndarray) -> np.ndarray:
    return times.view(np.int64) if times.dtype.kind == "M" else times


def usual_step(times: np.ndarray) -> float:
    """In ticks. Repeated times do not count, and it is 0 if time never moves."""
    steps = np.diff(ticks(times))
    return float(np.median(steps[steps > 0])) if steps.any() else 0.0


def long_gaps(times: np.ndarray) -> np.ndarray:
    """For each step from one row to the next, whether it is a long silence."""
    return np.diff(ticks(times)) > LONG_GAP * usual_step(times)
