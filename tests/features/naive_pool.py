"""The pool as the method defines it, one window at a time: slow and obvious."""

import statistics as exact  # exact arithmetic, so a flat window's SD is exactly 0

import numpy as np


def mean(values):
    return exact.mean(values) if len(values) else 0.0


def median(values):
    return exact.median(values) if len(values) else 0.0


def sd(values):
    return exact.pstdev(values) if len(values) else 0.0


def skew(values):
    centre, spread = mean(values), sd(values)
    return mean([((value - centre) / spread) ** 3 for value in values]) if spread else 0.0


def naive_pool(values, size, overlap, signal):
    """A dictionary of features for each window."""

    def part(start, stop):
        points = values[max(start, 0) : stop]
        return (np.abs(np.diff(points)) if signal == "differences" else points).tolist()

    starts = list(range(0, len(values) - size + 1, size // 2 if overlap else size))
    if starts[-1] + size < len(values):
        starts.append(len(values) - size)
    windows = [part(start, start + size) for start in starts]
    means, sds, skews = ([each(window) for window in windows] for each in (mean, sd, skew))
    whole = part(0, len(values))
    rows = []
    for i, (start, window) in enumerate(zip(starts, windows, strict=True)):
        stop = start + size
        earlier = means[max(i - 11, 0) : max(i - 1, 0)] if overlap else means[max(i - 5, 0) : i]
        centres = {
            "series_mean": mean(whole),
            "series_median": median(whole),
            "series_median_of_means": median(means),
            "series_max_of_means": max(means),
            "history_mean": mean(part(0, stop)),
            "history_median": median(part(0, stop)),
            "history_median_of_means": median(means[:i]),
            "recent_mean": mean(part(stop - 6 * size, stop)),
            "recent_median": median(part(stop - 6 * size, stop)),
            "recent_median_of_means": median(earlier),
            "window_mean": mean(window),
            "window_median": median(window),
        }
        reaches = {
            "mean_sd": ((3, 4, 5), mean(sds)),
            "max_sd": ((1, 2, 3), max(sds)),
            "history_sd": ((3, 4, 5), sd(part(0, start))),
            "recent_sd": ((3, 4, 5), sd(part(start - int((5.5 if overlap else 5) * size), start))),
            "window_sd": ((1,), sds[i]),
        }
        row = {
            f"outside_{name}_{k}_{kind}": (
                sum(abs(value - centre) > k * reach for value in window) / len(window)
                if reach
                else 0
            )
            for name, centre in centres.items()
            for kind, (multiples, reach) in reaches.items()
            for k in multiples
        }
        low, high = min(window), max(window)
        for name, value in (("mean", mean(window)), ("median", median(window))):
            row[f"{name}_in_range"] = (value - low) / (high - low) if high > low else 0.5
            row[f"{name}_over_max"] = value / high if high else 0.5
        rows.append({**row, "skew": skews[i], "skew_gap": mean(skews) - skews[i]})
    return rows
