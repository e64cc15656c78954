"""Labels and answers that came with the files, as answers that the project does not have yet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from ssal_core.data.answers import Answer, Verdict
from ssal_core.data.dataset import Exported, FileSeries
from ssal_core.data.options import Ambiguous
from ssal_core.data.series import UNTYPED, Labels, Series, Source, runs
from ssal_core.learning.expert import EXPERT
from ssal_core.learning.verdicts import NORMAL, by_series, resolve

# Exported rows and events say whether a person labelled them, but not who.
UNNAMED = {Source.PERSON: "(imported)", Source.SIMULATED: EXPERT}


class Importer:
    def __init__(self, standing: Sequence[Answer], ever: Sequence[Answer], who: str | None) -> None:
        """With `who`, the files' own labels become that person's answers."""
        self._standing, self._ever, self._who = by_series(standing), by_series(ever), who

    def answers(self, item: FileSeries) -> list[Answer]:
        """What `item` adds to its series, whose name and rows it has."""
        series, name = item.series, item.series.name
        listed = dict.fromkeys(replace(answer, series=name) for answer in item.answers)
        ever = self._ever.get(name, [])
        known = set(map(_without_batch, ever))
        logged = [a for a in listed if a.when and _without_batch(a) not in known]
        unsigned = [answer for answer in listed if not answer.when]
        if item.exported:
            unsigned += _credited(series, item.exported)
        fresh = _not_said(unsigned, [*ever, *logged], len(series))
        signed = [replace(answer, who=UNNAMED[answer.source]) for answer in fresh]
        return [*self._own_labels(item, series, logged), *logged, *signed]

    def _own_labels(self, item: FileSeries, series: Series, logged: list[Answer]) -> list[Answer]:
        labels = series.truth
        if self._who is None or labels is None or item.exported:
            return []
        if item.blanks_in_doubt:
            doubt = f"{item.file}: its blank labels could mean normal, or not labelled yet."
            raise Ambiguous(doubt, "blank_labels")
        standing = self._standing.get(series.name, [])
        imported = (a for a in (*standing, *logged) if a.purpose == "import")
        earlier = [answer for answer in imported if answer.who not in UNNAMED.values()]
        new = labels.known & ~_repeated(series, labels, earlier, self._who)
        answers = [*_normal(series, new), *_events(series, labels, new)]
        return [replace(answer, who=self._who) for answer in answers]


def _repeated(series: Series, labels: Labels, earlier: Sequence[Answer], who: str) -> np.ndarray:
    """The points whose labels this person's earlier files have given already."""
    same, codes = np.zeros(len(series), bool), {kind: k for k, kind in enumerate(labels.types, 1)}
    for start, stop, state, answer in resolve(earlier).stretches():
        code = None
        if state == NORMAL:
            code = 0
        elif answer.variables == labels.variables_in(start, stop, series.variables):
            code = codes.get(answer.type or UNTYPED)
        same[start:stop] = (
            answer.who.casefold() == who.casefold() and labels.codes[start:stop] == code
        )
    return same


def _normal(series: Series, where: np.ndarray) -> Iterator[Answer]:
    for start, stop in runs(where).tolist():
        yield Answer(series.name, start, stop, "normal", purpose="import")


def _events(series: Series, labels: Labels, where: np.ndarray) -> Iterator[Answer]:
    for code, kind in enumerate(labels.types, 1):
        for start, stop in runs((labels.codes == code) & where).tolist():
            yield Answer(
                series.name,
                start,
                stop,
                "anomalous",
                ranges=((start, stop),),
                type="" if kind == UNTYPED else kind,
                variables=labels.variables_in(start, stop, series.variables),
                purpose="import",
            )


def _credited(series: Series, exported: Exported) -> Iterator[Answer]:
    """The rows of an export that were answered. The model's rows are nobody's word."""
    labels = exported.labels
    for source in UNNAMED:
        own = exported.source == source
        for answer in (*_normal(series, own & (labels.codes == 0)), *_events(series, labels, own)):
            yield replace(answer, source=source)
    for answer in _normal(series, exported.source == Source.EXCLUDED):
        yield replace(answer, verdict="excluded")


def _not_said(answers: Sequence[Answer], given: Sequence[Answer], points: int) -> list[Answer]:
    """An export only repeats answers, so it must neither double one nor bring back one undone."""
    if not answers:
        return []
    said = {verdict: np.zeros(points, np.uint8) for verdict in get_args(Verdict)}
    for answer in sorted(given, key=lambda answer: answer.source):
        if answer.verdict == "excluded":
            said["excluded"][answer.start : answer.stop] = answer.source
        elif answer.verdict == "normal" or answer.ranges:
            normal = np.ones(answer.stop - answer.start, dtype=bool)
            for start, stop in answer.ranges:
                said["anomalous"][start:stop] = answer.source
                normal[max(start - answer.start, 0) : max(stop - answer.start, 0)] = False
            said["normal"][answer.start : answer.stop][normal] = answer.source
    return [a for a in answers if (said[a.verdict][a.start : a.stop] < a.source).any()]


def _without_batch(answer: Answer) -> Answer:
    return replace(answer, batch="")
