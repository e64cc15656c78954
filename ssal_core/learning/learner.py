"""All that the product needs from a method, in terms of ranges and points."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import Range, Span, Timeline, enclosing
from ssal_core.data.series import Series
from ssal_core.features.windows import Windows
from ssal_core.learning.final_labels import ModelOutput
from ssal_core.learning.hidden import without_labels
from ssal_core.learning.quality import Evidence, Quality, assess
from ssal_core.learning.said import Said, read_answers
from ssal_core.learning.settings import Settings
from ssal_core.learning.verdicts import ANOMALOUS, THRESHOLD, UNKNOWN, sort_out
from ssal_core.parallel import Progress, no_progress

# What a method computes from the values alone. Plain arrays, so that they can be cached.
Description = dict[str, np.ndarray]


@dataclass(frozen=True)
class Question:
    """Which of the points `start` to `stop` (excluded) of a series are anomalous?"""

    series: str
    start: int
    stop: int
    proposed: list[Range]  # the model's guess, which may reach past the question
    reason: str  # one plain sentence for the person who answers
    blind: bool = False  # to be shown without the model's view or anyone's answers
    edition: int | None = field(default=None, compare=False, repr=False)  # of the data, if known

    @property
    def span(self) -> Span:
        return self.series, self.start, self.stop

    @property
    def reach(self) -> Span:
        """The question with all that it proposes."""
        return enclosing(self.span, self.proposed)


@dataclass(frozen=True, eq=False)
class Survey:
    """A learner's view of every window, which is how simulations and audits score it."""

    probability: np.ndarray
    answered: np.ndarray  # int8: the label that answers give, or UNKNOWN
    pseudo: np.ndarray  # int8: the label that self-training gives, or UNKNOWN

    @property
    def labels(self) -> np.ndarray:
        """Answers and pseudo-labels together."""
        return np.where(self.answered == UNKNOWN, self.pseudo, self.answered)

    @property
    def flags(self) -> np.ndarray:
        """The verdict on every window: its label, or else the model's guess."""
        labels = self.labels
        return np.where(labels == UNKNOWN, self.probability > THRESHOLD, labels == ANOMALOUS)


class Origin(IntEnum):
    """The first step of the method that makes a range anomalous."""

    STARTING_MODEL = 0
    ANSWERS = 1
    SELF_TRAINING = 2


@dataclass(frozen=True, eq=False)
class Guesses:
    """Unanswered ranges on the timeline, in order."""

    ranges: np.ndarray
    chance: np.ndarray  # that each is anomalous
    origin: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> Guesses:
        return Guesses(self.ranges[rows], self.chance[rows], self.origin[rows])

    def outside(self, said: Said, length: int) -> Guesses:
        """The parts that these answers leave open. Those that meet become one."""
        parts = said.outside(self.ranges, length)
        ordered = self[self.ranges[:, 0].argsort(kind="stable")]
        first = np.maximum.accumulate(ordered.ranges[:, 1]).searchsorted(parts[:, 0], "right")
        return replace(ordered[first], ranges=parts)


class Model(Protocol):
    """What a learner has learned, which judges a series without the project."""

    def detect(self, series: Series) -> ModelOutput: ...

    def arrays(self) -> dict[str, np.ndarray]: ...


