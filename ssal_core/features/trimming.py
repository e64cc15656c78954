"""Start-up outliers: the odd first readings of a sensor that has just been switched on."""

import numpy as np

SETTLED = slice(3, 24)  # the points that show what the start should look like


def starts_at_zero(values: np.ndarray, running_from: int) -> bool:
    """Whether the first reading is the 0 of a sensor that had not started yet."""
    return len(values) > 2 and values[0] == 0 and bool((values[running_from:100] > 0).all())


def start_up_length(values: np.ndarray) -> int:
    """How many leading points to drop.

    The yardstick stays where it is as points go. No more than two of its own 21 points can lie
    3 SD from their mean, so at most five points are dropped, however the series starts.
    """
    if len(values) < SETTLED.stop:
        return 0
    settled = values[SETTLED]
    odd = np.abs(values[: SETTLED.stop] - settled.mean()) > 3 * settled.std()
    odd[0] |= starts_at_zero(values, SETTLED.start)
    return int(odd.argmin())
