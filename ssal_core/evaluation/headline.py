"""An evaluation in one sentence: the incidents found, missed and falsely raised."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ssal_core.data.notes import counted
from ssal_core.evaluation.baselines import BASELINES
from ssal_core.evaluation.comparison import Scored

MODEL = "model"  # the project's own


@dataclass(frozen=True, eq=False)
class Headline:
    where: str
    detectors: list[Scored]  # all but the baselines; the sentence is about the first
    baselines: list[Scored]  # the best first

    @classmethod
    def of(cls, results: Sequence[Scored], where: str) -> Headline:
        ranked = sorted(
            results, key=lambda r: (-np.nan_to_num(r.incidents.incident_f1), r.incidents.false)
        )
        baselines = [result for result in ranked if result.model in BASELINES]
        return cls(where, [result for result in results if result not in baselines], baselines)

    @property
    def shown(self) -> list[Scored]:
        return self.detectors + self.baselines[:1]

    def __str__(self) -> str:
        first = self.shown[0]
        name, own = "the model" if first.model == MODEL else first.model, first.incidents
        alarms = counted(own.false, "false alarm")
        if own.found + own.missed == 0:
            return f"On {self.where} there is no incident to find, and {name} raised {alarms}."
        found = f"{own.found:,} of {counted(own.found + own.missed, 'incident')}"
        said = f"On {self.where}, {name} found {found}, missed {own.missed:,} and raised {alarms}"
        if not (self.detectors and self.baselines):
            return f"{said}."
        best, count = self.baselines[0], len(self.baselines)
        which = f"the best of {count} baselines" if count > 1 else "the baseline"
        theirs = f"found {best.incidents.found:,} and raised {best.incidents.false:,}"
        return f"{said}; {which}, {best.model}, {theirs}."
