"""What people have excluded as bad data is neither scored, nor a part of what is usual."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import Range, as_list, blanked_in
from ssal_core.data.series import UNLABELLED, Series
from ssal_core.learning.verdicts import EXCLUDED, by_series, resolve

BadData = dict[str, list[Range]]  # by series


def find(answers: Sequence[Answer]) -> BadData:
    names = {answer.series for answer in answers if answer.verdict == "excluded"}
    grouped = by_series(answer for answer in answers if answer.series in names)
    found = {name: as_list(resolve(own).spans(EXCLUDED)) for name, own in grouped.items()}
    return {name: ranges for name, ranges in found.items() if ranges}


def blanked(series: Series, bad: BadData) -> Series:
    """With gaps in place of its bad values."""
    if series.name not in bad:
        return series
    values = blanked_in(series.values, bad[series.name], np.nan)
    return replace(series, values=values, uncleaned=series.values)


def unlabelled(series: Series, bad: BadData) -> Series:
    """Without the hidden labels of its bad values."""
    if series.name not in bad or series.truth is None:
        return series
    codes = blanked_in(series.truth.codes, bad[series.name], UNLABELLED)
    return replace(series, truth=replace(series.truth, codes=codes))
