"""Several detectors side by side on the same labelled series, as tables."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ssal_core.data.series import Labels, Series
from ssal_core.errors import SsalError
from ssal_core.evaluation.granularity import UNITS, counts, findings
from ssal_core.evaluation.metrics import Counts, Matches, average_precision
from ssal_core.evaluation.tally import Tally, tally
from ssal_core.learning.final_labels import ModelOutput
from ssal_core.parallel import Progress, no_progress

TABLES = ("summary", "types", "folders", "series")
Detect = Callable[[Series], ModelOutput]


@dataclass(frozen=True, eq=False)
class Scored:
    """One detector's results, counted once for every granularity."""

    model: str
    tallies: list[Tally]
    average_precision: dict[str, float]  # by granularity, where the detector gives scores

    @property
    def incidents(self) -> Matches:
        return sum((each.incidents for each in self.tallies), Matches())


def score_model(
    model: str, dataset: Sequence[Series], detect: Detect, progress: Progress = no_progress
) -> Scored:
    tallies, truths, scores = [], [], []
    for series in dataset:
        if series.truth is None:
            raise SsalError(f"{series.name} has no labels to score against.")
        found = detect(series)
        tallies.append(tally(series.name, series.truth, len(series.variables), found.flags))
        if found.score is not None:
            known = series.truth.known
            truths.append(series.truth.anomalous[known])
            scores.append(np.nan_to_num(found.score[known], nan=-np.inf))
        progress(len(tallies), len(dataset))
    precision = {}
    if len(scores) == len(dataset) and any(truth.any() for truth in truths):
        precision["data_point"] = average_precision(np.concatenate(truths), np.concatenate(scores))
        whole = [(t.any(), s.max()) for t, s in zip(truths, scores, strict=True) if len(t)]
        precision["series"] = average_precision(*map(np.array, zip(*whole, strict=True)))
        if all(each.variables == 1 for each in tallies):
            precision["variable"] = precision["data_point"]
    return Scored(model, tallies, precision)


def merge_types(series: Series) -> Series:
    """The same series with all its anomalies under one type."""
    truth = series.truth
    if truth is None:
        return series
    merged = Labels(truth.codes.clip(max=1), by_variable=truth.by_variable)
    return replace(series, truth=merged)


def tables(results: Sequence[Scored], granularity: str) -> dict[str, pd.DataFrame]:
    """The tables `summary`, `types`, `folders` and `series`, each with a `model` column.

    The last two columns say what is counted, and so what the unit of `f1` is.
    """
    rows = defaultdict(list)
    for result in results:
        model = {"model": result.model}
        for kind, found in findings(result.model, result.tallies, granularity).items():
            rows["types"].append(model | {"type": kind} | vars(found))
        average = {"average_precision": result.average_precision.get(granularity, np.nan)}
        rows["summary"].append(model | _figures(result.tallies, granularity) | average)
        folders = defaultdict(list)
        for each in result.tallies:
            folders[each.series.rpartition("/")[0] or "(top level)"].append(each)
            rows["series"].append(model | {"series": each.series} | _figures([each], granularity))
        for folder, members in folders.items():
            rows["folders"].append(model | {"folder": folder} | _figures(members, granularity))
    about = {"granularity": granularity, "unit": UNITS[granularity]}
    return {name: pd.DataFrame(rows[name]).assign(**about) for name in TABLES}


def _figures(tallies: Sequence[Tally], granularity: str) -> dict[str, float]:
    total = sum((counts(each, granularity) for each in tallies), Counts())
    incidents = sum((each.incidents for each in tallies), Matches())
    return vars(total) | {
        "precision": total.precision,
        "recall": total.recall,
        "f1": total.f1,
        "event_f1": incidents.f1,
        "incident_f1": incidents.incident_f1,
        "incidents_found": incidents.found,
        "incidents_missed": incidents.missed,
        "incidents_false": incidents.false,
    }
