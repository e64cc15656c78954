"""What ties the weights to the code: the names of their inputs and traits, and what those mean."""

import numpy as np

from ssal_core.features.candidates.calendar import Grid
from ssal_core.features.candidates.deviations import find_deviations
from ssal_core.features.candidates.inputs import inputs_of, stacked
from ssal_core.features.candidates.network import trait_table
from ssal_core.features.candidates.readings import Readings, take_readings
from ssal_core.features.candidates.search import described


def fingerprint() -> dict[str, np.ndarray]:
    """The names in order, and the mean size of each on one fixed series, by the network in use."""
    readings = _fixed_series()
    inputs, (_, _, traits) = inputs_of(find_deviations(readings)), described(readings)
    return {
        "input_names": np.array(list(inputs)),
        "input_sizes": np.abs(stacked(inputs)).mean(axis=1),
        "trait_names": np.array(list(traits)),
        "trait_sizes": np.abs(trait_table(traits)).mean(axis=0),
    }


def _fixed_series() -> Readings:
    """A daily wave with a spike, an outage, a straight fill, a hole and a last rise."""
    rows = np.arange(2000)
    noise = np.random.default_rng(0).normal(0, 2, len(rows))
    values = 100 + 30 * np.sin(2 * np.pi * rows / 96) + noise
    values[400] += 50
    values[900:960] = 0
    values[1200:1240] = np.linspace(values[1200], values[1239], 40)
    values[1500:1520] = np.nan
    values[1900:] += 40
    return take_readings(
        values, Grid.of(np.datetime64("2024-01-01", "us") + rows * np.timedelta64(15, "m"))
    )
