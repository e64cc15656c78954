"""Start an event learner, answer it, and see what it flags."""

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.frames import series_from
from ssal_core.learning.events.learner import EventLearner
from ssal_core.learning.settings import Settings


def learner_on(columns, names=None):
    columns = list(columns)
    names = names or [f"s{index}" for index in range(len(columns))]
    dataset = [series_from(*each)[0] for each in zip(columns, names, strict=True)]
    return EventLearner.start(dataset, Settings())


def marked(name, start, stop, anomalous=True):
    """As on the Review page: just this range."""
    verdict, ranges = ("anomalous", ((start, stop),)) if anomalous else ("normal", ())
    return Answer(name, int(start), int(stop), verdict, ranges, purpose="review")


def flags(learner, name):
    return learner.detect_rest(name).flags.any(axis=1)


def found(learner, spans):
    return np.mean([flags(learner, name)[start:stop].mean() >= 0.5 for name, start, stop in spans])
