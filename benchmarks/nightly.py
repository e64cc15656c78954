"""Learn on the first half of each series, and score the rest a day at a time.

Each cell is point F1 / event F1 / clean days with a false alarm. No day sees a later one.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from benchmarks import protocol
from ssal_core import Labeler
from ssal_core.data.ranges import touching
from ssal_core.data.series import runs
from ssal_core.learning.acquaintance import Known

DAY = np.timedelta64(1, "D")


def at_once(detector, series, days):
    return detector.model.detect(series).flags.any(axis=1)[days[0] :]


def daily(judge):
    def flags(detector, series, days):
        each = (judge(detector, series, series.bare(slice(*day)), day[0]) for day in pairwise(days))
        return np.concatenate(list(each))

    return flags


def with_project(detector, series, day, first):
    past = [series.bare(slice(first))]
    grown = replace(detector, known=Known.of(past, past, {}))
    return grown.label(day).labels.anomalous


WAYS = {
    "all at once": at_once,
    "daily, each day added": daily(with_project),
    "daily, first detector file": daily(lambda d, _, day, first: d.label(day).labels.anomalous),
    "daily, without a past": daily(lambda d, _, day, first: d.model.detect(day).flags.any(axis=1)),
}


def main() -> None:
    parser = protocol.arguments(__doc__)
    parser.add_argument("--answers", type=int, default=100)
    args = parser.parse_args()
    dataset = protocol.load(args)
    truth, days, frames = {s.name: s.truth.anomalous for s in dataset}, {}, {}
    for s in dataset:
        half = len(s) // 2
        turns = np.flatnonzero(np.diff((s.times[half:] - s.times[half]) // DAY)) + 1
        days[s.name] = np.r_[half, half + turns, len(s)]
        frames[s.name] = pd.DataFrame(s.values, pd.DatetimeIndex(s.times), s.variables)[:half]
    labeler = Labeler(frames)
    detectors = {"untaught": labeler.detector()}
    for _ in range(args.answers):
        if question := labeler.ask():
            events = runs(truth[question.series][: days[question.series][0]])
            labeler.answer(question, touching(events, question.start, question.stop))
    detectors[f"{args.answers} answers"] = labeler.detector()

    later = {name: truth[name][own[0] :] for name, own in days.items()}
    spans = [(name, slice(*day)) for name, own in days.items() for day in pairwise(own - own[0])]
    clean = [(name, day) for name, day in spans if not later[name][day].any()]
    protocol.print_header([f"{args.data.name}, {len(clean)} clean days", *detectors])
    for way, judge in WAYS.items():
        cells = []
        for detector in detectors.values():
            flags = {s.name: judge(detector, s, days[s.name]) for s in dataset}
            point, event = protocol.score(flags, later)
            cells.append(f"{point:.2f} / {event:.2f} / {sum(flags[n][d].any() for n, d in clean)}")
        protocol.print_row([way, *cells])


if __name__ == "__main__":
    main()
