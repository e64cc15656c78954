"""A project at one moment: its series, its answers and the model that they trained."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.series import Labelling, Series
from ssal_core.learning.detector import Detector
from ssal_core.learning.event_types import TypedExamples, assign_types, collect_examples
from ssal_core.learning.labelling import Detection, apply_answers, detect
from ssal_core.learning.loop import Loop


@dataclass(frozen=True, eq=False)
class Snapshot:
    dataset: Sequence[Series]
    held_out: frozenset[str]
    answers: tuple[Answer, ...]
    loop: Loop  # a copy that learns no more
    truth: np.ndarray  # a window: for the simulated expert and evaluation only
    stop_reason: str | None
    change: tuple[int, int] | None  # windows newly flagged, and cleared, since the one before
    _detections: dict[str, Detection] = field(default_factory=dict)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {series.name: position for position, series in enumerate(self.dataset)}

    @cached_property
    def answers_by_series(self) -> dict[str, list[Answer]]:
        grouped = defaultdict(list)
        for answer in self.answers:
            grouped[answer.series].append(answer)
        return dict(grouped)

    def series(self, name: str) -> Series:
        return self.dataset[self.positions[name]]

    def point_scores(self, name: str) -> np.ndarray:
        return self.loop.pool.point_scores[self.positions[name]]

    def detection(self, name: str) -> Detection:
        """The model's own flags, whatever the answers say."""
        if name not in self._detections:
            probability = self.loop.state.probability
            self._detections[name] = detect(self.loop.pool, probability, self.positions[name])
        return self._detections[name]

    def labelling(self, name: str) -> Labelling:
        """The final labels: answers over the model's flags, with a type for each event."""
        untyped, window = self.untyped_labelling(name), self.loop.settings.window
        return assign_types(self.series(name).values, untyped, self._examples, window)

    def labellings(self) -> Iterator[tuple[Series, Labelling]]:
        return ((series, self.labelling(series.name)) for series in self.dataset)

    def untyped_labelling(self, name: str, answers: Sequence[Answer] | None = None) -> Labelling:
        """Quicker than `labelling`, and it can take answers newer than this snapshot's."""
        own = self.answers_by_series.get(name, []) if answers is None else answers
        return apply_answers(self.series(name), self.point_scores(name), self.detection(name), own)

    def detector(self) -> Detector:
        return Detector(self.loop.settings, self.loop.state.model, self._examples)

    @cached_property
    def _examples(self) -> TypedExamples:
        typed = dict.fromkeys(answer.series for answer in self.loop.answers if answer.type)
        labelled = ((self.series(n).values, self.untyped_labelling(n).labels) for n in typed)
        return collect_examples(labelled, self.loop.settings.window)
