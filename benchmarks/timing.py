"""Processor time of the loop's steps, which other work disturbs less than it does a clock."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks import peer
from ssal_core.evaluation.simulation import RoundRecord, Simulation


def timed_rounds(simulation: Simulation, answers: int) -> Iterator[tuple[RoundRecord, float]]:
    """Each round, with the seconds from the answer to the retrained model and the next pick."""
    spent = 0.0

    def timed(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any) -> Any:
            nonlocal spent
            began = time.process_time() - peer.scoring_seconds
            result = method(*args)
            spent += time.process_time() - peer.scoring_seconds - began
            return result

        return call

    for name in ("answer", "propose"):
        setattr(simulation.loop, name, timed(getattr(simulation.loop, name)))
    for record in simulation.rounds(answers):
        yield record, spent
        spent = 0.0
