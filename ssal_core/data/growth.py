"""How series have grown, so that rows counted before can be found again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.merging import Merged
from ssal_core.data.ranges import Range, Span, as_list, as_ranges, between, joined, without
from ssal_core.data.series import runs


@dataclass(frozen=True, eq=False)
class Insertion:
    """Rows that were put before, among or after others."""

    added: np.ndarray  # ranges, counted afterwards

    @cached_property
    def _shifts(self) -> np.ndarray:
        return np.r_[0, np.diff(self.added).cumsum()]

    @cached_property
    def _cuts(self) -> np.ndarray:
        return self.added[:, 0] - self._shifts[:-1]

    def pieces(self, start: int, stop: int) -> list[Range]:
        """Where the rows of a range are afterwards. No new row is among them."""
        first, last = self._cuts.searchsorted(start, "right"), self._cuts.searchsorted(stop)
        edges = pairwise([start, *self._cuts[first:last].tolist(), stop])
        shifts = self._shifts[first : last + 1].tolist()
        return [(a + by, b + by) for (a, b), by in zip(edges, shifts, strict=True)]

    def answers(self, answer: Answer) -> list[Answer]:
        """The same word on the same rows, in as many parts as that takes."""
        spans = self.pieces(answer.start, answer.stop)
        if answer.verdict == "anomalous" and not answer.ranges:  # true of the whole, not each part
            return [replace(answer, start=spans[0][0], stop=spans[-1][1])]
        starts, ranges = np.array([start for start, _ in spans]), defaultdict(list)
        for piece in (piece for each in answer.ranges for piece in self.pieces(*each)):
            ranges[max(int(starts.searchsorted(piece[0], "right")) - 1, 0)].append(piece)
        parts = []
        for index, (start, stop) in enumerate(spans):
            part = replace(answer, start=start, stop=stop, ranges=tuple(ranges[index]))
            if answer.ranges and not part.ranges:
                part = replace(part, verdict="normal", type="", variables=(), note="")
            parts.append(part)
        return parts


@dataclass(frozen=True, eq=False)
class Growth(Insertion):
    """What one addition of data did to one series."""

    series: str
    revision: int  # of the project, afterwards
    changed: np.ndarray  # ranges whose values were replaced, counted afterwards
    disturbs: bool  # whether any row moved or changed

    @classmethod
    def of(cls, merged: Merged, revision: int) -> Growth:
        changed, name = runs(merged.changed), merged.series.name
        return cls(runs(merged.added), name, revision, changed, merged.moves or len(changed) > 0)


class History:
    """The growths that moved or changed rows. Rows are counted as in some edition of the data."""

    def __init__(self, growths: Sequence[Growth] = ()) -> None:
        self.growths = tuple(growths)
        self.edition = max((growth.revision for growth in growths), default=0)
        self._by_series: dict[str, list[Growth]] = defaultdict(list)
        for growth in growths:
            self._by_series[growth.series].append(growth)

    def _since(self, edition: int, series: str) -> list[Growth]:
        return [growth for growth in self._by_series.get(series, ()) if growth.revision > edition]

    def answers(self, answers: Iterable[Answer], edition: int) -> list[Answer]:
        """Answers that were given on `edition`, on the rows as they are counted now."""
        moved = []
        for answer in answers:
            parts = [answer]
            for growth in self._since(edition, answer.series):
                parts = [each for part in parts for each in growth.answers(part)]
            moved += parts
        return moved

    def spans(self, span: Span, edition: int) -> list[Span]:
        parts = [span[1:]]
        for growth in self._since(edition, span[0]):
            parts = [each for part in parts for each in growth.pieces(*part)]
        return [(span[0], *part) for part in parts]

    def outdated(self, answers: Sequence[Answer], editions: Mapping[str, int]) -> list[Span]:
        """Rows that were answered, but only before their values changed. `editions` is by batch."""
        judged = defaultdict(list)
        found: dict[str, list[Range]] = defaultdict(list)
        for answer in answers:
            if answer.verdict != "skip" and answer.series in self._by_series:
                for each in (answer.span[1:], *answer.ranges):
                    judged[answer.series].append((editions[answer.batch], each))
        for growth in self.growths:
            if not (len(growth.changed) and (given := judged[growth.series])):
                continue
            spans = ((growth.series, *each) for each in as_list(growth.changed))
            changed = as_ranges(s[1:] for span in spans for s in self.spans(span, growth.revision))
            before = as_ranges(each for edition, each in given if edition < growth.revision)
            since = as_ranges(each for edition, each in given if edition >= growth.revision)
            end = int(np.r_[changed, before, since].max())
            fine = np.r_[between(joined(before), end), since]
            found[growth.series] += as_list(without(changed, fine, end))
        return [(name, *r) for name, own in found.items() for r in as_list(joined(as_ranges(own)))]
