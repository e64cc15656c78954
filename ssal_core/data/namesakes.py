"""Which known series some new rows belong to."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from posixpath import basename

from ssal_core.data.dataset import same_series
from ssal_core.data.merging import IfDifferent, Merged, OtherData, merge
from ssal_core.data.series import Series
from ssal_core.errors import SsalError

CHOICES: dict[IfDifferent, str] = {
    "separate": "Keep it as a series of its own",
    "replace": "It is the same series, and its values win",
    "append": "It has no times, and follows the last row",
}


class Different(SsalError):
    """Data under the names of known series that is plainly not theirs. Nothing was added."""

    def __init__(self, reasons: Mapping[str, str]) -> None:
        name, reason = next(iter(reasons.items()))
        more = f" The same goes for {len(reasons) - 1:,} more." if len(reasons) > 1 else ""
        super().__init__(f"{name} does not look like the series of that name: {reason}.{more}")


class Namesakes:
    def __init__(self, known: Iterable[str], coming: Iterable[str] = ()) -> None:
        """A known series can take the rows of only one of those that are `coming` together."""
        self._coming = set(coming)
        self._copies: dict[str, list[str]] = defaultdict(list)  # each name, and `name (2)` too
        self._unclaimed: dict[str, list[str]] = defaultdict(list)  # by the last part of the name
        for name in known:
            self._copies[name].append(name)
            if name not in self._coming:
                self._unclaimed[basename(name)].append(name)
                if (bare := re.sub(r" \(\d+\)$", "", name)) != name:
                    self._copies[bare].append(name)
        strangers = self._coming - self._copies.keys()
        self._suitors = Counter(each for name in strangers for each in self._similar(name, True))

    def candidates(self, name: str, from_long_table: bool) -> list[str]:
        return self._copies.get(name) or self._similar(name, from_long_table)

    def _similar(self, name: str, from_long_table: bool) -> list[str]:
        """Those in more or fewer folders, or from a table whose name differs only in its date."""
        return [
            each
            for each in self._unclaimed.get(basename(name), ())
            if same_series(each, name) or (from_long_table and _dateless(each) == _dateless(name))
        ]

    def merged(
        self,
        new: Series,
        load: Callable[[str], Series],
        if_different: IfDifferent | None,
        from_long_table: bool = False,
    ) -> Merged | None:
        """`new` within the series that it is more of; None if it is one of its own."""
        exact = self._copies.get(new.name, [])
        similar = [n for n in self._similar(new.name, from_long_table) if self._suitors[n] == 1]
        fitting = []
        for name in reversed(exact or similar):
            try:
                fitting.append(merge(load(name), new))
            except OtherData as error:
                objection = error
        best = max(fitting, key=lambda merged: merged.agreeing, default=None)
        if best and (exact or best.agreeing or len(fitting) == 1):
            return best
        if if_different == "separate" or not (exact or fitting):
            return None
        if not exact:
            raise OtherData(f"it could be {' or '.join(each.series.name for each in fitting[:3])}")
        if if_different is None:
            raise objection
        return merge(load(exact[-1]), new, if_different)


def pair_up(
    coming: Sequence[Series],
    known: Iterable[str],
    load: Callable[[str], Series],
    if_different: IfDifferent | None,
    from_long_tables: Container[str] = (),
) -> Iterator[Merged | None]:
    """Each within the known series that it is more of, or None if it is new.

    From the first that is other data on, nothing more is given, and `Different` names them all.
    """
    namesakes, objections = Namesakes(known, (series.name for series in coming)), {}
    for series in coming:
        try:
            merged = namesakes.merged(series, load, if_different, series.name in from_long_tables)
        except OtherData as error:
            objections[series.name] = str(error)
        if not objections:
            yield merged
    if objections:
        raise Different(objections)


def _dateless(name: str) -> tuple[str, str]:
    folder, _, own = name.rpartition("/")
    return re.sub(r"\d+", "", folder), own
