"""Several detectors side by side on the same labelled series, as tables."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ssal_core.data.series import Labels, Series
from ssal_core.errors import SsalError
from ssal_core.evaluation.granularity import counts, findings
from ssal_core.evaluation.metrics import Counts, share
from ssal_core.evaluation.tally import Tally, tally
from ssal_core.learning.final_labels import ModelOutput
from ssal_core.parallel import Progress, no_progress

Detect = Callable[[Series], ModelOutput]


@dataclass(frozen=True, eq=False)
class Scored:
    """One detector's results, counted once for every granularity."""

    model: str
    tallies: list[Tally]
    average_precision: dict[str, float]  # by granularity, where the detector gives scores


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
            scores.append(np.nan_to_num(found.score[known], nan=np.finfo(found.score.dtype).min))
        progress(len(tallies), len(dataset))
    precision = {}
    if len(scores) == len(dataset) and any(truth.any() for truth in truths):
        from sklearn.metrics import average_precision_score as average

        precision["data_point"] = average(np.concatenate(truths), np.concatenate(scores))
        precision["series"] = average([t.any() for t in truths], [s.max() for s in scores])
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
    """The tables `summary`, `types`, `folders` and `series`, each with a `model` column."""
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
    return {name: pd.DataFrame(rows[name]) for name in ("summary", "types", "folders", "series")}


def _figures(tallies: Sequence[Tally], granularity: str) -> dict[str, float]:
    total = sum((counts(each, granularity) for each in tallies), Counts())
    recall = share(sum(t.events_found for t in tallies), sum(t.events for t in tallies))
    precision = share(sum(t.true_alarms for t in tallies), sum(t.alarms for t in tallies))
    scores = {
        "precision": total.precision,
        "recall": total.recall,
        "f1": total.f1,
        "event_f1": share(2 * precision * recall, precision + recall),
    }
    if total == Counts():  # nothing to find and nothing flagged: a 0 would read as a failure
        scores = dict.fromkeys(scores, np.nan)
    return vars(total) | scores


def outcomes(series: Series, detection: ModelOutput) -> dict[str, np.ndarray]:
    """Which points are hits, misses and false alarms."""
    assert series.truth is not None
    flagged, truth = detection.flags.reshape(len(series), -1).any(axis=1), series.truth.anomalous
    flagged &= series.truth.known
    return {"hit": flagged & truth, "miss": ~flagged & truth, "false_alarm": flagged & ~truth}


def describe_scope(dataset: Sequence[Series], held_out_only: bool) -> str:
    """One sentence on what the flags are scored against."""
    which = "held-out series, which the model never learned from" if held_out_only else "series"
    made = " The data is generated." if any(series.generated for series in dataset) else ""
    points = sum(int(series.truth.known.sum()) for series in dataset if series.truth)
    return (
        f"Each model's own flags are scored against the labels that came with the data, on "
        f"{len(dataset):,} {which} ({points:,} points).{made}"
    )
