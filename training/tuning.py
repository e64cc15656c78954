"""Choose the numbers of the event learner's `Tuning`, and print them.

Each draw takes every number from its range and is tried on every labelled folder. One run is too
noisy to pick a winner, so a parabola is fitted for each number, and its peak is taken.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from sklearn.linear_model import Ridge

from ssal_core.data.read import read_data
from ssal_core.features.candidates.network import use_weights
from ssal_core.learning.events.tuning import Tuning
from ssal_core.learning.settings import Settings
from ssal_core.parallel import forked
from training.trials import Trial

RANGES = {
    "dismissal": (0.5, 1),
    "size_reach": (1, 3),
    "prior_reach": (2.5, 7),
    "unlikely_share": (0.25, 1),
    "trait_reach": (2.5, 7),
    "flag_reach": (1.2, 3.5),
    "kind_in_folder": (0.5, 5),
    "shape_in_folder": (1.5, 12),
    "twin_in_folder": (8, 32),
    "sure_prior": (1.8, 4),
    "prior_in_series": (0.4, 4),
    "kind_in_series": (0.6, 5),
    "shape_in_series": (1, 8),
    "other_folders": (0.2, 0.8),
    "same_hour": (10, 40),
    "same_moment": (1.5, 12),
    "faint_lesson": (0.8, 2.4),
    "crowding": (0.5, 1),
    "singled_out": (1, 4),
    "background": (0.5, 8),
    "edges": (0.08, 0.8),
    "coinciding": (0.4, 2.5),
    "look_alikes": (1, 7),
    "clear_lesson": (1.2, 4),
    "bridged": (0.05, 0.35),
    "wrong_edges": (0.3, 2),
    "doubt": (0.2, 2.5),
    "points": (0.3, 1.5),
    "asked_before": (0.005, 0.15),
}
DRAWS = 240
STEADINESS = 0.004  # a number goes to an end of its range only for more merit than this
SHRINKAGE = 10  # of the parabolas


def tuning_at(place: np.ndarray) -> dict[str, float]:
    """`place` is from −1 to 1 for each number, along the logarithm of its range."""
    low, high = np.array(list(RANGES.values())).T
    values = low * (high / low) ** ((place + 1) / 2)
    return {name: float(f"{value:.2g}") for name, value in zip(RANGES, values, strict=True)}


def merit(trial: Trial, tuning: Tuning, seed: int) -> float:
    """Good labels early and a good detector later, less any setback on the way."""
    settings = Settings(seed=seed)
    early, later = (
        trial.labelling(tuning, settings, (0.05, 0.075, 0.1)),
        trial.later(tuning, settings),
    )
    harm = early.setback / 3 + early.lost / 10 + (1 - later.blatant)
    return float(early.scores.mean() + np.mean(later.scores) / 3 - harm)


def best_place(places: np.ndarray, merits: np.ndarray) -> np.ndarray:
    fitted = Ridge(SHRINKAGE).fit(np.hstack([places, places**2]), merits)
    slope, bend = np.split(fitted.coef_, 2)
    return (slope / (2 * (STEADINESS - np.minimum(bend, 0)))).clip(-1, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="labelled, one for each source")
    parser.add_argument(
        "--held-out",
        type=Path,
        required=True,
        metavar="FOLDER",
        help="as for training.starting_model; numbers chosen without each source go there too",
    )
    args, trials = parser.parse_args(), {}
    for folder in args.folders:
        # Users' data is new to the network, so the numbers are chosen on data that is new to it.
        use_weights(np.load(args.held_out / f"without-{folder.name}.npz"))
        trials[folder.name] = Trial(read_data(folder).series)

    places = np.random.default_rng(0).uniform(-1, 1, (DRAWS, len(RANGES)))

    def tried(draw: int) -> list[float]:
        return [merit(each, Tuning(**tuning_at(places[draw])), draw) for each in trials.values()]

    merits = np.array(list(forked(tried, range(DRAWS))))
    for column, name in enumerate(trials):
        best = best_place(places, np.delete(merits, column, axis=1).mean(axis=1))
        (args.held_out / f"without-{name}.json").write_text(json.dumps(tuning_at(best)))
    print(json.dumps(tuning_at(best_place(places, merits.mean(axis=1))), indent=4))


if __name__ == "__main__":
    main()
