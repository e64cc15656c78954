"""Small generated data for tests."""

import numpy as np
import pandas as pd


def write_spiky(folder, count=10, points=600, labels=True, seed=0):
    """Daily waves with spikes of every size, so that some windows are in doubt."""
    rng = np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for index in range(count):
        value = 50 + 10 * np.sin(np.arange(points) * np.pi / 12) + rng.normal(0, 1, points)
        label = np.zeros(points, int)
        at = rng.choice(points, max(points // 150, 1), replace=False)
        value[at] += rng.uniform(6, 30, len(at))
        label[at] = 1
        table = {
            "timestamp": pd.date_range("2024-03-01", periods=points, freq="h"),
            "value": value.round(3),
        }
        table |= {"is_anomaly": label} if labels else {}
        pd.DataFrame(table).to_csv(folder / f"s{index}.csv", index=False)
    return folder
