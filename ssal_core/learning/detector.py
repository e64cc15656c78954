"""A trained detector that can be saved, loaded safely and applied to new series."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from ssal_core.data.series import Labelling, Series
from ssal_core.errors import SsalError
from ssal_core.features.extract import build_pool, feature_names
from ssal_core.learning.checks import check_settings
from ssal_core.learning.event_types import TypedExamples, assign_types
from ssal_core.learning.labelling import apply_answers, detect
from ssal_core.learning.model import Model, TrainingRows
from ssal_core.learning.settings import Settings

FORMAT, VERSION = "ssal-detector", 1
Values: TypeAlias = pd.DataFrame | pd.Series | np.ndarray


@dataclass(frozen=True, eq=False)
class Detector:
    """Flags points as the app does. 1 means anomalous, and a higher score is more so.

    Its file holds training rows as JSON, which are fitted again on loading: no code, no pickle.
    """

    settings: Settings
    model: Model
    examples: TypedExamples

    def label(self, series: Series) -> Labelling:
        pool = build_pool([series.values], self.settings.feature_spec)
        detection = detect(pool, self.model.probability(pool.features, pool.suspicion), 0)
        labelling = apply_answers(series, pool.point_scores[0], detection, [])
        return assign_types(series.values, labelling, self.examples, self.settings.window)

    def predict(self, values: Values) -> np.ndarray:
        """0 or 1 for each row of one series, given in time order with a column a variable."""
        return self.label(_as_series(values)).labels.anomalous.astype(int)

    def decision_function(self, values: Values) -> np.ndarray:
        """A score from 0 to 1 for each row; flagged rows score over a half."""
        return self.label(_as_series(values)).score

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A flag for each variable of each row, as `ssal_core.evaluate` wants from a model."""
        flags = self.label(_as_series(frame)).labels.by_variable
        return pd.DataFrame(flags, frame.index, frame.columns)

    def to_json(self) -> str:
        rows = vars(self.model.rows)
        return json.dumps(
            {
                "format": FORMAT,
                "version": VERSION,
                "settings": asdict(self.settings),
                "features": feature_names(self.settings),
                "rows": {name: _pack(array) for name, array in rows.items()},
                "shapes": _pack(self.examples.shapes),
                "types": self.examples.types,
            }
        )

    @classmethod
    def load(cls, path: str | Path) -> "Detector":
        path = Path(path)
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] == FORMAT and saved["version"] > VERSION:
                raise SsalError(f"{path.name} was saved by a newer version. Upgrade to use it.")
            settings = Settings.from_json(saved["settings"])
            check_settings(settings)
            if tuple(saved["features"]) != feature_names(settings):
                raise SsalError(
                    f"{path.name} uses other features than this version: export it again."
                )
            rows = TrainingRows(**{name: _unpack(part) for name, part in saved["rows"].items()})
            examples = TypedExamples(_unpack(saved["shapes"]), tuple(saved["types"]))
            return cls(settings, Model(rows, settings.classifier, settings.seed), examples)
        except SsalError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise SsalError(f"{path.name} is not a detector file, or it is damaged.") from error


def _pack(array: np.ndarray) -> dict:
    return {"dtype": array.dtype.name, "shape": array.shape, "values": array.ravel().tolist()}


def _unpack(packed: dict) -> np.ndarray:
    return np.array(packed["values"], packed["dtype"]).reshape(packed["shape"])


def _as_series(values: Values) -> Series:
    table = pd.DataFrame(values)
    if table.empty or table.select_dtypes(exclude=["number", "bool"]).shape[1]:
        raise SsalError("Give one series' numeric variables only, with at least one row.")
    numbers = table.to_numpy(float, na_value=np.nan)
    numbers = np.where(np.isfinite(numbers), numbers, np.nan)
    return Series("", tuple(map(str, table.columns)), numbers, np.arange(len(table)))
