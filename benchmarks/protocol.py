"""What every accuracy figure shares: the data, the splits, the seeds and the simulated expert."""

import argparse
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ssal_core.data.read import read_data
from ssal_core.data.series import Series, runs
from ssal_core.evaluation.metrics import HALF, Counts, Matches
from ssal_core.evaluation.simulation import EXACT, Expert, Simulation
from ssal_core.features.candidates.network import use_weights
from ssal_core.learning.events.learner import EventLearner
from ssal_core.learning.events.tuning import Tuning
from ssal_core.learning.learner import Learner
from ssal_core.learning.methods import LEARNERS
from ssal_core.learning.settings import Settings

HOLDOUT = 0.3


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="a file, folder or archive with labels")
    parser.add_argument("--seeds", type=int, default=10, help="how many, counting from 0")
    parser.add_argument(
        "--model",
        type=Path,
        help="such as FOLDER/without-kpi: the weights and numbers that training left in FOLDER",
    )
    return parser


def load(args: argparse.Namespace) -> list[Series]:
    """The data. A `--model` is put in place of the one that ships."""
    if args.model:
        use_weights(np.load(args.model.with_suffix(".npz")))
        EventLearner.tuning = Tuning(**json.loads(args.model.with_suffix(".json").read_text()))
    return read_data(args.data).series


def simulations(
    dataset: Sequence[Series],
    settings: Settings,
    seeds: int,
    expert: Expert = EXACT,
    method: type[Learner] | None = None,
    holdout: float = HOLDOUT,
    kind: type[Simulation] = Simulation,
) -> Iterator[Simulation]:
    """The runs of `ssal simulate`. A seed gives the same split whatever the settings."""
    description = LEARNERS[settings.learner].describe(dataset, settings)
    for seed in range(seeds):
        own = replace(settings, seed=seed, holdout=holdout)
        yield kind(dataset, own, expert, description, method)


def score(labels: Mapping[str, ArrayLike], truth: Mapping[str, np.ndarray]) -> tuple[float, float]:
    """Point F1 and event F1, of flags by series."""
    pairs = [(np.asarray(labels[name], bool), wanted) for name, wanted in truth.items()]
    points = sum(starmap(Counts.of, pairs), Counts())
    events = sum((Matches.of(runs(own), runs(wanted), HALF) for own, wanted in pairs), Matches())
    return points.f1, events.f1


def mean_and_worst(scores: Sequence[float]) -> str:
    return f"{np.nanmean(scores):.3f} ({np.nanmin(scores):.3f})"


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(cells: Sequence[str]) -> None:
    print_row(cells)
    print("|---" * len(cells) + "|")
