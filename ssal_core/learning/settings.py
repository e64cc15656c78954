"""Every choice that the loop offers. A preset is one set of these choices."""

from dataclasses import dataclass
from typing import Any

from ssal_core.features.spec import FeatureSpec


@dataclass(frozen=True)
class Settings(FeatureSpec):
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

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Settings":
        """Read what `dataclasses.asdict` wrote."""
        return cls(**{**saved, "columns": tuple(saved["columns"])})

    @property
    def feature_spec(self) -> FeatureSpec:
        """The settings that the pool depends on."""
        return FeatureSpec(*(getattr(self, name) for name in FeatureSpec.__dataclass_fields__))


PRESETS = {
    "default": Settings(),
    "classic": Settings(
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
