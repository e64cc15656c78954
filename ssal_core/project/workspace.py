"""An open project, whose model follows its answers in the background."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import covered, joined
from ssal_core.data.series import Series
from ssal_core.errors import Cancelled, SsalError
from ssal_core.learning.learner import Learner
from ssal_core.learning.methods import LEARNERS
from ssal_core.learning.settings import Settings
from ssal_core.project import audits, bad_data, series_cache
from ssal_core.project.jobs import Job
from ssal_core.project.live_curve import LiveCurve
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Change, Snapshot


@dataclass(frozen=True)
class _Setup:
    """All that a learner is built on, apart from the answers."""

    settings: Settings
    revision: int
    held_out: frozenset[str]

    @property
    def name(self) -> str:
        """The same in every process."""
        return repr((self.settings, self.revision, sorted(self.held_out)))


class Workspace:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.snapshot: Snapshot | None = None
        self.activity = ("Opening the project", 0.0)  # what is going on, and the share done
        self.error: str | None = None
        self.jobs: dict[str, Job] = {}
        self.curve: LiveCurve | None = None
        self._setup: _Setup | None = None
        self._lock = threading.Lock()
        self._idle = threading.Event()
        self._idle.set()

    def refresh(self) -> bool:
        """Start catching up with the file, if need be. True while the snapshot lags behind."""
        with self._lock:
            if self._idle.is_set() and self._pending() is not None:
                self._idle.clear()
                threading.Thread(target=self._catch_up, daemon=True).start()
            return not self._idle.is_set()

    def wait(self, timeout: float | None = None) -> Snapshot | None:
        """The snapshot that reflects the file, or None if it takes longer than `timeout`."""
        self.refresh()
        if not self._idle.wait(timeout):
            return None
        if self.error:
            raise SsalError(self.error)
        return self.snapshot

    def current(self) -> Snapshot:
        snapshot = None
        while snapshot is None:
            snapshot = self.wait()
        return snapshot

    @property
    def rebuilding(self) -> bool:
        """Whether the snapshot is missing, or is of other series or settings than the file's."""
        return self._setup != self._read_setup()

    def _read_setup(self) -> _Setup:
        return _Setup(self.project.settings, self.project.revision, self.project.held_out)

    def _pending(self) -> tuple[_Setup, tuple[Answer, ...]] | None:
        revision, setup = -1, None
        while setup is None or setup.revision != revision:  # answers and series must be of one age
            revision = self.project.revision
            answers, setup = self.project.log.standing(), self._read_setup()
        if self.snapshot and setup == self._setup and answers is self.snapshot.answers:
            self.error = None
            return None
        return setup, answers

    def _catch_up(self) -> None:
        while True:
            try:
                with self._lock:
                    if (pending := self._pending()) is None:
                        self._idle.set()
                        return
                self._update(*pending)
            except Cancelled:
                continue
            except Exception as error:  # the thread must report, whatever went wrong
                if not isinstance(error, SsalError):
                    logging.getLogger(__name__).exception("Training failed")
                self.error, self._setup = str(error) or type(error).__name__, None
                self._idle.set()
                return

    def _update(self, setup: _Setup, answers: tuple[Answer, ...]) -> None:
        before, curve = self.snapshot, self.curve
        if before and before.revision == setup.revision:
            dataset, history = before.dataset, before.history
        else:
            dataset, history = self.project.series(), self.project.history()
            if self.project.revision != setup.revision:
                raise Cancelled
        learner = self._taught(dataset, setup, answers)
        if setup != self._setup:
            before = curve = None
        after = Snapshot(
            dataset,
            answers,
            learner,
            self.project.read_options,
            audits.evidence(audits.kept(self.project, answers), setup.settings),
            _change(before, learner, answers) if before else None,
            setup.revision,
            history,
            history.outdated(answers, self.project.log.editions),
            before.latest_rows if before else self.project.latest_rows(),
        )
        curve = curve or LiveCurve(self.project.database, setup.name, after)
        curve.extend(after, before)
        self.snapshot, self.curve, self._setup = after, curve, setup

    def _taught(
        self, dataset: Sequence[Series], setup: _Setup, answers: Sequence[Answer]
    ) -> Learner:
        before, bad, path = self.snapshot, bad_data.find(answers), self.project.path
        same_values = before and before.dataset is dataset and bad == bad_data.find(before.answers)
        name = f"{self.project.id} {setup.name} {bad}"
        if before and same_values and setup == self._setup:
            self.activity = ("Learning from the answers", 0.0)
            learner = before.learner.taught(answers)
        else:
            sound = [bad_data.blanked(series, bad) for series in dataset]
            untaught = self._start(sound, setup, before.learner if before and same_values else None)
            learner = series_cache.taught(path, name, untaught, answers)
        series_cache.keep_checkpoint(path, name, learner)
        return learner

    def _start(self, dataset: Sequence[Series], setup: _Setup, other: Learner | None) -> Learner:
        """`other` is a learner on the same values, whose description may serve."""
        settings = setup.settings

        def progress(done: int, total: int) -> None:
            if done / total - self.activity[1] > 0.002 or not self.activity[1]:
                self.activity = ("Looking through the series", done / total)
                if self.project.settings != settings:
                    raise Cancelled

        if other and other.settings.described_by == settings.described_by:
            description = other.description
        else:
            self.activity = ("Looking through the series", 0.0)
            description = series_cache.load_or_build(self.project.path, dataset, settings, progress)
        self.activity = ("Learning from the answers", 1.0)
        return LEARNERS[settings.learner](dataset, description, settings, setup.held_out)

    def cancel_rebuild(self) -> None:
        """Go back to the settings that last worked, or else to the default features."""
        fallback = replace(self.project.settings, feature_set=Settings.feature_set, columns=())
        self.project.configure(self.snapshot.learner.settings if self.snapshot else fallback)


def _change(before: Snapshot, learner: Learner, answers: Sequence[Answer]) -> Change:
    timeline = learner.timeline
    answered = timeline.place(answer.reach for answer in {*answers} ^ {*before.answers})
    was, now = before.learner.events().ranges, learner.events().ranges
    flagged, cleared = (
        [
            timeline.span(*each)
            for each in own[covered(joined(np.r_[others, answered]), *own.T) == 0]
        ]
        for own, others in ((now, was), (was, now))
    )
    return Change(flagged, cleared)
