"""What the Review page works through: incidents, possible misses, whole series and answers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import (
    Range,
    Span,
    as_list,
    as_ranges,
    between,
    covered,
    joined,
    touching,
)
from ssal_core.data.series import UNTYPED, runs
from ssal_core.features.outside import alarms
from ssal_core.learning.events.questions import window_around
from ssal_core.project import incidents, review
from ssal_core.project.snapshot import Snapshot

MOST_MISSES = 500
WORTH_A_LOOK = 0.2  # a probability
NEW, CHANGED = "New data", "Changed values"


@dataclass(frozen=True)
class Item:
    span: Span
    drawn: tuple[Range, ...]
    kind: str  # incident, miss, series, normal, excluded or place
    answer: Answer | None = None
    chance: float | None = None


@dataclass(frozen=True)
class Filters:
    """ "" lets everything through."""

    series: str = ""
    type: str = ""
    source: str = ""  # person, simulated or model
    checked: str = ""  # yes or no


def _incidents(snapshot: Snapshot) -> list[Item]:
    found = incidents.incidents(snapshot)
    return [Item(i.span, (i.span[1:],), "incident", i.answer, i.chance) for i in found]


def _missed(snapshot: Snapshot) -> list[Item]:
    near, items = snapshot.near_misses, []
    for index in np.argsort(-near.chance, kind="stable")[:MOST_MISSES]:
        span = snapshot.learner.timeline.span(*near.ranges[index])
        items.append(Item(span, (span[1:],), "miss", None, float(near.chance[index])))
    return items


def _series(snapshot: Snapshot) -> list[Item]:
    """Those that are not yet checked throughout, the most doubtful first."""
    timeline, doubt = snapshot.learner.timeline, np.zeros(len(snapshot.dataset))
    for guesses in (snapshot.flagged, snapshot.near_misses):
        errors = np.minimum(guesses.chance, 1 - guesses.chance)
        np.add.at(doubt, timeline.series_at(guesses.ranges[:, 0]), errors)
    left = covered(snapshot.said.settled, timeline.starts, timeline.stops)
    left = np.flatnonzero(left < timeline.stops - timeline.starts)
    spans = (
        timeline.span(timeline.starts[i], timeline.stops[i]) for i in left[np.argsort(-doubt[left])]
    )
    return [Item(span, _unchecked_in(snapshot, span), "series") for span in spans]


def _verdict(span: Span, answer: Answer, chance: float | None = None) -> Item:
    kind = {"anomalous": "incident", "excluded": "excluded"}.get(answer.verdict, "normal")
    return Item(span, (span[1:],) if answer.ranges else (), kind, answer, chance)


def _answers(snapshot: Snapshot) -> list[Item]:
    return [_verdict(*each) for each in review.standing_verdicts(snapshot)]


def _doubted(snapshot: Snapshot) -> list[Item]:
    return [_verdict(*each) for each in review.doubts(snapshot)]


def _changed(snapshot: Snapshot) -> list[Item]:
    return [Item(span, tuple(drawn), "place") for span, drawn in review.changed_places(snapshot)]


def _open(snapshot: Snapshot) -> list[Item]:
    """The unchecked incidents, and then the likelier misses."""
    unchecked = [item for item in _incidents(snapshot) if item.answer is None]
    return unchecked + [item for item in _missed(snapshot) if (item.chance or 0) > WORTH_A_LOOK]


def _alarm_ranges(snapshot: Snapshot) -> np.ndarray:
    timeline = snapshot.learner.timeline
    own = (
        runs(alarms(s.outside)) + timeline.start_of(s.name) for s in snapshot.dataset if s.outside
    )
    return np.concatenate([as_ranges([]), *own])


def _alarms(snapshot: Snapshot) -> list[Item]:
    """The user's own detector's, as far as nobody has checked them; the longest first."""
    timeline = snapshot.learner.timeline
    ranges = snapshot.said.outside(_alarm_ranges(snapshot), timeline.length)
    spans = (
        timeline.span(*each) for each in ranges[np.argsort(-np.diff(ranges)[:, 0], kind="stable")]
    )
    return [Item(span, (span[1:],), "incident") for span in spans]


def _disputed(snapshot: Snapshot) -> list[Item]:
    """What only the model flags, and then what only the user's detector does."""
    watched = (i for i in _incidents(snapshot) if snapshot.series(i.span[0]).outside)
    own, theirs = [item for item in watched if item.answer is None], _alarms(snapshot)
    agreed = {
        *within(snapshot, own, _alarm_ranges(snapshot)),
        *within(snapshot, theirs, snapshot.labelled),
    }
    return [item for item in (*own[::-1], *theirs) if item not in agreed]


