import pytest

from ssal_core.learning.windows.state import Retraining
from ssal_core.learning.windows.stopping import STOP_RULES
from tests.learning.rounds import round_of


@pytest.mark.parametrize(
    ("labelled", "classified", "stops"),
    [
        (20, [9], True),
        (11, [9, 0, 0, 0, 0, 0], True),
        (10, [9, 0, 0, 0, 0, 0], False),
        (11, [9, 0, 0, 0, 0], False),
        (11, [9, 0, 0, 0, 1, 0, 0], False),
        (11, [0, 0, 0, 0, 0], False),  # the starting pair was not asked for
    ],
)
def test_the_classic_rule(labelled, classified, stops):
    state = round_of(range(20), [0] * 20, pseudo=dict.fromkeys(range(labelled), 0))
    steps = [
        Retraining(0, 0),
        *(Retraining(2 + asked, count) for asked, count in enumerate(classified)),
    ]
    assert bool(STOP_RULES["classic"](state, steps)) == stops
