"""What every accuracy figure shares: the data, the splits, the seeds and the simulated expert."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ssal_core.data.read import read_data
from ssal_core.data.series import Series
from ssal_core.evaluation.simulation import Simulation
from ssal_core.features.extract import Pool, build_pool
from ssal_core.learning.settings import Settings

HOLDOUT = 0.3


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="a file, folder or archive with labels")
    parser.add_argument("--seeds", type=int, default=10, help="how many, counting from 0")
    parser.add_argument(
        "--third", action="store_true", help="only every third series by name, from the third"
    )
    return parser


def load(args: argparse.Namespace) -> list[Series]:
    dataset = sorted(read_data(args.data).series, key=lambda series: series.name)
    return dataset[2::3] if args.third else dataset


def pool_for(dataset: Sequence[Series], settings: Settings) -> Pool:
    return build_pool([series.values for series in dataset], settings.feature_spec)


def simulations(
    dataset: Sequence[Series], settings: Settings, seeds: int, wrong_share: float = 0.0
) -> Iterator[Simulation]:
    """One for each seed. A seed gives the same split whatever the settings."""
    pool = pool_for(dataset, settings)
    for seed in range(seeds):
        yield Simulation(dataset, pool, replace(settings, seed=seed, holdout=HOLDOUT), wrong_share)


def mean_and_worst(scores: Sequence[float]) -> str:
    return f"{np.mean(scores):.3f} ({min(scores):.3f})"


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(cells: Sequence[str]) -> None:
    print_row(cells)
    print("|---" * len(cells) + "|")
