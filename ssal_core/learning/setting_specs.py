"""What each setting means and may be. The command line and the Settings page are built on this."""

from collections import ChainMap
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from ssal_core.errors import SsalError
from ssal_core.features.extract import FEATURE_SETS, feature_names
from ssal_core.features.spec import SIGNALS
from ssal_core.learning.events import questions
from ssal_core.learning.methods import LEARNERS
from ssal_core.learning.settings import PRESETS, Settings
from ssal_core.learning.windows.classifiers import CLASSIFIERS
from ssal_core.learning.windows.self_training import SELF_TRAINING
from ssal_core.learning.windows.stopping import STOP_RULES
from ssal_core.learning.windows.strategies import STRATEGIES


@dataclass(frozen=True)
class Setting:
    title: str
    help: str
    choices: Collection[str] = ()
    bounds: tuple[float, float] | None = None


SETTINGS = {
    "learner": Setting("Learner", "It thinks in whole events, or in short windows.", LEARNERS),
    "window": Setting(
        "Window size",
        "Points in each question of the window learner, and in each window that is scored.",
        bounds=(4, 10_000),
    ),
    "overlap": Setting("Overlapping windows", "Each window shares half its points with the next."),
    "feature_set": Setting("Features", "The numbers that describe a window.", FEATURE_SETS),
    "signal": Setting("Signal", "What the pool of features is computed on.", SIGNALS),
    "trim": Setting("Trim start-up", "Leave start-up outliers out of the pool or TSFEL features."),
    "classifier": Setting(
        "Classifier", "The model that learns.", ChainMap[str, Any](CLASSIFIERS, {"default": None})
    ),
    "self_training": Setting("Self-training", "How the model labels the rest.", SELF_TRAINING),
    "limit": Setting(
        "Self-training limit",
        "The probability at which recursive or non-recursive self-training labels a window.",
        bounds=(0.51, 1.0),
    ),
    "strategy": Setting(
        "Query strategy",
        "How the next question is picked.",
        ChainMap[str, Any](STRATEGIES, questions.STRATEGIES),
    ),
    "balance": Setting(
        "Balance filter", "Keep the share of anomalies within bounds (uncertainty-utility only)."
    ),
    "balance_low": Setting("Balance, low", "Under this share, seek anomalies.", bounds=(0.0, 1.0)),
    "balance_high": Setting("Balance, high", "Over this share, seek normal.", bounds=(0.0, 1.0)),
    "start_count": Setting(
        "Starting set", "Windows labelled before the strategy takes over.", bounds=(0, 1000)
    ),
    "start_anomalous": Setting(
        "Anomalous share", "The starting set's share of anomalies.", bounds=(0.0, 1.0)
    ),
    "implication": Setting("Implied answers", "Answers that together cover a window settle it."),
    "holdout": Setting(
        "Held-out share",
        "The share of each folder's labelled series kept out of training, for scoring.",
        bounds=(0.0, 0.9),
    ),
    "stop_rule": Setting("Stop rule", "When to say that more answers are not needed.", STOP_RULES),
    "seed": Setting("Seed", "Decides the held-out series and all ties.", bounds=(0, 1_000_000)),
}


def check_settings(settings: Settings) -> None:
    """Raise an error that names the first setting with a value that it cannot take."""
    for name, setting in SETTINGS.items():
        value = getattr(settings, name)
        if setting.choices and value not in setting.choices:
            raise SsalError(f"{setting.title} must be one of {', '.join(setting.choices)}.")
        if setting.bounds and not setting.bounds[0] <= value <= setting.bounds[1]:
            low, high = setting.bounds
            raise SsalError(f"{setting.title} must be from {low} to {high}, not {value}.")
    if settings.learner == "windows" and settings.strategy not in STRATEGIES:
        raise SsalError(f"The window learner has no strategy {settings.strategy!r}.")
    if settings.balance_low > settings.balance_high:
        raise SsalError("The balance filter's low bound is above its high bound.")
    if settings.start_count == 1:
        raise SsalError("A starting set needs a window of each class: make it 0, or 2 or more.")
    if settings.columns:
        feature_names(settings.feature_spec)


def describe_settings(settings: Settings) -> str:
    """The nearest preset and what differs from it, such as "classic; query strategy: random"."""

    def differences(preset: str) -> list[str]:
        base = PRESETS[preset]
        found = [
            f"{setting.title.lower()}: {_shown(getattr(settings, name))}"
            for name, setting in SETTINGS.items()
            if getattr(settings, name) != getattr(base, name)
        ]
        return [*found, f"{len(settings.columns)} chosen features"] if settings.columns else found

    nearest = min(PRESETS, key=lambda preset: len(differences(preset)))
    return "; ".join([nearest, *differences(nearest)])


def _shown(value: object) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)
