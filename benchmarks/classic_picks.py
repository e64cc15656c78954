"""Time each strategy's pick, and measure memory, with every window unlabelled."""

import argparse
import resource
import sys
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np

from ssal_core.data.read import read_data
from ssal_core.evaluation.simulation import Simulation
from ssal_core.learning.settings import PRESETS
from ssal_core.learning.windows.state import LoopState
from ssal_core.learning.windows.strategies import STRATEGIES, Strategy


def measure(strategy: Strategy, state: LoopState) -> tuple[float, float, float]:
    """Seconds, CPU seconds, and the megabytes that the pick itself takes."""
    offered = np.flatnonzero(state.unlabelled)
    wall, cpu = time.perf_counter(), time.process_time()
    strategy(state, offered, np.random.default_rng(0))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    tracemalloc.start()  # in a run of its own, since tracing slows it
    strategy(state, offered, np.random.default_rng(0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return wall, cpu, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    dataset = read_data(parser.parse_args().data).series
    print("The worse of two rounds: after the starting pair, and with all margins tied.")
    for feature_set in ("classic", "residual"):
        settings = replace(
            PRESETS["classic"], feature_set=feature_set, self_training="none", holdout=0
        )
        simulation = Simulation(dataset, settings)
        list(simulation.rounds(settings.start_count))
        started, pool = simulation.learner.loop.state, simulation.learner.loop.pool
        tied = replace(started, probability=np.full_like(started.probability, 0.5))
        print(f"{feature_set}: {started.unlabelled.sum()} windows, {len(pool.names)} features")
        for name, strategy in STRATEGIES.items():
            wall, cpu, megabytes = np.max([measure(strategy, s) for s in (started, tied)], axis=0)
            print(f"  {name:22} {wall:.3f} s, CPU {cpu:.3f} s, {megabytes:.0f} MB")
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    print(f"Peak memory of the whole process: {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
