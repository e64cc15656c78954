"""A trained detector that can be saved, loaded safely and applied to new series."""

import json
import warnings
import zlib
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from ssal_core.data.clock import long_gaps
from ssal_core.data.frames import Frame, is_named, series_from
from ssal_core.data.merging import Merged
from ssal_core.data.options import ReadOptions
from ssal_core.data.ranges import blanked_in
from ssal_core.data.series import FinalLabels, Series, runs
from ssal_core.errors import SsalError
from ssal_core.features.extract import feature_names
from ssal_core.learning.acquaintance import Acquaintance, Known, digest
from ssal_core.learning.detector_versions import upgraded
from ssal_core.learning.event_types import TypedExamples, assign_types
from ssal_core.learning.final_labels import ModelOutput, apply_answers
from ssal_core.learning.learner import Model
from ssal_core.learning.methods import LEARNERS
from ssal_core.learning.setting_specs import check_settings
from ssal_core.learning.settings import Settings
from ssal_core.learning.verdicts import THRESHOLD

FORMAT, VERSION = "ssal-detector", 3


@dataclass(frozen=True, eq=False)
class Detector:
    """Flags points as the app's model does. 1 means anomalous, and a higher score is more so.

    Get one from `Labeler.detector` or `Detector.load`. Its file is JSON with numbers and names,
    among them each series' recent values, and no code.
    """

    settings: Settings
    model: Model
    examples: TypedExamples
    known: Known = field(default_factory=Known)
    read_options: ReadOptions = field(default_factory=ReadOptions)

    def label(self, series: Series) -> FinalLabels:
        return self.judge(series)[0]

    def judge(self, series: Series) -> tuple[FinalLabels, str | None]:
        """The labels, with the series' past where it is known; and why not, if it has none."""
        merged = self.known.with_past(series)
        whole = merged.series if merged and len(merged.series) > len(series) else series
        if problem := self.known.too_short(whole):
            none = np.zeros(series.values.shape, np.float32)
            found = ModelOutput(none > 0, np.full(len(series), np.nan, np.float32), none)
        elif merged is None or whole is series:
            found = self.model.detect(
                replace(series, name=merged.series.name) if merged else series
            )
        else:
            found = self._after_their_past(merged, series.variables)
        labelling = apply_answers(series, found, [])
        return assign_types(series, labelling, self.examples, self.settings.window), problem

    def _after_their_past(self, merged: Merged, variables: tuple[str, ...]) -> ModelOutput:
        """New rows lack hindsight, so a flag must also hold without the past's first third."""
        whole, rows = merged.series, merged.new_rows
        found = self.model.detect(whole)
        if rows[0] and found.flags[rows[0] - 1].any() and long_gaps(whole.times)[rows[0] - 1]:
            # An event at the end of an old past would otherwise reach into every later day.
            last_event = runs(found.flags[: rows[0]].max(axis=1))[-1]
            whole = replace(whole, values=blanked_in(whole.values, [last_event], np.nan))
            found = self.model.detect(whole)
        assert found.score is not None and found.blame is not None
        names = variables if len(whole.variables) > 1 else whole.variables
        own = np.ix_(rows, np.array([whole.variables.index(name) for name in names]))
        flags, score, cut = found.flags[own], found.score[rows], rows[0] // 3
        nearer = whole.from_row(cut)
        if flags.any() and cut and not self.known.too_short(nearer):
            second = self.model.detect(nearer).score
            assert second is not None
            score = np.minimum(score, second[rows - cut])
        return ModelOutput(flags & (score > THRESHOLD)[:, None], score, found.blame[own])

    def predict(self, values: Frame, name: str = "", outside: Frame | None = None) -> np.ndarray:
        """0 or 1 for each row of one series. One too short to judge gets a warning, and zeros.

        Parameters
        ----------
        values
            An array, Series or DataFrame with a column for each variable. A DatetimeIndex gives
            the times; otherwise the rows are in time order.
        name
            That of a series which was labelled. The rows are then judged against its past, so a
            day is enough. If only one series was labelled, rows with dates need no name.
        outside
            Your own detector's scores or flags on these rows, as for `Labeler`.
        """
        labelling, places = self._label_table(values, name, outside)
        return labelling.labels.anomalous[places].astype(int)

    def decision_function(
        self, values: Frame, name: str = "", outside: Frame | None = None
    ) -> np.ndarray:
        """A score from 0 to 1 for each row, as in `predict`, or NaN if there are too few to judge.

        Flagged rows score over a half.
        """
        labelling, places = self._label_table(values, name, outside)
        return labelling.score[places]

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A flag for each variable of each row, as `ssal_core.evaluate` wants from a model."""
        labelling, places = self._label_table(frame, "")
        assert labelling.labels.by_variable is not None
        return pd.DataFrame(labelling.labels.by_variable[places], frame.index, frame.columns)

    def mismatch(self, series: Series) -> str | None:
        """A sentence, if no series that it learned from has these variables."""
        learned = self._learned_variables
        if not learned or set(series.variables) in map(set, learned):
            return None
        theirs = "; ".join(", ".join(names) for names in list(learned)[:3])
        return f"The detector learned on {theirs}, and was given {', '.join(series.variables)}."

    @cached_property
    def _learned_variables(self) -> list[tuple[str, ...]]:
        return list(dict.fromkeys(tuple(each.variables) for each in self.known.series))

    def _label_table(
        self, values: Frame, name: str, outside: Frame | None = None
    ) -> tuple[FinalLabels, np.ndarray]:
        series, places = series_from(values, name, outside)
        known = {each.digest: each for each in self.known.series}.get(digest(series))
        if not name and series.dated and len(self.known.series) == 1:
            series = replace(series, name=self.known.series[0].name)
        if known and name in ("", known.name):
            series = replace(series, name=known.name, variables=tuple(known.variables))
            if known.clock and not series.dated:
                times = known.clock[0] + known.clock[1] * np.arange(len(series))
                series = replace(series, times=times.astype("datetime64[us]"))
        elif not is_named(values):
            own = self.known.by_name.get(name)
            alike = [tuple(own.variables)] if own else self._learned_variables
            fitting = (each for each in alike if len(each) == len(series.variables))
            series = replace(series, variables=tuple(next(fitting, series.variables)))
        labelling, too_short = self.judge(series)
        for problem in filter(None, (self.mismatch(series), too_short)):
            warnings.warn(problem, stacklevel=3)
        return labelling, places

    def to_json(self) -> str:
        """The text of its file."""
        return json.dumps(
            {
                "format": FORMAT,
                "version": VERSION,
                "settings": asdict(self.settings),
                "features": _features(self.settings),
                "rows": {name: _pack(array) for name, array in self.model.arrays().items()},
                "shapes": _pack(self.examples.shapes),
                "types": self.examples.types,
                "type_variables": self.examples.variables,
                "known": [each.to_json() for each in self.known.series],
                "read_options": self.read_options.to_json(),
            }
        )

    @classmethod
    def load(cls, path: str | Path) -> Detector:
        """Read a file that the Export page, `ssal export` or `to_json` wrote."""
        path = Path(path)
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] == FORMAT and saved["version"] > VERSION:
                raise SsalError(f"{path.name} was saved by a newer version. Upgrade to use it.")
            saved["rows"] = {name: _unpack(part) for name, part in saved["rows"].items()}
            saved = upgraded(saved)
            settings = Settings.from_json(saved["settings"])
            check_settings(settings)
            if tuple(saved["features"]) != _features(settings):
                raise SsalError(
                    f"{path.name} uses other features than this version: export it again."
                )
            typed = tuple(saved["types"]), tuple(saved["type_variables"])
            return cls(
                settings,
                LEARNERS[settings.learner].load_model(saved["rows"], settings),
                TypedExamples(_unpack(saved["shapes"]), *typed),
                Known(tuple(map(Acquaintance.from_json, saved["known"]))),
                ReadOptions.from_json(saved["read_options"]),
            )
        except SsalError:
            raise
        except (
            ValueError,
            KeyError,
            TypeError,
            AttributeError,
            EOFError,
            BadZipFile,
            zlib.error,
        ) as error:
            raise SsalError(f"{path.name} is not a detector file, or it is damaged.") from error


def _features(settings: Settings) -> tuple[str, ...]:
    """Those that must be as they were. The event learner takes whichever traits a file has."""
    return feature_names(settings) if settings.learner == "windows" else ()


def _pack(array: np.ndarray) -> dict[str, Any]:
    return {"dtype": array.dtype.name, "shape": array.shape, "values": array.ravel().tolist()}


def _unpack(packed: dict) -> np.ndarray:
    return np.array(packed["values"], packed["dtype"]).reshape(packed["shape"])
