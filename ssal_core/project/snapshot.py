"""A project at one moment: its series, its answers and the learner that they taught."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.growth import History
from ssal_core.data.options import ReadOptions
from ssal_core.data.ranges import Span, joined
from ssal_core.data.series import FinalLabels, Series, runs
from ssal_core.learning.acquaintance import Known
from ssal_core.learning.detector import Detector
from ssal_core.learning.event_types import TypedExamples, assign_types, collect_examples
from ssal_core.learning.final_labels import ModelOutput, apply_answers
from ssal_core.learning.learner import Guesses, Learner, Origin
from ssal_core.learning.quality import Evidence, Quality
from ssal_core.learning.said import Said, read_answers
from ssal_core.learning.verdicts import by_series


@dataclass(frozen=True)
class Change:
    """What the latest answers did to the model's incidents, apart from where they lie."""

    flagged: list[Span]
    cleared: list[Span]


@dataclass(frozen=True, eq=False)
class Snapshot:
    dataset: Sequence[Series]  # with their hidden labels, for the simulated expert and evaluation
    answers: tuple[Answer, ...]
    learner: Learner
    read_options: ReadOptions = field(default_factory=ReadOptions)
    audit: Evidence = field(default_factory=Evidence)
    change: Change | None = None
    revision: int = 0
    history: History = field(default_factory=History)
    outdated: Sequence[Span] = ()  # answered, but only before their values changed
    latest_rows: Mapping[str, int] = field(default_factory=dict)  # that the last addition brought
    _detections: dict[str, ModelOutput] = field(default_factory=dict)

    @property
    def held_out(self) -> frozenset[str]:
        return self.learner.held_out

    @property
    def has_truth(self) -> bool:
        return any(series.truth for series in self.dataset)

    @property
    def positions(self) -> dict[str, int]:
        return self.learner.timeline.positions

    @cached_property
    def answers_by_series(self) -> dict[str, list[Answer]]:
        return by_series(self.answers)

    @cached_property
    def said(self) -> Said:
        """Unlike the learner's, with the answers that do not teach."""
        return read_answers(self.answers, self.learner.timeline)

    @cached_property
    def flagged(self) -> Guesses:
        """The incidents whose points are the model's."""
        timeline = self.learner.timeline
        own = self.learner.events().outside(self.said, timeline.length)
        vague = [timeline.span(*each) for each in self.said.vague]
        labels = {name: self.untyped_labelling(name) for name, _, _ in vague}
        chosen = timeline.place(
            (name, start + first, start + last)
            for name, start, stop in vague
            for first, last in runs(labels[name].labels.anomalous[start:stop])
        )
        chance, origin = np.full(len(chosen), 0.9), np.full(len(chosen), Origin.ANSWERS)
        both = Guesses(
            np.r_[own.ranges, chosen], np.r_[own.chance, chance], np.r_[own.origin, origin]
        )
        return both[both.ranges[:, 0].argsort()]

    @cached_property
    def near_misses(self) -> Guesses:
        return self.learner.near_misses().outside(self.said, self.learner.timeline.length)

    @property
    def labelled(self) -> np.ndarray:
        """All anomalous ranges on the timeline."""
        return joined(np.r_[self.said.events, self.flagged.ranges])

    @property
    def checked_share(self) -> float:
        return float(np.diff(self.said.settled).sum() / sum(map(len, self.dataset)))

    def quality(self, askable: bool = False) -> Quality:
        return self.learner.quality(self.said, self.flagged, self.near_misses, self.audit, askable)

    @cached_property
    def stop_reason(self) -> str | None:
        return self.learner.stop_reason(self.quality(askable=True))

    def series(self, name: str) -> Series:
        return self.dataset[self.positions[name]]

    def blame(self, span: Span) -> np.ndarray:
        """How suspect each variable is within the span."""
        blame = self._detection(span[0]).blame
        assert blame is not None
        return blame[span[1] : span[2]].max(axis=0)

    def suspect_values(self, span: Span) -> np.ndarray:
        """All values of the variable that is most suspect within the span."""
        series = self.series(span[0])
        return series.values[:, self.blame(span).argmax() if len(series.variables) > 1 else 0]

    def labelling(self, name: str) -> FinalLabels:
        """The final labels: answers over the model's flags, with a type for each event."""
        untyped, window = self.untyped_labelling(name), self.learner.settings.window
        return assign_types(self.series(name), untyped, self._examples, window)

    def labellings(self) -> Iterator[tuple[Series, FinalLabels]]:
        return ((series, self.labelling(series.name)) for series in self.dataset)

    def untyped_labelling(self, name: str, answers: Sequence[Answer] | None = None) -> FinalLabels:
        """Quicker than `labelling`, and it can take answers newer than this snapshot's."""
        own = self.answers_by_series.get(name, []) if answers is None else answers
        return apply_answers(self.series(name), self._detection(name), own)

    def detector(self, history: bool = True) -> Detector:
        """With `history`, it holds each series' recent values."""
        learner = self.learner
        known = Known.of(self.dataset, learner.dataset, self.latest_rows)
        known = known if history else known.without_values()
        return Detector(learner.settings, learner.model(), self._examples, known, self.read_options)

    def _detection(self, name: str) -> ModelOutput:
        if name not in self._detections:
            self._detections[name] = self.learner.detect_rest(name)
        return self._detections[name]

    @cached_property
    def _examples(self) -> TypedExamples:
        typed = dict.fromkeys(answer.series for answer in self.learner.answers if answer.type)
        labelled = ((self.series(n), self.untyped_labelling(n).labels) for n in typed)
        return collect_examples(labelled, self.learner.settings.window)
