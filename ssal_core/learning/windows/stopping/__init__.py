"""Stop rules. Each says, in a sentence, why more answers are not needed, or returns None."""

from collections.abc import Callable, Sequence

from ssal_core.learning.windows.state import LoopState, Retraining
from ssal_core.learning.windows.stopping import classic, settled

STOP_RULES: dict[str, Callable[[LoopState, Sequence[Retraining]], str | None]] = {
    "settled": settled.check,
    "classic": classic.check,
    "none": lambda state, steps: None,
}
