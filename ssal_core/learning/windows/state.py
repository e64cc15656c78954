"""What the parts of the loop hand to each other. Arrays have one entry for each window."""

from dataclasses import dataclass

import numpy as np

from ssal_core.features.extract import WindowPool
from ssal_core.learning.learner import Survey
from ssal_core.learning.settings import Settings
from ssal_core.learning.verdicts import UNKNOWN
from ssal_core.learning.windows.model import Model


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """All that self-training may learn from."""

    pool: WindowPool
    settings: Settings
    trainable: np.ndarray  # bool: false in held-out series
    answered: np.ndarray  # int8: the label that answers give a window, or UNKNOWN


@dataclass(frozen=True, eq=False)
class LoopState:
    """What self-training made of a training set."""

    training: TrainingSet
    model: Model
    probability: np.ndarray  # float32, held-out windows included
    pseudo: np.ndarray  # int8: self-training's label; UNKNOWN where answered, held out or unsure
    permanent: bool = False  # whether a pseudo-labelled window is closed to questions

    @property
    def survey(self) -> Survey:
        return Survey(self.probability, self.training.answered, self.pseudo)

    @property
    def labels(self) -> np.ndarray:
        return self.survey.labels

    @property
    def flags(self) -> np.ndarray:
        return self.survey.flags

    @property
    def unlabelled(self) -> np.ndarray:
        """Whether a window is still open to a question."""
        settled = self.labels if self.permanent else self.training.answered
        return self.training.trainable & (settled == UNKNOWN)


@dataclass(frozen=True)
class Pick:
    window: int
    reason: str  # one plain sentence for the person who answers


@dataclass(frozen=True)
class Retraining:
    """One retraining, as the stop rules see it."""

    answers: int  # given so far
    classified: int  # windows that got a pseudo-label and had none before
