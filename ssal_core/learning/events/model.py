"""All that the answers have taught, as arrays that can judge any series.

It holds examples by the names of their traits, and not what was fitted to them. So a file of it
stays of use when the network, the kernels or the set of traits change.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import expit

from ssal_core.data.ranges import Timeline
from ssal_core.data.series import Series
from ssal_core.features.candidates import Candidates, find_candidates
from ssal_core.learning.events.correction import corrected, count_anchors, fit_pulls
from ssal_core.learning.events.covariance import Looks, covariance
from ssal_core.learning.events.decoding import decode
from ssal_core.learning.events.edges import Habits
from ssal_core.learning.events.examples import Examples
from ssal_core.learning.events.painting import paint
from ssal_core.learning.events.profiles import Profiles, profiles_of
from ssal_core.learning.events.self_training import PseudoLabels, self_trained
from ssal_core.learning.events.tuning import Tuning
from ssal_core.learning.final_labels import ModelOutput
from ssal_core.parallel import on_one_core

Arrays = Mapping[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class EventModel:
    profiles: Profiles  # of the examples
    examples: Examples  # the most surprising first
    habits: Habits
    pseudo: PseudoLabels
    tuning: Tuning = field(default_factory=Tuning)

    def detect(self, series: Series) -> ModelOutput:
        return self.judge(series, find_candidates([series]))

    @on_one_core
    def judge(self, series: Series, candidates: Candidates) -> ModelOutput:
        tuning = self.tuning
        profiles = profiles_of(candidates, [series], tuning)
        if len(self.habits.folders) == 1:  # a project of one kind takes any series for that kind
            profiles = replace(profiles, folder=self.habits.folders.repeat(len(profiles)))
        looks = Looks.of(profiles.with_only(self.profiles.traits), tuning)
        anchors, pulls = self._fitted
        log_odds, fit = corrected(profiles, pulls, covariance(anchors, looks, tuning), tuning)
        chance = expit(self_trained(self.pseudo, looks, log_odds, tuning))
        ranges, timeline = candidates["range"], Timeline([series])
        sites = decode(ranges, profiles, chance, fit, self.habits, timeline, tuning)
        return paint(series.values, sites, candidates, chance)

    @cached_property
    def _fitted(self) -> tuple[Looks, np.ndarray]:
        looks = Looks.of(self.profiles, self.tuning)
        anchors = looks[: count_anchors(self.examples, self.profiles.prior)]
        covariances = covariance(anchors, looks, self.tuning)
        return anchors, fit_pulls(self.profiles, self.examples, covariances)

    def arrays(self) -> dict[str, np.ndarray]:
        verdicts = {name: array for name, array in vars(self.examples).items() if name != "ids"}
        groups = {
            "example": self.profiles.arrays(),
            "verdict": verdicts,
            "habit": vars(self.habits),
            "pseudo": self.pseudo.profiles.arrays() | {"chance": self.pseudo.chance},
        }
        return {f"{group}_{name}": a for group, own in groups.items() for name, a in own.items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        profiles, pseudo = Profiles.from_arrays(group(arrays, "example")), group(arrays, "pseudo")
        return cls(
            profiles,
            Examples(np.arange(len(profiles)), **group(arrays, "verdict")),
            Habits(**group(arrays, "habit")),
            PseudoLabels(Profiles.from_arrays(pseudo), pseudo["chance"]),
        )


def group(arrays: Arrays, name: str) -> dict[str, np.ndarray]:
    parts = ((key.partition("_"), array) for key, array in arrays.items())
    return {rest: array for (first, _, rest), array in parts if first == name}
