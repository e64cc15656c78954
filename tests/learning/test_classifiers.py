import subprocess
import sys

import numpy as np
import pytest

from ssal_core.learning.windows.classifiers import CLASSIFIERS
from tests.learning.rounds import two_clouds

each_classifier = pytest.mark.parametrize("make", CLASSIFIERS.values(), ids=CLASSIFIERS)


@each_classifier
def test_one_row_of_each_class_is_enough(make):
    rows = np.array([[0.0, 5], [1, 5]])
    assert make(0).fit(rows, [0, 1], np.ones(2)).predict(rows).tolist() == [0, 1]


@each_classifier
def test_identical_rows_that_disagree_still_give_probabilities(make):
    rows = np.ones((2, 3))
    assert make(0).fit(rows, [0, 1]).predict_proba(rows).sum(axis=1) == pytest.approx(1)


@each_classifier
def test_it_learns_whatever_the_scale_and_the_same_seed_repeats(make):
    (features, truth), (unseen, expected) = two_clouds(1600), two_clouds(seed=1)
    scale = [1e-3, 1, 1e4]
    first, second = (
        make(7).fit(features * scale, truth.astype(int)).predict_proba(unseen * scale)
        for _ in range(2)
    )
    np.testing.assert_array_equal(first, second)
    assert np.mean(first.argmax(axis=1) == expected) > 0.9


def test_scikit_learn_is_not_imported_until_needed():
    code = "import sys, ssal_core.labeler, ssal_core.features.selection; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "tsfel"} & set(loaded)
