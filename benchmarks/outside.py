"""What an outside score does to the labels: point F1 / event F1 after 10, 30 and 100 answers.

The good score is simulated: noise that is raised in four fifths of the true events, and in as
many false places. The random score is the noise alone.
"""

import numpy as np
import pandas as pd

from benchmarks import protocol
from ssal_core import Labeler
from ssal_core.data.ranges import touching
from ssal_core.data.series import runs

ANSWERS = (10, 30, 100)


def good(truth: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    scores = rng.normal(size=len(truth))
    for start, stop in runs(truth):
        false = rng.integers(len(truth))
        if rng.random() < 0.8:
            scores[start:stop] += 3
            scores[false : false + min(stop - start, 50)] += 3
    return scores


SCORES = {"none": None, "good": good, "random": lambda truth, rng: rng.normal(size=len(truth))}


def curve(frames, truth, make, seed):
    rng = np.random.default_rng(seed)
    labeler = Labeler(frames, seed, outside=make and {n: make(t, rng) for n, t in truth.items()})
    for count in range(1, ANSWERS[-1] + 1):
        if question := labeler.ask():
            events = touching(runs(truth[question.series]), question.start, question.stop)
            labeler.answer(question, events)
        if count in ANSWERS:
            yield protocol.score(labeler.labels(), truth)


def main() -> None:
    parser = protocol.arguments(__doc__)
    parser.set_defaults(seeds=10)
    args = parser.parse_args()
    dataset = protocol.load(args)
    truth = {s.name: s.truth.anomalous for s in dataset}
    frames = {
        s.name: pd.DataFrame(s.values, pd.DatetimeIndex(s.times), s.variables) for s in dataset
    }
    protocol.print_header([args.data.name, *map(str, ANSWERS)])
    for name, make in SCORES.items():
        means = np.mean([list(curve(frames, truth, make, s)) for s in range(args.seeds)], axis=0)
        protocol.print_row([name, *(f"{point:.2f} / {event:.2f}" for point, event in means)])


if __name__ == "__main__":
    main()
