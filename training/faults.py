"""Faults that can be laid over any signal, most of them faults of shape."""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import uniform_filter1d

from training.shapes import between, cycle, wander

KINDS = (
    *("faster", "slower", "mirrored", "upturned", "louder", "quieter", "frozen", "noisy"),
    *("smoothed", "clipped", "shifted", "foreign", "ramp", "bump", "spike", "spike"),
)
MOST_ANOMALOUS = 0.42  # of a series


def add_faults(rng: Generator, values: np.ndarray, labels: np.ndarray, beat: float) -> None:
    """In place. `beat` is the length of the signal's own shapes."""
    points, healthy = len(values), values.copy()
    extent = np.ptp(np.quantile(healthy, [0.005, 0.995])) or np.ptp(healthy) or 1.0
    noise = np.median(np.abs(np.diff(healthy, 2))) / 1.65
    for kind in rng.choice(KINDS, rng.choice([1, 1, 1, 1, 2, 2, 3, 5])):
        span = _place(rng, kind, points, beat)
        faulty = _fault(rng, kind, healthy, span, extent, beat)
        change = np.sqrt(np.mean((faulty - healthy[span]) ** 2))
        least = noise * (7 if kind == "spike" else 1.5) + 0.06 * extent
        if change > least and labels.mean() + len(faulty) / points < MOST_ANOMALOUS:
            values[span], labels[span] = faulty, True


def _place(rng: Generator, kind: str, points: int, beat: float) -> slice:
    length = max(beat * between(rng, 0.4, 5), 8)
    if kind == "spike":
        length = int(rng.choice([1, 1, 2, 4]))
    elif rng.random() < 0.25:
        length = points * rng.uniform(0.05, 0.4)
    length = int(min(length, 0.4 * points))
    to_the_end = rng.random() < (0.45 if length > points / 10 else 0.04)
    start = points - length if to_the_end else int(rng.integers(points // 20, points - length))
    return slice(start, start + length)


def _fault(
    rng: Generator, kind: str, healthy: np.ndarray, span: slice, extent: float, beat: float
) -> np.ndarray:
    own, sign = healthy[span], rng.choice([-1, 1])
    time, middle = np.arange(len(own)), own.mean()
    match kind:
        case "faster" | "slower":
            pace = between(rng, 1.6, 4) ** (1 if kind == "faster" else -1)
            return healthy[(span.start + time * pace).astype(int) % len(healthy)]
        case "mirrored":
            return own[::-1] if abs(np.mean(np.sign(np.diff(own)))) > 0.3 else own
        case "upturned":
            return 2 * middle - own
        case "louder" | "quieter":
            gain = between(rng, 1.6, 5) ** (1 if kind == "louder" else -1)
            pivot = rng.choice([middle, own.min()])
            return pivot + gain * (own - pivot)
        case "frozen":
            level = rng.choice([own[0], healthy.min(), middle, rng.uniform(own.min(), own.max())])
            return np.full(len(own), level) if len(own) > beat else own
        case "noisy":
            return own + extent * between(rng, 0.08, 1) * rng.normal(size=len(own))
        case "smoothed":
            return uniform_filter1d(own, int(beat * rng.uniform(0.3, 1)) + 2)
        case "clipped":
            return sign * np.minimum(sign * own, np.quantile(sign * own, rng.uniform(0.3, 0.7)))
        case "shifted":
            return own + sign * extent * between(rng, 0.25, 4)
        case "foreign":
            shape = cycle(rng, len(own) + 8, max(beat * between(rng, 0.15, 2), 4))[8:]
            return middle + extent * (between(rng, 0.1, 0.6) * shape + rng.choice([0, 0.3]) * sign)
        case "ramp":
            steps = rng.choice([len(own), len(own), int(rng.integers(3, 9))])
            return (
                own + sign * extent * between(rng, 0.7, 8) * (time * steps // len(own) + 1) / steps
            )
        case "bump":
            course = np.hanning(len(own) + 2)[1:-1] ** 0.5 * (1 + 0.3 * wander(rng, len(own), 9))
            return own + sign * extent * between(rng, 0.3, 4) * course
    size = extent * between(rng, 0.3, 6) * rng.uniform(0.8, 1.2, len(own))
    # In a signal that leaps about anyway, a spike shows only where it leaves the range.
    if np.quantile(np.abs(np.diff(healthy)), 0.995) > 0.3 * extent:
        return (healthy.max() if sign > 0 else healthy.min()) + sign * size
    return own + sign * size
