"""VUS-PR against a slow version that goes threshold by threshold."""

import numpy as np
import pytest

from ssal_core.data.series import runs
from ssal_core.evaluation.ranking import NO_PERIOD, THRESHOLDS, tolerance, vus_pr


def slow_area(scores, anomalous, width):
    points, reach = len(scores), width // 2
    nearness, zones = np.zeros(points), []
    for start, stop in runs(anomalous):
        for distance in range(1, reach + 1):
            for point in (start - distance, stop - 1 + distance):
                if 0 <= point < points:
                    nearness[point] += np.sqrt(1 - distance / width)
        if zones and start - reach < zones[-1][1]:
            zones[-1][1] = stop + reach
        else:
            zones.append([max(start - reach, 0), stop + reach])
    credit = np.where(anomalous, 1, nearness.clip(0, 1))
    area = before = 0
    for rank in np.linspace(0, points - 1, THRESHOLDS).astype(int):
        flagged = scores >= np.sort(scores)[::-1][rank]
        right, nearly = credit[flagged].sum(), credit[flagged & ~anomalous].sum()
        met = np.mean([flagged[start:stop].any() for start, stop in zones])
        recall = min(right / (anomalous.sum() + nearly / 2), 1) * met
        area, before = area + (recall - before) * right / flagged.sum(), recall
    return area


@pytest.mark.parametrize("seed", range(4))
def test_it_is_the_mean_area_over_the_tolerances(seed):
    rng = np.random.default_rng(seed)
    anomalous = np.convolve(rng.random(300) < 0.03, np.ones(3), "same") > 0
    scores = (rng.random(300) + 0.4 * anomalous).round(2)
    expected = np.mean([slow_area(scores, anomalous, width) for width in range(9)])
    assert vus_pr(scores, anomalous, 8) == pytest.approx(expected)


def test_the_tolerance_is_the_period():
    assert tolerance(np.sin(2 * np.pi * np.arange(3000) / 48)) == 48
    assert tolerance(np.arange(3000.0)) == NO_PERIOD
