"""A project's audits: each one's sample, the model that it measured, and what its answers show."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.growth import History
from ssal_core.data.ranges import Span
from ssal_core.errors import SsalError
from ssal_core.evaluation.audit import Drawn, draw_sample, weigh
from ssal_core.learning.quality import Estimate, Evidence, errors_in_all
from ssal_core.learning.settings import Settings
from ssal_core.project.database import write_document
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot


@dataclass(frozen=True)
class Measured:
    """The model and its labels, when an audit began."""

    settings: Settings
    revision: int
    answers: list[str]  # the batches that had taught it
    incidents: int
    unchecked: int  # of those
    false: float  # as it expected
    missed: float

    @classmethod
    def of(cls, snapshot: Snapshot) -> Measured:
        learner, guesses = snapshot.learner, (snapshot.flagged, snapshot.near_misses)
        quality = learner.quality(snapshot.said, *guesses, Evidence(), askable=False)
        taught = [answer.batch for answer in learner.answers]
        counts = quality.incidents, quality.unchecked
        errors = quality.false.value, quality.missed.value
        return cls(learner.settings, snapshot.revision, taught, *counts, *errors)

    def is_of(self, snapshot: Snapshot) -> bool:
        learner = snapshot.learner
        now = learner.settings, snapshot.revision, [answer.batch for answer in learner.answers]
        return (self.settings, self.revision, self.answers) == now


@dataclass(frozen=True, eq=False)
class Audit:
    started: str
    model: Measured | None  # None if it was not recorded
    sample: list[Drawn]
    given: dict[Span, Answer]  # to this audit, skips included
    earlier: frozenset[str]  # the batches that were given to the audits before

    @property
    def unanswered(self) -> list[Span]:
        return [drawn.span for drawn in self.sample if drawn.span not in self.given]

    @property
    def judged(self) -> list[tuple[Drawn, Answer]]:
        """Questions that were skipped, or excluded as bad data, say nothing about the model."""
        asked = (
            (drawn, self.given[drawn.span]) for drawn in self.sample if drawn.span in self.given
        )
        return [pair for pair in asked if pair[1].verdict in ("normal", "anomalous")]

    @property
    def skipped(self) -> int:
        return len(self.given) - len(self.judged)

    def errors(self) -> tuple[Estimate, Estimate] | None:
        """The false and the missed incidents in the labels that it measured."""
        if self.model is None or not self.judged:
            return None
        found = weigh((drawn, answer.ranges) for drawn, answer in self.judged)
        false = errors_in_all(self.model.false, found.false).at_most(self.model.unchecked)
        return false, errors_in_all(self.model.missed, found.missed)


def start(project: Project, snapshot: Snapshot, questions: int, seed: int | None = None) -> None:
    """Draw a sample of what the model, as it is now, has decided alone."""
    guesses, rng = (snapshot.flagged, snapshot.near_misses), np.random.default_rng(seed)
    drawn = draw_sample(snapshot.learner, snapshot.said.settled, *guesses, questions, rng)
    if not drawn:
        raise SsalError("Every point has been checked, so there is nothing to audit.")
    body = {
        "sample": list(map(asdict, drawn)),
        "edition": snapshot.history.edition,
        "model": asdict(Measured.of(snapshot)),
    }
    with project.database.transaction() as link:
        earlier = {a.batch for a in project.log.ever_given(link) if a.purpose == "audit"}
        write_document(link, "audit", body | {"earlier": sorted(earlier)}, str(datetime.now()))


def kept(project: Project, answers: Sequence[Answer] | None = None) -> list[Audit]:
    """Oldest first, with the `answers` that were given to each: by default, those that stand."""
    if not (saved := project.database.all("audit")):
        return []
    answers = project.log.standing() if answers is None else answers
    left = [answer for answer in answers if answer.purpose == "audit"]
    removed, history, audits = project.removed, project.history(), []
    for started, body in reversed(saved.items()):
        earlier = frozenset(body.get("earlier", ()))
        sample = [drawn for drawn in _sample(body, history) if drawn.span[0] not in removed]
        spans, model = {drawn.span for drawn in sample}, body.get("model")
        given = {a.span: a for a in left if a.batch not in earlier and a.span in spans}
        model = model and Measured(**model | {"settings": Settings.from_json(model["settings"])})
        audits.append(Audit(started[:16], model, sample, given, earlier))
        left = [answer for answer in left if answer.batch in earlier]
    return audits[::-1]


def latest(project: Project) -> Audit | None:
    return next(reversed(kept(project)), None)


def unanswered(project: Project) -> list[Span]:
    return audit.unanswered if (audit := latest(project)) else []


def applying(audits: Sequence[Audit], settings: Settings) -> list[Audit]:
    """How far a model is off carries over to more answers, but not to other settings."""
    return [audit for audit in audits if audit.model and audit.model.settings == settings]


def evidence(audits: Sequence[Audit], settings: Settings) -> Evidence:
    judged = (pair for audit in applying(audits, settings) for pair in audit.judged)
    return weigh((drawn, answer.ranges) for drawn, answer in judged)


def earlier_window_audit(project: Project) -> Counter[tuple[bool, str]]:
    """The verdicts of a version-1 file's audit, by whether the model had flagged the window."""
    given = {answer.span: answer for answer in project.log.standing() if answer.purpose == "audit"}
    windows = project.database.get("window_audit", default={}).get("sample", [])
    history = project.history()
    spans = ((w[3] == 0, history.spans((w[0], w[1], w[2]), edition=0)[0]) for w in windows)
    return Counter((flagged, given[span].verdict) for flagged, span in spans if span in given)


def _sample(body: dict[str, Any], history: History) -> list[Drawn]:
    """On the rows as they are now. A question that new rows have cut in two is left out."""
    found, edition = [], body["edition"]
    for each in body["sample"]:
        name, spans = each["span"][0], history.spans(tuple(each["span"]), edition)
        flagged = [s[1:] for own in each["flagged"] for s in history.spans((name, *own), edition)]
        if len(spans) == 1:
            found.append(Drawn(**each | {"span": spans[0], "flagged": flagged}))
    return found
