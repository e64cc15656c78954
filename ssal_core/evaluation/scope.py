"""The series that flags are scored on, and the words that say so."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ssal_core.data.notes import counted
from ssal_core.data.series import Series
from ssal_core.evaluation.comparison import merge_types


@dataclass(frozen=True, eq=False)
class Scope:
    series: list[Series]
    where: str  # it follows "On", as in "12 held-out series"
    notes: tuple[str, ...]  # whole sentences
    absent_types: tuple[str, ...] = ()  # that only the series left out have

    @classmethod
    def of_labels(
        cls, series: Sequence[Series], which: str = "series", others: Sequence[Series] = ()
    ) -> Scope:
        """Against the labels that came with the data. `others` have some too, but are left out."""
        points = counted(known_points(series), "point")
        notes = [
            f"Each model's own flags are scored against the labels that came with the data, on "
            f"{len(series):,} {which} ({points})."
        ]
        if any(each.generated for each in series):
            notes.append("The data is generated.")
        absent = tuple(sorted(_types(others) - _types(series)))
        return cls(list(series), f"{len(series):,} {which}", tuple(notes), absent)

    def noting(self, sentence: str) -> Scope:
        return replace(self, notes=(*self.notes, sentence))

    def with_types_merged(self) -> Scope:
        merged = replace(self, series=list(map(merge_types, self.series)), absent_types=())
        return merged.noting("All types are merged into one.")

    @property
    def absence(self) -> str:
        """A sentence on the types that cannot be scored, or "" if there is none."""
        if not self.absent_types:
            return ""
        return f"Not scored, since no held-out series has them: {', '.join(self.absent_types)}."

    def __str__(self) -> str:
        return " ".join([*self.notes, self.absence]).strip()


def known_points(dataset: Sequence[Series]) -> int:
    return sum(int(series.truth.known.sum()) for series in dataset if series.truth)


def _types(dataset: Sequence[Series]) -> set[str]:
    labels = (series.truth for series in dataset if series.truth)
    return {
        own.types[code - 1] for own in labels for code in set(own.codes[own.anomalous].tolist())
    }