class Learner(ABC):
    """A method on one data set, after some answers. It never changes: `taught` makes another.

    The same settings and answers always give the same learner, so undo and a restart need no
    saved state. Hidden labels are taken off the series before a method sees them.
    """

    learns_edges: ClassVar[bool]  # whether the simulated expert should give it exact ranges

    def __init__(
        self,
        dataset: Sequence[Series],
        description: Description,
        settings: Settings,
        held_out: Collection[str] = (),
    ) -> None:
        self.dataset = without_labels(dataset)
        self.description, self.settings, self.held_out = description, settings, frozenset(held_out)
        self.timeline = Timeline(dataset)
        self.windows = Windows.over(list(map(len, dataset)), settings.window, settings.overlap)
        self.trainable = np.array([series.name not in self.held_out for series in dataset])
        self.answers: list[Answer] = []  # those that teach, oldest first
        self.skipped: list[Span] = []
        self.said = read_answers([], self.timeline)
        self._begin()

    @classmethod
    def start(
        cls, dataset: Sequence[Series], settings: Settings, held_out: Collection[str] = ()
    ) -> Self:
        return cls(dataset, cls.describe(dataset, settings), settings, held_out)

    def taught(self, answers: Sequence[Answer]) -> Self:
        """The learner after exactly these answers, which may be more or fewer than this one's."""
        other = copy.copy(self)
        other.answers, other.skipped = sort_out(answers, self.held_out)
        other.said = read_answers(other.answers, self.timeline)
        other._learn(answers)
        return other

    def checkpoint(self) -> Description:
        """What spares `resumed` some work, for a method that would have to replay the answers."""
        return {}

    def resumed(self, checkpoint: Description, answers: Sequence[Answer]) -> Self:
        """The same as `taught`, given a checkpoint of a learner on these series and settings."""
        return self.taught(answers)

    @staticmethod
    @abstractmethod
    def describe(
        dataset: Sequence[Series], settings: Settings, progress: Progress = no_progress
    ) -> Description:
        """The slow part. It may depend on the series and on `settings.described_by` alone."""

    @staticmethod
    def describe_grown(series: Series, described: Callable[[Series], Description]) -> Description:
        """One series' description, from those of any parts of it, which may be at hand."""
        return described(series)

    @staticmethod
    def join(parts: Sequence[Description]) -> Description:
        """A data set's description, from that of each series."""
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    @staticmethod
    @abstractmethod
    def load_model(arrays: dict[str, Any], settings: Settings) -> Model:
        """The model whose `arrays` these are."""

    @abstractmethod
    def _begin(self) -> None:
        """Take the state before any answer."""

    @abstractmethod
    def _learn(self, answers: Sequence[Answer]) -> None:
        """Replace the state, without changing any object that the learner before still holds."""

    @abstractmethod
    def questions(
        self, count: int = 1, avoid: Iterable[Span] = (), reopen: bool = False
    ) -> list[Question]:
        """The next questions, best first. None overlaps another, or a span in `avoid`.

        With `reopen`, what was skipped once is offered when nothing else is left.
        """

    @abstractmethod
    def proposal(self, span: Span) -> list[Range]:
        """The ranges to propose with a question on this span."""

    @abstractmethod
    def detect(self, name: str) -> ModelOutput:
        """The model's own view of a series, as its detector would give it."""

    def detect_rest(self, name: str) -> ModelOutput:
        """Its view of what the answers leave open. They are laid over it afterwards."""
        return self.detect(name)

    @abstractmethod
    def events(self) -> Guesses:
        """What it takes to be anomalous, outside the answers."""

    @abstractmethod
    def near_misses(self) -> Guesses:
        """What else could be."""

    @abstractmethod
    def similar(self, example: Span, answered: Iterable[Span], count: int) -> list[Span]:
        """The ranges that look most like an anomaly, nearest first and clear of `answered`."""

    @abstractmethod
    def survey(self) -> Survey: ...

    def quality(
        self, said: Said, flagged: Guesses, near_misses: Guesses, audit: Evidence, askable: bool
    ) -> Quality:
        """With `askable`, without the held-out series, which no question can improve."""
        timeline, counts = self.timeline, self.trainable | (not askable)
        sure, near = (
            g.chance[counts[timeline.series_at(g.ranges[:, 0])]] for g in (flagged, near_misses)
        )
        open_share = 1 - np.diff(said.settled).sum() / (timeline.stops - timeline.starts).sum()
        return assess(len(said.events), sure, near, open_share, audit)

    @abstractmethod
    def stop_reason(self, quality: Quality | None = None) -> str | None:
        """Why the stop rule says that this is enough, if it does.

        `quality` is a better estimate of the askable series than its own, from an audit.
        """

    @abstractmethod
    def model(self) -> Model: ...
