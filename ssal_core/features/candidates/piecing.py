"""The candidates of a series that grows, from searches that were made apart."""

from collections.abc import Callable

import numpy as np

from ssal_core.data.series import Series
from ssal_core.features.candidates import POINT_ODDS, Candidates, in_order, some_of
from ssal_core.features.recent import context_rows


def candidates_of_grown(series: Series, described: Callable[[Series], Candidates]) -> Candidates:
    """In a long series, the settled rows keep their candidates and only the rest is searched."""
    context = context_rows(series)
    if series.settled < 2 * context:
        return described(series)
    # The search of the settled rows did not see how things went on at their end.
    first, seam = series.settled - context, series.settled - context // 8
    old, new = (described(series.bare(r)) for r in (slice(series.settled), slice(first, None)))
    new = new | {"range": new["range"] + first}
    # An event that began before the second search is whole only in the first.
    earlier = some_of(old, (old["range"][:, 1] <= seam) | (old["range"][:, 0] < first))
    later = some_of(new, new["range"][:, 1] > seam)
    point_odds = np.r_[old[POINT_ODDS][:seam], new[POINT_ODDS][seam - first :]]
    return in_order([earlier, later], point_odds)
