"""All that the answers have taught, as arrays that can judge any series."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.special import expit

from ssal_core.data.ranges import Timeline
from ssal_core.data.series import Series
from ssal_core.features.candidates import find_candidates
from ssal_core.learning.events.covariance import covariance
from ssal_core.learning.events.decoding import decode, paint
from ssal_core.learning.events.profiles import Profiles, profiles_of
from ssal_core.learning.events.self_training import PseudoLabels, self_trained
from ssal_core.learning.final_labels import ModelOutput


@dataclass(frozen=True, eq=False)
class EventModel:
    anchors: Profiles
    pulls: np.ndarray
    margins: np.ndarray
    pseudo: PseudoLabels
    folders: np.ndarray  # the codes of those in the project

    def detect(self, series: Series) -> ModelOutput:
        candidates = find_candidates([series])
        profiles = profiles_of(candidates, [series])
        if len(self.folders) == 1:  # a project of one kind of series takes any other for that kind
            profiles = replace(profiles, folder=np.full_like(profiles.folder, self.folders[0]))
        columns = (covariance(self.anchors[i : i + 1], profiles) for i in range(len(self.anchors)))
        log_odds, fit = corrected(profiles, self.pulls, columns)
        chance = expit(self_trained(self.pseudo, profiles, log_odds, candidates["series"]))
        sites = decode(candidates["range"], chance, fit, self.margins, Timeline([series]))
        return paint(series.values, sites, candidates, chance)

    def arrays(self) -> dict[str, np.ndarray]:
        groups = {"anchor": self.anchors, "pseudo": self.pseudo.events}
        named = {
            f"{group}_{name}": a for group, rows in groups.items() for name, a in vars(rows).items()
        }
        own = {"pulls": self.pulls, "margins": self.margins, "folders": self.folders}
        return named | own | {"chance": self.pseudo.chance, "trust": self.pseudo.trust}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any]) -> Self:
        anchors, events = (
            Profiles(**{name: arrays[f"{group}_{name}"] for name in Profiles.__annotations__})
            for group in ("anchor", "pseudo")
        )
        pseudo = PseudoLabels(events, arrays["chance"], arrays["trust"])
        return cls(anchors, arrays["pulls"], arrays["margins"], pseudo, arrays["folders"])


def corrected(
    profiles: Profiles, pulls: np.ndarray, columns: Iterable[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Each candidate's log-odds and fit, given each anchor's covariance with them."""
    log_odds, fit = profiles.prior.copy(), profiles.fit.copy()
    for (on_odds, on_fit), column in zip(pulls, columns, strict=True):
        log_odds += on_odds * column
        fit += on_fit * column
    return log_odds, fit.clip(0.03, 1.1)
