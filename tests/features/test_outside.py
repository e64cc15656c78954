import numpy as np
import pytest

from ssal_core.data.series import Outside
from ssal_core.features.outside import evidence


@pytest.mark.parametrize("length", [1, 5, 40])
def test_noise_is_mostly_no_evidence_and_a_raised_score_is(length):
    score = np.random.default_rng(0).normal(size=20_000)
    score[:length] += 6
    starts = np.arange(0, len(score), length)
    raised, *rest = evidence(Outside.of(None, score), starts, starts + length)
    assert raised > 1.5
    assert np.mean(np.equal(rest, 0)) > 0.6 and np.abs(rest).mean() < 0.1
