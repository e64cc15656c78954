"""Does the model start well, and do right answers teach it the right things? One row of figures.

docs/accuracy.md defines them.
"""

import numpy as np

from benchmarks import protocol
from ssal_core.learning.events.learner import EventLearner
from ssal_core.learning.settings import Settings
from training.trials import Trial

COLUMNS = ["Ranking", "A tenth", "A fifth", "Setback", "Lost", "Untaught", "Taught", "Blatant"]


def pair(scores: np.ndarray) -> str:
    return "{:.3f} / {:.3f}".format(*scores)


def main() -> None:
    parser = protocol.arguments(__doc__)
    parser.add_argument("--self-training", choices=["revocable", "none"], default="revocable")
    parser.set_defaults(seeds=3)
    args = parser.parse_args()
    trial, tuning = Trial(protocol.load(args)), EventLearner.tuning
    seeds = [Settings(seed=seed, self_training=args.self_training) for seed in range(args.seeds)]
    early = [trial.labelling(tuning, settings, (0.1, 0.2)) for settings in seeds]
    later = [trial.later(tuning, settings) for settings in seeds]
    protocol.print_header(["Data", *COLUMNS])
    protocol.print_row(
        [
            args.data.name,
            f"{trial.ranking(tuning, seeds[0]):.3f}",
            *map(pair, np.mean([each.scores for each in early], axis=0)),
            f"{np.mean([each.setback for each in early]):.3f}",
            f"{np.mean([each.lost for each in early]):.0%}",
            pair(trial.later(tuning, seeds[0], work=0).scores),
            pair(np.mean([each.scores for each in later], axis=0)),
            f"{np.mean([each.blatant for each in later]):.0%}",
        ]
    )


if __name__ == "__main__":
    main()
