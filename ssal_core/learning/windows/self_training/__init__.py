"""Ways to label the windows that nobody was asked about."""

from collections.abc import Callable
from functools import partial

from ssal_core.learning.windows.self_training import permanent, plain, revocable
from ssal_core.learning.windows.state import LoopState, TrainingSet

# A mode gets the round before. Only the PERMANENT ones use it: the others depend on the answers
# alone, so that undo, a restart and `ssal export` arrive at the same model without a replay.
SELF_TRAINING: dict[str, Callable[[TrainingSet, LoopState | None], LoopState]] = {
    "revocable": revocable.train,
    "recursive": partial(permanent.train, recursive=True),
    "non-recursive": partial(permanent.train, recursive=False),
    "none": plain.train,
}
PERMANENT = ("recursive", "non-recursive")
