"""The live curve: the exported labels against the hidden ones, by the work done so far."""

import math
import threading
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, groupby

from ssal_core.data.answers import Answer
from ssal_core.data.series import Series
from ssal_core.errors import SsalError
from ssal_core.evaluation.simulation import Expert, Simulation
from ssal_core.evaluation.work import Truth, actions_for
from ssal_core.learning.learner import Learner
from ssal_core.project.database import Database
from ssal_core.project.snapshot import Snapshot

Point = tuple[int, float]  # actions, and point F1
RIVAL_POINTS = 2_000_000  # beyond this, a second learner costs the person too much time and memory
RIVAL_ACTIONS = 300  # and it starts over at each launch, so it goes only this far


class LiveCurve:
    """For one set of series and settings. A point stays only while the answers before it stand."""

    def __init__(self, database: Database, setup: str, snapshot: Snapshot) -> None:
        self._database, self._setup = database, setup
        self._truth = Truth(snapshot.dataset, snapshot.learner.timeline)
        saved = database.get("curve", default={})
        # Each has a checksum of the answers that it came after, their actions, and the F1.
        self._points: list[list] = saved["points"] if saved.get("setup") == setup else []
        pages = self._truth.by_hand() if len(self._truth.events) else []
        self.by_hand = [(actions, scores.point_f1) for actions, scores in pages]
        self.random: list[Point] = []
        # A round of the window learner can take seconds, too long to run a second beside it.
        learner = snapshot.learner
        quick = learner.learns_edges and self.by_hand and learner.timeline.length <= RIVAL_POINTS
        self._rival = _with_random_questions(snapshot.dataset, learner) if quick else iter(())
        self._racing = threading.Lock()

    @property
    def own(self) -> list[Point]:
        return [(actions, f1) for _, actions, f1 in self._points]

    def extend(self, snapshot: Snapshot, before: Snapshot | None) -> None:
        if not self.by_hand:
            return
        batches = [list(group) for _, group in groupby(snapshot.answers, lambda a: a.batch)]
        marks = list(accumulate((b[0].batch.encode() for b in batches), _checksum, initial=0))
        done = {mark: count for count, mark in enumerate(marks[:-1])}
        points = [point for point in self._points if point[0] in done]
        mark, actions, _ = points[-1] if points else (0, 0, 0)
        known = [point[1] for point in self._points if point[0] == marks[-1]]
        actions += sum(_actions(batch[0], before) for batch in batches[done.get(mark, 0) :])
        f1 = self._truth.score(snapshot.labelled, snapshot.said.excluded).point_f1
        if math.isnan(f1):  # every anomaly has been excluded as bad data
            return
        points.append([marks[-1], known[0] if known else actions, f1])
        if points != self._points:
            self._points = points
            with suppress(SsalError):  # a full or read-only disk must not stop anyone exporting
                self._database.put("curve", {"setup": self._setup, "points": points})

    def run_rival(self) -> None:
        """Let random questions catch up in the background. Only a screen that shows them asks."""
        if self._behind() and self._racing.acquire(blocking=False):
            threading.Thread(target=self._race, daemon=True).start()

    def _behind(self) -> bool:
        return bool(self._points) and (not self.random or self.random[-1][0] < self._points[-1][1])

    def _race(self) -> None:
        while self._behind():
            if (point := next(self._rival, None)) is None:
                return  # it stays locked, since there is no more to do
            self.random = [*self.random, point]
        self._racing.release()


def _with_random_questions(dataset: Sequence[Series], learner: Learner) -> Iterator[Point]:
    settings, expert = replace(learner.settings, strategy="random"), Expert(quick=True)
    run = Simulation(dataset, settings, expert, learner.description, held_out=learner.held_out)
    for _ in run.steps():
        yield run.actions, run.label_scores().point_f1
        if run.actions >= RIVAL_ACTIONS:
            return


def _checksum(so_far: int, batch: bytes) -> int:
    return zlib.crc32(batch, so_far)


def _actions(answer: Answer, before: Snapshot | None) -> int:
    if answer.purpose == "import":
        return 0
    if answer.purpose == "sign-off":
        return 1
    return actions_for(answer, before.learner.proposal(answer.span) if before else answer.ranges)
