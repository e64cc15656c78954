"""Lists that point a person at what deserves a second look."""

from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import numpy as np
import pandas as pd

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import Range, Span, as_list, as_ranges, joined, touching
from ssal_core.data.series import Source, runs
from ssal_core.learning.verdicts import THRESHOLD, uncorrected
from ssal_core.learning.windows.self_training import PERMANENT
from ssal_core.project.snapshot import Snapshot

FOLDS = 4
AROUND_A_CHANGE = 24  # rows
SPAN = ["series", "start", "stop"]


@lru_cache(maxsize=1)
def events(snapshot: Snapshot) -> pd.DataFrame:
    """Every unbroken stretch of anomalous points, highest score first."""
    rows = []
    for series, labelling in snapshot.labellings():
        labels = labelling.labels
        for start, stop in runs(labels.anomalous).tolist():
            source = Source(labelling.source[start:stop].min()).name.lower()
            kind = labels.types[labels.codes[start] - 1]
            rows.append((series.name, start, stop, labelling.score[start:stop].max(), kind, source))
    table = pd.DataFrame(rows, columns=[*SPAN, "score", "type", "source"])
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def standing_verdicts(snapshot: Snapshot) -> list[tuple[Span, Answer]]:
    """What still stands of the answers given in the app, newest first: each range, or the span."""
    given = uncorrected(
        [answer for answer in snapshot.answers if answer.purpose not in ("import", "sign-off")]
    )
    latest = {answer.span: answer for answer in given}
    return [
        ((answer.series, *where), answer)
        for answer in sorted(latest.values(), key=lambda answer: answer.when, reverse=True)
        for where in answer.ranges or [answer.span[1:]]
    ]


@lru_cache(maxsize=1)
def doubts(snapshot: Snapshot) -> list[tuple[Span, Answer, float]]:
    """Verdicts with the score given by a model that never saw them, most at odds first.

    The project's own model has learned each answer, so it would agree with all of them.
    """
    learner = snapshot.learner
    judged = [
        pair for pair in standing_verdicts(snapshot) if pair[1].verdict in ("normal", "anomalous")
    ]
    if learner.settings.self_training in PERMANENT:  # a replay for each fold is slow
        settings = replace(learner.settings, self_training="none")
        learner = type(learner)(learner.dataset, learner.description, settings, learner.held_out)
    spans, found = list(dict.fromkeys(answer.span for _, answer in judged)), []
    for fold in range(min(FOLDS, len(spans))):
        unseen = set(spans[fold::FOLDS])
        blind = learner.taught([a for a in snapshot.answers if a.span not in unseen])
        detect = lru_cache(maxsize=8)(blind.detect)
        for (name, start, stop), answer in sorted(judged, key=lambda pair: pair[0]):
            if answer.span in unseen and (score := detect(name).score) is not None:
                chance = float(score[start:stop].max())
                if (chance > THRESHOLD) != (answer.verdict == "anomalous"):
                    found.append(((name, start, stop), answer, chance))
    return sorted(found, key=lambda doubt: -abs(doubt[2] - THRESHOLD))


def changed_places(snapshot: Snapshot) -> list[tuple[Span, list[Range]]]:
    """Answered rows whose values have changed since, each with the events answered there."""
    found = []
    for name, own in groupby(snapshot.outdated, key=lambda span: span[0]):
        at, points = snapshot.learner.timeline.start_of(name), len(snapshot.series(name))
        around = as_ranges(span[1:] for span in own) + np.array([-1, 1]) * AROUND_A_CHANGE
        for start, stop in as_list(joined(around.clip(0, points))):
            events = touching(snapshot.said.events, at + start, at + stop) - at
            found.append(((name, start, stop), as_list(events)))
    return found


def similar(snapshot: Snapshot, example: Span, count: int) -> list[Span]:
    """The unanswered ranges, in any series, that look most like the example."""
    answered = [answer.reach for answer in snapshot.answers if answer.verdict != "skip"]
    return snapshot.learner.similar(example, answered, count)


def highlights(snapshot: Snapshot, count: int) -> list[Span]:
    """The likeliest unanswered event of each of the series with the likeliest."""
    timeline, flagged = snapshot.learner.timeline, snapshot.flagged
    ranges = flagged.ranges[np.argsort(-flagged.chance, kind="stable")]
    _, firsts = np.unique(timeline.series_at(ranges[:, 0]), return_index=True)
    return [timeline.span(*each) for each in ranges[np.sort(firsts)[:count]]]
