"""Hands out questions, so that two people or tabs do not hold the same one at once."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import Span, meet
from ssal_core.learning.learner import Question
from ssal_core.project import audits, team
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot

AHEAD = 3  # questions that a browser holds beyond the one on screen, so that it never waits
LEASE_SECONDS = 90  # a tab that stays silent this long gives its questions back
SECOND_OPINION = "A second opinion: a teammate has answered this window. Their answer is hidden."
AUDIT = "Drawn at random for the audit. The model's view is hidden, and it will not learn from you."
AGAIN = "You were looking at this window before."


@dataclass(frozen=True)
class TabRequest:
    """What a browser tab says about itself."""

    tab: str
    who: str
    showing: Span | None = None
    holding: Sequence[Span] = ()
    audit: bool = False
    reopen: bool = False


@dataclass
class _Seat:
    request: TabRequest
    sent: list[list[Question]] = field(default_factory=lambda: [[]])  # the latest queues
    picked_for: object = None
    seen: float = 0.0

    def leased(self) -> list[Span]:
        # A reply may still be on its way, so the queues before the latest count as well.
        return [*self.request.holding, *(question.reach for sent in self.sent for question in sent)]

    def on_screen(self) -> list[Span]:
        return [question.reach for question in self.sent[-1][:1]]


def _nothing(seat: _Seat) -> list[Span]:
    return []


class QuestionLeases:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._seats: dict[str, _Seat] = {}
        self._lock = threading.Lock()

    def questions(self, request: TabRequest, snapshot: Snapshot) -> list[Question]:
        """The tab's queue. What it is showing stays first; the rest follows the newest model."""
        with self._lock:
            now = time.monotonic()
            self._seats = {t: s for t, s in self._seats.items() if now - s.seen < LEASE_SECONDS}
            seat = self._seats.setdefault(request.tab, _Seat(request))
            seat.request, seat.seen = request, now
            rivals = [
                s
                for s in self._seats.values()
                if s is not seat and s.request.audit == request.audit
            ]
            answers = self._project.log.standing()
            # Another tab may have been closed, so its leases give way once nothing else is left.
            for held in (_Seat.leased, _Seat.on_screen, _nothing):
                others = [span for rival in rivals for span in held(rival)]
                if queue := self._fill(seat, snapshot, answers, others):
                    break
            seat.sent, seat.picked_for = (
                [*seat.sent[-2:], queue],
                (snapshot.learner, request.reopen),
            )
            return queue

    def _fill(
        self, seat: _Seat, snapshot: Snapshot, answers: Sequence[Answer], others: list[Span]
    ) -> list[Question]:
        request, learner = seat.request, snapshot.learner
        if request.audit:
            spans, reason = audits.unanswered(self._project), AUDIT
        else:
            share = self._project.database.get("ask_twice", default=team.DEFAULT_SHARE)
            spans, reason = team.second_opinions(answers, request.who, share), SECOND_OPINION
        fixed = [
            Question(*span, [], reason, True) for span in spans if span[0] in snapshot.positions
        ]
        # What a tab holds of an earlier audit is no question of this one.
        held = [] if request.audit else [question for sent in seat.sent for question in sent]
        known = {question.span: question for question in (*held, *fixed)}
        queue = []
        if request.showing in known:
            queue.append(known[request.showing])
        elif request.showing and not request.audit:
            queue.append(Question(*request.showing, learner.proposal(request.showing), AGAIN))
        queue += [q for q in fixed if q.span not in {*others, request.showing}][:AHEAD]
        if request.audit:
            return queue

        # Answers that the model has not caught up with must not be asked for again.
        learned = {answer.batch for answer in snapshot.answers}
        taken = [*others, *(answer.reach for answer in answers if answer.batch not in learned)]
        if seat.picked_for == (learner, request.reopen):
            for question in seat.sent[-1]:
                blocked = (*taken, *(each.reach for each in queue))
                if not question.blind and not any(meet(question.span, span) for span in blocked):
                    queue.append(question)
        avoid = [s for s in (*taken, *(q.reach for q in queue)) if s[0] in snapshot.positions]
        queue += learner.questions(AHEAD + 1 - len(queue), avoid, request.reopen)
        return queue[: AHEAD + 1]
