"""The labelled windows that feature selection works on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ssal_core.data.series import Series
from ssal_core.errors import SsalError
from ssal_core.features.extract import feature_table
from ssal_core.features.selection import Score, Selection, cross_validate, select_features
from ssal_core.features.selection.scoring import shuffled_folds
from ssal_core.features.spec import FeatureSpec
from ssal_core.features.windows import Windows
from ssal_core.learning.expert import true_windows
from ssal_core.learning.verdicts import UNKNOWN
from ssal_core.learning.windows.classifiers import CLASSIFIERS
from ssal_core.parallel import Progress, no_progress

F1_UNIT = {"f1_unit": "window"}


@dataclass(frozen=True, eq=False)
class Study:
    spec: FeatureSpec
    features: np.ndarray
    names: list[str]
    labels: np.ndarray
    series: np.ndarray

    def select(
        self, classifier: str, sizes: tuple[int, int], quick: bool, progress: Progress = no_progress
    ) -> Selection:
        rows = self.features, self.names, self.labels, self.series, CLASSIFIERS[classifier](0)
        tsfel = self.spec.feature_set == "tsfel"
        return select_features(*rows, sizes=sizes, quick=quick, tsfel=tsfel, progress=progress)

    def score(self, classifier: str, progress: Progress = no_progress) -> Score:
        estimator = CLASSIFIERS[classifier](0)
        return cross_validate(self.features, self.labels, self.series, estimator, 0, progress)


def prepare_study(
    dataset: Sequence[Series],
    spec: FeatureSpec,
    answered: np.ndarray | None = None,
    progress: Progress = no_progress,
) -> Study:
    """Describe the windows that `answered` labels or, without it, those with hidden labels."""
    windows = Windows.over([len(series) for series in dataset], spec.window, spec.overlap)
    labels = answered
    if labels is None:
        if all(series.truth is None for series in dataset):
            raise SsalError("Feature selection needs labels, and this data has none.")
        labels = true_windows(dataset, windows)
    labelled = labels != UNKNOWN
    shuffled_folds(labels[labelled].astype(int), 0)  # too few labels: say so before the slow part
    needed = np.unique(windows.series[labelled])
    table = feature_table([dataset[position] for position in needed], spec, progress)
    table = table[labelled[np.isin(windows.series, needed)]].drop(columns=["series", "start"])
    features = table.to_numpy(np.float32)
    return Study(spec, features, list(table.columns), labels[labelled], windows.series[labelled])


def steps_table(selection: Mapping[str, Any]) -> pd.DataFrame:
    """From a `Selection`'s fields. The last step may be a feature that gained too little."""
    steps = pd.DataFrame(selection["steps"]).astype(
        {"f1_by_series": float, "f1_by_series_sd": float}
    )
    return steps.assign(chosen=steps["added"].isin(selection["chosen"]), **F1_UNIT)
