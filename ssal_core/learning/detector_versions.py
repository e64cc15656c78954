"""Bring what an older detector file holds to the current format, one version at a time."""

from typing import Any

import numpy as np

from ssal_core.learning.events.model import Arrays, group

# Version 2 held each example's traits in this order, multiplied by these.
SCALES_2 = {
    **{"size": 0.5, "prior": 0.165, "sign": 0.27, "change": 0.22, "zero": 0.38},
    **{"peak_near": 0.22, "peak_wide": 0.22, "peak_local": 0.13, "peak_ratio": 0.13},
    **{"weight_season": 0.19, "weight_level": 0.19, "rise_wide": 0.14},
    **{"lead_peak_wide": 0.26, "lead_area": 0.26, "peers_peak_wide": 0.2, "twins": 0.2},
    **{"contrast": 0.28, "novelty": 0.22, "explained": 0.22},
    **{"step": 0.28, "at_end": 0.28, "still": 0.2, "roughness": 0.12, "routine_wide": 0.12},
}
CAP_2 = 2.1  # its priors were squeezed under this, by a tanh
WEIGHT_2 = 5  # of an example, for each unit that it pulled with
HEAVIEST = 3


def upgraded(saved: dict[str, Any]) -> dict[str, Any]:
    """`saved` is the file's JSON, with its rows as arrays."""
    if saved["version"] == 1:
        saved["settings"]["learner"] = "windows"
        saved |= {"version": 2, "known": [], "read_options": {}}
    if saved["version"] == 2:
        saved |= {"version": 3, "type_variables": [""] * len(saved["types"])}
        if saved["settings"]["learner"] == "events":
            saved |= {"features": [], "rows": _examples_from_pulls(saved["rows"])}
    return saved


def _examples_from_pulls(rows: Arrays) -> dict[str, np.ndarray]:
    """Version 2 held how each example pulled at the model, which tells what was answered."""
    (on_odds, on_fit), folders = rows["pulls"].T, rows["folders"]
    anchors, weight = group(rows, "anchor"), np.minimum(WEIGHT_2 * np.abs(on_odds), HEAVIEST)
    return {
        **{f"example_{name}": array for name, array in _profiles(anchors).items()},
        "verdict_anomalous": (on_odds > 0).astype(np.float32),
        "verdict_weight": weight,
        "verdict_match": anchors["fit"] + WEIGHT_2 * on_fit,
        "verdict_match_weight": (on_fit != 0) / np.float32(WEIGHT_2),
        "habit_folders": folders,
        "habit_margins": np.repeat([rows["margins"]], len(folders), axis=0),
        "habit_onsets": np.zeros((len(folders), 2), int),
        **{f"pseudo_{name}": array for name, array in _profiles(group(rows, "pseudo")).items()},
        "pseudo_chance": rows["chance"],
    }


def _profiles(old: Arrays) -> dict[str, np.ndarray]:
    scales = np.array(list(SCALES_2.values()), np.float32)
    traits = dict(zip(SCALES_2, (old["shape"] / scales).T, strict=True))
    squeezed = old["prior"]
    released = CAP_2 * np.arctanh(np.clip(squeezed / CAP_2, 0, 0.99))
    kept = ("fit", "began", "ended", "clock", "series", "folder", "variable", "outside")
    return (
        traits
        | {name: old[name] for name in kept}
        | {"prior": np.where(squeezed > 0, released, squeezed)}
    )
