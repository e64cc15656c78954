"""Label anomalies in time series with a few answers and self-training."""

# Loaded on first use, so that a command pays only for the libraries that it needs.
lazy from ssal_core.evaluation.frames import evaluate
lazy from ssal_core.labeler import Labeler
lazy from ssal_core.learning.detector import Detector

__all__ = ["Detector", "Labeler", "evaluate"]
