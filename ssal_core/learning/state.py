"""What the parts of the loop hand to each other. Arrays have one entry for each window."""

from dataclasses import dataclass

import numpy as np

from ssal_core.features.extract import Pool
from ssal_core.learning.model import Model
from ssal_core.learning.settings import Settings

UNKNOWN, NORMAL, ANOMALOUS = -1, 0, 1


@dataclass(frozen=True, eq=False)
class Lesson:
    """All that self-training may learn from."""

    pool: Pool
    settings: Settings
    trainable: np.ndarray  # bool: false in held-out series
    answered: np.ndarray  # int8: the label that answers give a window, or UNKNOWN


@dataclass(frozen=True, eq=False)
class Round:
    """What self-training made of a lesson."""

    lesson: Lesson
    model: Model
    probability: np.ndarray  # float32, held-out windows included
    pseudo: np.ndarray  # int8: self-training's label; UNKNOWN where answered, held out or unsure
    permanent: bool = False  # whether a pseudo-labelled window is closed to questions

    @property
    def labels(self) -> np.ndarray:
        """Answers and pseudo-labels together."""
        return np.where(self.lesson.answered == UNKNOWN, self.pseudo, self.lesson.answered)

    @property
    def flags(self) -> np.ndarray:
        """The verdict on every window: its label, or else the model's guess."""
        labels = self.labels
        return np.where(labels == UNKNOWN, self.probability > 0.5, labels == ANOMALOUS)

    @property
    def unlabelled(self) -> np.ndarray:
        """Whether a window is still open to a question."""
        settled = self.labels if self.permanent else self.lesson.answered
        return self.lesson.trainable & (settled == UNKNOWN)


@dataclass(frozen=True)
class Pick:
    window: int
    reason: str  # one plain sentence for the person who answers


@dataclass(frozen=True)
class Step:
    """One retraining, as the stop rules see it."""

    answers: int  # given so far
    classified: int  # windows that got a pseudo-label and had none before