def within(snapshot: Snapshot, found: list[Item], rows: np.ndarray) -> list[Item]:
    """The items that touch these ranges of the timeline."""
    ranges = snapshot.learner.timeline.place(item.span for item in found)
    return list(compress(found, covered(rows, *ranges.T)))


def _excluded(snapshot: Snapshot) -> list[Item]:
    return [Item(i.span, (), "excluded", i.answer) for i in incidents.excluded(snapshot)]


QUEUES: dict[str, Callable[[Snapshot], list[Item]]] = {
    "Incidents": _incidents,
    "Possibly missed": _missed,
    "Series to sign off": _series,
    NEW: _open,  # to be narrowed down to a person's new rows
    CHANGED: _changed,
    "Your detector’s alarms": _alarms,
    "Where the two disagree": _disputed,
    "Answers": _answers,
    "Doubted answers": _doubted,
    "Bad data": _excluded,
}


@lru_cache(maxsize=8)
def items(snapshot: Snapshot, queue: str, filters: Filters) -> list[Item]:
    found = [item for item in QUEUES[queue](snapshot) if filters.series in ("", item.span[0])]
    if queue != "Incidents":
        return found
    found = [item for item in found if filters.source in ("", source_of(item))]
    found = [item for item in found if filters.checked in ("", "yes" if item.answer else "no")]
    if filters.type:
        labels = lru_cache(maxsize=None)(lambda name: snapshot.labelling(name).labels)

        def type_of(item: Item) -> str:
            own = labels(item.span[0])
            return (UNTYPED, *own.types)[own.codes[slice(*item.span[1:])].max()]

        found = [item for item in found if type_of(item) == filters.type]
    return found


def source_of(item: Item) -> str:
    return item.answer.source.name.lower() if item.answer else "model"


def item_at(snapshot: Snapshot, span: Span) -> Item:
    """Any range, as it is labelled now."""
    kinds = _incidents, _excluded, _missed
    same = (item for listed in kinds for item in listed(snapshot) if item.span == span)
    return next(same, Item(span, _unchecked_in(snapshot, span), "place"))


def span_at(snapshot: Snapshot, name: str, row: int, slack: int) -> Span:
    """The incident within `slack` rows, or else the screenful there, clear of checked ones."""
    labelled = [i for i in (*_incidents(snapshot), *_excluded(snapshot)) if i.span[0] == name]
    near = touching(as_ranges(item.span[1:] for item in labelled), row - slack, row + slack + 1)
    if len(near):
        start, stop = as_list(near)[
            int(np.maximum(near[:, 0] - row, row - near[:, 1] + 1).argmin())
        ]
        return name, start, stop
    checked = joined(as_ranges(item.span[1:] for item in labelled if item.answer))
    return name, *window_around((row, row + 1), between(checked, len(snapshot.series(name))))


def _unchecked_in(snapshot: Snapshot, span: Span) -> tuple[Range, ...]:
    at = snapshot.learner.timeline.start_of(span[0])
    return tuple(as_list(touching(snapshot.flagged.ranges, at + span[1], at + span[2]) - at))
