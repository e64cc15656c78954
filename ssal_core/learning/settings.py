"""Every choice that the learners offer. A preset is one set of these choices."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import Any

from ssal_core.features.spec import FeatureSpec
from ssal_core.learning.events.questions import STRATEGIES

# The settings that the event learner has, and the choices where it has only some.
EVENT_SETTINGS: dict[str, Collection[str]] = {
    "learner": (),
    "strategy": STRATEGIES,
    "self_training": ("revocable", "none"),
    "stop_rule": ("settled", "none"),
    "holdout": (),
    "seed": (),
    "window": (),  # these two only for scoring it
    "overlap": (),
}


@dataclass(frozen=True)
class Settings(FeatureSpec):
    """Choosing anything that only the window learner has makes `learner` "windows"."""

    classifier: str = "default"
    self_training: str = "revocable"
    limit: float = 1.0  # the class probability at which a permanent pseudo-label is given
    strategy: str = "boundary"
    balance: bool = False
    balance_low: float = 0.05
    balance_high: float = 0.15
    start_count: int = 0  # windows labelled before the strategy takes over
    start_anomalous: float = 0.5  # the share of them that is anomalous
    implication: bool = True  # answers that together cover a window settle it
    holdout: float = 0.3
    stop_rule: str = "settled"
    seed: int = 0
    learner: str = "events"

    def __post_init__(self) -> None:
        for field in fields(self):
            offered = EVENT_SETTINGS.get(field.name, (field.default,))
            if self.learner == "events" and offered and getattr(self, field.name) not in offered:
                object.__setattr__(self, "learner", "windows")

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Settings:
        """Read what `dataclasses.asdict` wrote."""
        return cls(**{**saved, "columns": tuple(saved["columns"])})

    @property
    def feature_spec(self) -> FeatureSpec:
        """The settings that a pool of windows depends on."""
        return FeatureSpec(*(getattr(self, name) for name in FeatureSpec.__dataclass_fields__))

    @property
    def described_by(self) -> FeatureSpec | None:
        """Settings that agree on this can share one description of the series."""
        return self.feature_spec if self.learner == "windows" else None


PRESETS = {
    "default": Settings(),
    "windows": Settings(learner="windows"),
    "classic": Settings(
        learner="windows",
        feature_set="classic",
        trim=True,
        classifier="forest",
        self_training="recursive",
        strategy="uncertainty-utility-1",
        start_count=2,
        implication=False,
        holdout=0.1,
        stop_rule="classic",
    ),
}
