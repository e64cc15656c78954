"""Which features to compute, over which windows."""

from dataclasses import dataclass

SIGNALS = ("differences", "values", "both")


@dataclass(frozen=True)
class FeatureSpec:
    window: int = 24
    overlap: bool = True
    feature_set: str = "residual"
    signal: str = "differences"  # of the pool
    trim: bool = False  # drop start-up outliers before the pool or TSFEL
    columns: tuple[str, ...] = ()  # a chosen subset of the set; empty keeps all
