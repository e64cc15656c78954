"""Choose a few features from many: drop the correlated, then add the best one by one."""

from ssal_core.features.selection.scoring import Score, cross_validate
from ssal_core.features.selection.search import Selection, SelectionStep, select_features

__all__ = ["Score", "Selection", "SelectionStep", "cross_validate", "select_features"]
