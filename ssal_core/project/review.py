"""Lists that point a person at what deserves a second look."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from ssal_core.data.answers import Answer
from ssal_core.data.series import Source, runs
from ssal_core.learning.loop import Loop, Span
from ssal_core.learning.similar import most_similar
from ssal_core.project.snapshot import Snapshot
from ssal_core.project.team import span_of

FOLDS = 4
SPAN = ["series", "start", "stop"]


@lru_cache(maxsize=1)
def events(snapshot: Snapshot) -> pd.DataFrame:
    """Every unbroken stretch of anomalous points, highest score first."""
    rows = []
    for series, labelling in snapshot.labellings():
        labels = labelling.labels
        for start, stop in runs(labels.anomalous).tolist():
            source = Source(labelling.source[start:stop].max()).name.lower()
            kind = labels.types[labels.codes[start] - 1]
            rows.append((series.name, start, stop, labelling.score[start:stop].max(), kind, source))
    table = pd.DataFrame(rows, columns=[*SPAN, "score", "type", "source"])
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def standing_verdicts(snapshot: Snapshot) -> list[Answer]:
    """The last verdict on each span that was judged in the app, newest first."""
    latest = {span_of(a): a for a in snapshot.answers if a.purpose != "import"}
    return sorted(latest.values(), key=lambda answer: answer.when, reverse=True)


@lru_cache(maxsize=1)
def doubts(snapshot: Snapshot) -> list[tuple[Answer, float]]:
    """Answers with the probability given by a model that never saw them, most at odds first.

    The project's own model has learned each answer, so it would agree with all of them.
    """
    loop = snapshot.loop
    judged = [a for a in standing_verdicts(snapshot) if a.verdict != "skip"]
    settings = loop.settings
    if loop.state.permanent:
        settings = replace(settings, self_training="none")  # a replay for each fold is slow
    found = []
    for fold in range(min(FOLDS, len(judged))):
        unseen = {span_of(answer) for answer in judged[fold::FOLDS]}
        rest = [answer for answer in loop.answers if span_of(answer) not in unseen]
        blind = Loop(loop.pool, loop.names, settings, snapshot.held_out, rest)
        for answer in judged[fold::FOLDS]:
            chance = blind.probability(span_of(answer))
            if (chance > 0.5) != (answer.verdict == "anomalous"):
                found.append((answer, chance))
    return sorted(found, key=lambda pair: -abs(pair[1] - 0.5))


def similar(snapshot: Snapshot, example: Span, count: int) -> list[Span]:
    """The unanswered windows, in any series, that look most like the example."""
    pool = snapshot.loop.pool
    offered = np.ones(len(pool.windows), bool)
    for answer in snapshot.answers:
        if answer.verdict != "skip":
            position = snapshot.positions[answer.series]
            offered[pool.windows.touching(position, answer.start, answer.stop)] = False
    values = [series.values for series in snapshot.dataset]
    where = (snapshot.positions[example[0]], example[1], example[2])
    return [snapshot.loop.span(w) for w in most_similar(values, pool, where, offered, count)]


def answered_anomaly(snapshot: Snapshot, name: str, near: Span | None) -> Answer | None:
    """The series' latest anomalous answer that still stands: at `near`, if one is there."""
    anomalous = snapshot.untyped_labelling(name).labels.anomalous
    own = [
        answer
        for answer in reversed(snapshot.answers_by_series.get(name, []))
        if answer.verdict == "anomalous" and anomalous[answer.start : answer.stop].any()
    ]
    at_hand = [
        answer for answer in own if near and answer.start < near[2] and answer.stop > near[1]
    ]
    return next(iter(at_hand or own), None)


def highlights(snapshot: Snapshot, count: int) -> list[Span]:
    """The likeliest window of each of the series with the likeliest anomalies."""
    windows, probability = snapshot.loop.pool.windows, snapshot.loop.state.probability
    tops = np.maximum.reduceat(probability, windows.offsets[:-1])
    owned = map(windows.of, np.argsort(-tops, kind="stable")[:count])
    return [snapshot.loop.span(own.start + int(probability[own].argmax())) for own in owned]
