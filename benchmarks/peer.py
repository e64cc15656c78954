"""The peer: scikit-activeml's uncertainty sampling on a 20-tree forest, as one more learner."""

import time
import warnings
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.special import expit
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import UncertaintySampling
from sklearn.ensemble import RandomForestClassifier

from ssal_core.data.ranges import Span, as_list, touching
from ssal_core.data.series import runs
from ssal_core.evaluation.work import SCREEN
from ssal_core.learning.learner import Question
from ssal_core.learning.settings import PRESETS
from ssal_core.learning.verdicts import ANOMALOUS, NORMAL, UNKNOWN
from ssal_core.learning.windows.learner import WindowLearner
from ssal_core.learning.windows.loop import Loop
from ssal_core.learning.windows.state import LoopState, Pick, TrainingSet

warnings.filterwarnings("ignore", module="skactiveml")  # about fitting before any answer

SETTINGS = replace(PRESETS["classic"], self_training="none", stop_rule="none", holdout=0.3)
WIDE_SETTINGS = replace(SETTINGS, implication=True)


class PeerLoop(Loop):
    # Processor time spent scoring windows for our tables, which is no part of the peer's own step.
    scoring_seconds = 0.0

    def _self_train(self, training: TrainingSet, previous: LoopState | None) -> LoopState:
        features, seed, answered = training.pool.features, training.settings.seed, training.answered
        forest = RandomForestClassifier(20, random_state=seed)
        model = SklearnClassifier(forest, classes=[0, 1], missing_label=UNKNOWN, random_state=seed)
        model.fit(features[training.trainable], answered[training.trainable])
        probability = expit(training.pool.suspicion)  # our prior, until it has met both classes
        if NORMAL in answered and ANOMALOUS in answered:
            began = time.process_time()
            probability = model.predict_proba(features)[:, 1]
            PeerLoop.scoring_seconds += time.process_time() - began
        return LoopState(training, model, probability, np.full_like(answered, UNKNOWN))

    def _pick(self, state: LoopState, offered: np.ndarray, rng: np.random.Generator) -> Pick:
        features, answered = state.training.pool.features, state.training.answered
        sampler = UncertaintySampling(missing_label=UNKNOWN, random_state=int(rng.integers(2**31)))
        chosen = sampler.query(features, answered, state.model, False, candidates=offered)
        return Pick(int(chosen[0]), "The peer is least sure about this window.")


class Peer(WindowLearner):
    loop_type = PeerLoop


class WidePeer(Peer):
    """The peer with our questions: each widened to a screenful, with its events proposed."""

    def questions(
        self, count: int = 1, avoid: Iterable[Span] = (), reopen: bool = False
    ) -> list[Question]:
        return [self._widened(each) for each in super().questions(count, avoid, reopen)]

    def _widened(self, question: Question) -> Question:
        flags = self.detect(question.series).flags.any(axis=1)
        start = max(min((question.start + question.stop - SCREEN) // 2, len(flags) - SCREEN), 0)
        stop = min(start + SCREEN, len(flags))
        proposed = as_list(touching(runs(flags), start, stop))
        return replace(question, start=start, stop=stop, proposed=proposed)
