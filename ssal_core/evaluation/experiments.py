"""A grid of simulated runs: presets × strategies × self-training modes × seeds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ssal_core.data.series import Series
from ssal_core.errors import SsalError
from ssal_core.evaluation.simulation import EXACT, Expert, Simulation
from ssal_core.learning.learner import Description
from ssal_core.learning.methods import LEARNERS
from ssal_core.learning.registries import REGISTRIES, Entries, adopt
from ssal_core.learning.setting_specs import check_settings
from ssal_core.learning.settings import PRESETS, Settings
from ssal_core.parallel import Progress, no_progress, spread

HEADINGS = {  # of a summary's figures
    "seeds": "Seeds",
    "answers": "Answers",
    "actions": "Keys and drags",
    "work": "Share of the work by hand",
    "label_point_f1": "Point F1 of the labels",
    "label_event_f1": "Event F1 of the labels",
    "mean_f1": "Window F1, mean",
    "worst_f1": "Window F1, worst seed",
    "scored_seeds": "Seeds with anomalies to find",
    "pool_f1": "Window F1 on the training series",
    "wrong_pseudo_labels": "Wrong pseudo-labels",
    "runs_stopped": "Runs whose stop rule fired",
    "stopped_at": "At this many answers (median)",
    "seconds_a_round": "Seconds a round",
}


@dataclass(frozen=True, eq=False)
class Run:
    variant: str
    seed: int
    rounds: list[dict[str, Any]]  # each a `RoundRecord`
    predictions: pd.DataFrame  # series, start, flag: the held-out windows after the last answer

    def rows(self) -> list[dict[str, Any]]:
        return [{"variant": self.variant, "seed": self.seed, **each} for each in self.rounds]


def variants(
    presets: Sequence[str], strategies: Sequence[str], modes: Sequence[str], **changes: Any
) -> dict[str, Settings]:
    """Every combination by name. Without strategies or modes, or for "", a preset keeps its own."""
    grid = {}
    for preset, strategy, mode in product(presets, strategies or [""], modes or [""]):
        base = replace(PRESETS[preset], **changes)
        settings = replace(
            base, strategy=strategy or base.strategy, self_training=mode or base.self_training
        )
        check_settings(settings)
        name = preset if settings.learner == PRESETS[preset].learner else settings.learner
        grid[f"{name}, {settings.strategy}, {settings.self_training}"] = settings
    return grid


def run_grid(
    dataset: Sequence[Series],
    grid: Mapping[str, Settings],
    seeds: int,
    answers: int | None,
    expert: Expert = EXACT,
    progress: Progress = no_progress,
    halted: Callable[[], bool] = bool,
    work: float | None = None,
) -> Iterator[Run]:
    """Yield each run as it ends: at `answers`, at that share of the hand `work`, or by its rule.

    `halted` is asked in the workers after every round.
    """
    labelled = [series for series in dataset if series.truth is not None]
    if not any(series.truth is not None and series.truth.anomalous.any() for series in labelled):
        raise SsalError("The simulated expert needs labels, and this data has no labelled anomaly.")
    done, total = 0, len(grid) * seeds
    for spec, first in {settings.described_by: settings for settings in grid.values()}.items():
        waiting = partial(_hold, progress, done, total)
        description = LEARNERS[first.learner].describe(labelled, first, waiting)
        tasks = [
            (name, replace(settings, seed=seed))
            for name, settings in grid.items()
            for seed in range(seeds)
            if settings.described_by == spec
        ]
        task = partial(_run, REGISTRIES, labelled, description, expert, (answers, work), halted)
        for run in spread(task, tasks, light=len(tasks) == 1):
            done += 1
            progress(done, total)
            yield run


def summarise(rounds: pd.DataFrame) -> pd.DataFrame:
    """For each variant, where its runs ended: mean and worst F1, and when the stop rule fired.

    A run with nothing to find has no F1, and counts in `seeds` but not in `scored_seeds`.
    """
    runs = ["variant", "seed"]
    last = rounds.groupby(runs, sort=False).tail(1).set_index(runs)
    last["stopped_at"] = rounds[rounds["stop"]].groupby(runs)["answers"].min()
    last["seconds"] = rounds.groupby(runs)["seconds"].mean()
    return (
        last.groupby("variant", sort=False)
        .agg(
            seeds=("f1", "size"),
            scored_seeds=("f1", "count"),
            answers=("answers", "mean"),
            f1_unit=("f1_unit", "first"),
            mean_f1=("f1", "mean"),
            worst_f1=("f1", "min"),
            pool_f1=("pool_f1", "mean"),
            actions=("actions", "mean"),
            work=("work", "mean"),
            label_point_f1=("label_point_f1", "mean"),
            label_event_f1=("label_event_f1", "mean"),
            wrong_pseudo_labels=("wrong_pseudo_labels", "mean"),
            runs_stopped=("stopped_at", "count"),
            stopped_at=("stopped_at", "median"),
            seconds_a_round=("seconds", "mean"),
        )
        .reset_index()
    )


def presentable(summary: pd.DataFrame) -> pd.DataFrame:
    """As text, with a column for each variant, since there are more figures than fit in a line."""

    def written(name: str) -> pd.Series:
        form = (
            "{:.1%}"
            if name == "work"
            else "{:.3f}"
            if "f1" in name or "seconds" in name
            else "{:,.0f}"
        )
        return summary[name].map(form.format, na_action="ignore").astype(object).fillna("–")

    rows = {heading: written(name) for name, heading in HEADINGS.items()}
    return pd.DataFrame(rows).set_index(summary["variant"].to_numpy()).T


def across_seeds(rounds: pd.DataFrame, measure: str, along: str) -> pd.DataFrame:
    """One variant's rounds, with a column for each seed. A figure stands until the next."""
    latest = rounds.drop_duplicates(["seed", along], keep="last")
    return latest.pivot(index=along, columns="seed", values=measure).ffill()


def _hold(progress: Progress, done: int, total: int, *_: int) -> None:
    progress(done, total)  # no run has ended, but the caller may want to cancel


def _run(
    registries: Entries,
    dataset: Sequence[Series],
    description: Description,
    expert: Expert,
    budget: tuple[int | None, float | None],
    halted: Callable[[], bool],
    task: tuple[str, Settings],
) -> Run:
    adopt(registries)
    (name, settings), (answers, work) = task, budget
    simulation = Simulation(dataset, settings, expert, description)
    rounds = []
    for record in simulation.rounds(answers, work=work):
        rounds.append(asdict(record))
        if halted():
            break
    if settings.start_count and not expert.quick and len(rounds) > 1:
        del rounds[0]  # a method with a starting set has no model of its own before that
    learner, windows = simulation.learner, simulation.learner.windows
    held = ~learner.trainable[windows.series]
    predictions = {
        "series": np.array(learner.timeline.names)[windows.series[held]],
        "start": windows.starts[held],
        "flag": learner.survey().flags[held].astype(int),
    }
    return Run(name, settings.seed, rounds, pd.DataFrame(predictions))
