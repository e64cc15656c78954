"""Time the 162 features and the classic eleven against reading the same CSV files with pandas."""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ssal_core.data.read import read_data
from ssal_core.features.extract import feature_table
from ssal_core.features.spec import FeatureSpec


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with one CSV file for each series")
    parser.add_argument("--repeats", type=int, default=9)
    args = parser.parse_args()
    dataset = read_data(args.data).series
    files = [args.data / f"{series.name}.csv" for series in dataset]
    jobs = {
        "pandas.read_csv": lambda: [pd.read_csv(file) for file in files],
        "pool": partial(feature_table, dataset, FeatureSpec(feature_set="pool")),
        "classic": partial(feature_table, dataset, FeatureSpec(feature_set="classic")),
    }
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in jobs}
    for _ in range(args.repeats):  # in turns, so that a busy moment slows all alike
        for name, job in jobs.items():
            wall, cpu = time.perf_counter(), time.process_time()
            job()
            times[name].append((time.perf_counter() - wall, time.process_time() - cpu))
    reading = np.median(times["pandas.read_csv"], axis=0)
    for name, each in times.items():
        seconds = np.median(each, axis=0)
        (wall, cpu), (wall_ratio, cpu_ratio) = seconds, seconds / reading
        print(f"{name:16} {wall:.2f} s ({wall_ratio:.2f}×), CPU {cpu:.2f} s ({cpu_ratio:.2f}×)")


if __name__ == "__main__":
    main()
