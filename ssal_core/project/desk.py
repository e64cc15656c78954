"""Hands out questions, so that two people or tabs never hold the same window at once."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from ssal_core.data.answers import Answer
from ssal_core.learning.loop import Span
from ssal_core.project import audits, team
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot

AHEAD = 3  # questions that a browser holds beyond the one on screen, so that it never waits
LEASE_SECONDS = 90  # a tab that stays silent this long gives its windows back
SECOND_OPINION = "A second opinion: a teammate has answered this window. Their answer is hidden."
AUDIT = "Drawn at random for the audit. The model's view is hidden, and it will not learn from you."
AGAIN = "You were looking at this window before."


@dataclass(frozen=True)
class Question:
    span: Span
    reason: str
    blind: bool = False  # shown without the model's view or anyone's answers


@dataclass(frozen=True)
class Visit:
    """What a browser tab says about itself."""

    tab: str
    who: str
    showing: Span | None = None
    holding: Sequence[Span] = ()
    audit: bool = False
    reopen: bool = False


@dataclass
class _Seat:
    audit: bool
    sent: list[list[Question]] = field(default_factory=lambda: [[]])  # the latest queues
    holding: Sequence[Span] = ()
    picked_for: object = None
    seen: float = 0.0

    def leased(self) -> list[Span]:
        # A reply may still be on its way, so the queues before the latest count as well.
        return [*self.holding, *(question.span for queue in self.sent for question in queue)]


class Desk:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._seats: dict[str, _Seat] = {}
        self._lock = threading.Lock()

    def questions(self, visit: Visit, snapshot: Snapshot) -> list[Question]:
        """The tab's queue. What it is showing stays first; the rest follows the newest model."""
        with self._lock:
            now = time.monotonic()
            self._seats = {t: s for t, s in self._seats.items() if now - s.seen < LEASE_SECONDS}
            seat = self._seats.setdefault(visit.tab, _Seat(visit.audit))
            rivals = [s for s in self._seats.values() if s is not seat and s.audit == seat.audit]
            others = [span for rival in rivals for span in rival.leased()]
            answers = self._project.log.standing()
            queue = self._fill(visit, seat, snapshot, answers, others)
            seat.sent = [*seat.sent[-2:], queue]
            seat.holding, seat.seen = visit.holding, now
            return queue

    def _fill(
        self,
        visit: Visit,
        seat: _Seat,
        snapshot: Snapshot,
        answers: Sequence[Answer],
        others: list[Span],
    ) -> list[Question]:
        if visit.audit:
            fixed = [Question(span, AUDIT, True) for span in audits.unanswered(self._project)]
        else:
            share = self._project.database.get("ask_twice", default=team.DEFAULT_SHARE)
            twice = team.second_opinions(answers, visit.who, share)
            fixed = [Question(span, SECOND_OPINION, True) for span in twice]
        known = {q.span: q for q in (*(q for sent in seat.sent for q in sent), *fixed)}
        queue = []
        if visit.showing and (visit.showing in known or not visit.audit):
            queue.append(known.get(visit.showing, Question(visit.showing, AGAIN)))
        taken = {*others, visit.showing}
        queue += [question for question in fixed if question.span not in taken][:AHEAD]
        if visit.audit:
            return queue

        # Answers that the model has not caught up with must not be asked for again.
        learned = {answer.batch for answer in snapshot.answers}
        fresh = [team.span_of(answer) for answer in answers if answer.batch not in learned]
        picked_for = (snapshot.loop.state, visit.reopen, len(snapshot.answers))
        if seat.picked_for == picked_for:
            taken |= {*fresh, *(question.span for question in queue)}
            queue += [q for q in seat.sent[-1] if q.span not in taken and not q.blind]
        seat.picked_for = picked_for
        avoid = [
            s for s in (*others, *fresh, *(q.span for q in queue)) if s[0] in snapshot.positions
        ]
        picks = snapshot.loop.propose(AHEAD + 1 - len(queue), avoid, visit.reopen)
        queue += [Question(snapshot.loop.span(pick.window), pick.reason) for pick in picks]
        return queue[: AHEAD + 1]
