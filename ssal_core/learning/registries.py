"""Everything that a setting can name, so that what a program adds reaches its workers too."""

from typing import Any

from ssal_core.features.extract import FEATURE_SETS
from ssal_core.learning.events import questions
from ssal_core.learning.methods import LEARNERS
from ssal_core.learning.windows.classifiers import CLASSIFIERS
from ssal_core.learning.windows.self_training import SELF_TRAINING
from ssal_core.learning.windows.stopping import STOP_RULES
from ssal_core.learning.windows.strategies import STRATEGIES

Entries = list[dict[str, Any]]

REGISTRIES: Entries = [
    LEARNERS,
    FEATURE_SETS,
    CLASSIFIERS,
    SELF_TRAINING,
    STRATEGIES,
    questions.STRATEGIES,
    STOP_RULES,
]


def adopt(entries: Entries) -> None:
    """Take over another process's `REGISTRIES`."""
    for registry, theirs in zip(REGISTRIES, entries, strict=True):
        registry.update(theirs)
