"""Say what is odd about a series, without changing it."""

from collections.abc import Iterator

import numpy as np

from ssal_core.data.clock import long_gaps, ticks
from ssal_core.data.series import Series

FAR_OFF = 10  # times the span of all the other points


def oddities(series: Series, reordered: bool) -> Iterator[str]:
    if reordered:
        yield "The rows are not in time order. They are sorted here, and exported as they came."
    if missing := int(np.isnan(series.values).sum()):
        yield f"{counted(missing, 'value')} missing or not finite, shown as gaps."
    for name, values in zip(series.variables, series.values.T, strict=True):
        if np.fmin.reduce(values) == np.fmax.reduce(values):
            yield f"{name!r} never changes."
    yield from _odd_times(series.times)


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def _odd_times(times: np.ndarray) -> Iterator[str]:
    numbers = ticks(times)
    steps = np.diff(numbers)
    if (repeated := steps == 0).any():
        count, first = counted(int(repeated.sum()), "repeated time"), times[repeated.argmax()]
        yield f"{count}, the first at {_show(first)}. Every row is kept."
    if len(steps) < 3 or repeated.all() or steps.min() == steps.max():
        return
    long = long_gaps(times)
    for end in (0, -1):
        if long[end] and steps[end] > FAR_OFF * float(numbers[-2] - numbers[1]):
            long[end] = False
            yield f"The time {_show(times[end])} lies far from all the others. Its row is kept."
    if long.any():
        at = int((steps * long).argmax())
        longest = f"from {_show(times[at])} to {_show(times[at + 1])}"
        yield f"{counted(int(long.sum()), 'long gap')} in time, the longest {longest}."


def _show(time: np.generic) -> str:
    return str(time).replace("T", " ").removesuffix(".000000")
