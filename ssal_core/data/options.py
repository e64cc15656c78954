"""What the user can say about their files, where detection is wrong or cannot decide."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from posixpath import basename
from typing import Any, Literal

from ssal_core.errors import SsalError

Convention = Literal["day_first", "decimal", "blank_labels"]
BLANK_LABELS = ("normal", "unlabelled")
ADVICE = {
    "day_first": "Give --day-first or --month-first.",
    "decimal": "Give --decimal . or --decimal ,",
    "blank_labels": "Give --blank-labels normal or --blank-labels unlabelled.",
}


@dataclass(frozen=True)
class ColumnChoice:
    """The parts that columns play in the tables with one header, or only in `file`.

    None means detect, and "" that there is no such column.
    """

    header: tuple[str, ...]
    file: str = ""
    time: str | None = None
    variables: tuple[str, ...] = ()
    label: str | None = None
    series: str | None = None


@dataclass(frozen=True)
class ReadOptions:
    """None means detect. For a column, "" means that there is no such column."""

    time: str | None = None
    variables: tuple[str, ...] = ()
    label: str | None = None
    series: str | None = None
    day_first: bool | None = None  # for dates that can be read both ways
    decimal: str | None = None  # "." or ",", for numbers that can be read both ways
    changepoints: bool = False  # count a `changepoint` column as an anomaly type of its own
    blank_labels: str | None = None  # of `BLANK_LABELS`, for a column that never says "normal"
    flag: str | None = None  # these two columns hold a detector's output
    score: str | None = None
    detector_output: bool = False  # the tables need hold nothing else, not even values
    corrections: tuple[ColumnChoice, ...] = ()  # each for just the tables that it names
    remembered: tuple[ColumnChoice, ...] = ()  # from earlier reads: a table takes the nearest

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise SsalError(f"--decimal takes '.' or ',', not {self.decimal!r}.")
        if self.blank_labels not in (None, *BLANK_LABELS):
            raise SsalError(ADVICE["blank_labels"])

    def choice_for(self, header: tuple[str, ...], file: str) -> ColumnChoice:
        """All that is said about one table's columns. What is said of every table comes first."""
        own = [c for c in self.corrections if c.header == header and c.file in ("", file)]
        known = max(own, key=lambda c: c.file) if own else self._nearest(header, file)
        return ColumnChoice(
            header,
            known.file,
            _first_given(self.time, known.time),
            self.variables or known.variables,
            _first_given(self.label, known.label),
            _first_given(self.series, known.series),
        )

    def for_table(self, header: tuple[str, ...], file: str) -> ReadOptions:
        choice = self.choice_for(header, file)
        return replace(
            self,
            time=choice.time,
            variables=choice.variables,
            label=choice.label,
            series=choice.series,
        )

    def _nearest(self, header: tuple[str, ...], file: str) -> ColumnChoice:
        """New data seldom has the very same header: above all, it lacks the label column."""
        present = {"", *(name.casefold() for name in header)}

        def has(*names: str | None) -> bool:
            return {(name or "").strip().casefold() for name in names} <= present

        def nearness(choice: ColumnChoice) -> tuple[float, bool, bool]:
            shared, either = set(header) & set(choice.header), {*header, *choice.header}
            return len(shared) / len(either), choice.file == file, bool(choice.file)

        fitting = [
            choice
            for choice in self.remembered
            if basename(choice.file) in ("", basename(file)) and any(map(has, choice.header))
            if has(choice.time, choice.series, *choice.variables)
        ]
        nearest = max(fitting, key=nearness, default=ColumnChoice(header))
        return nearest if has(nearest.label) else replace(nearest, label=None)

    def over(self, earlier: ReadOptions) -> ReadOptions:
        """These options, and what `earlier` remembers wherever they say nothing."""
        choices = {(c.header, c.file): c for c in (*earlier.remembered, *self.remembered)}
        conventions = {
            name: _first_given(getattr(self, name), getattr(earlier, name)) for name in ADVICE
        }
        return replace(self, remembered=tuple(choices.values()), **conventions)

    def to_json(self) -> dict[str, Any]:
        """What is remembered from one read to the next."""
        conventions = {name: getattr(self, name) for name in ADVICE}
        return {"remembered": list(map(asdict, self.remembered)), **conventions}

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> ReadOptions:
        remembered = tuple(
            ColumnChoice(**each | {name: tuple(each[name]) for name in ("header", "variables")})
            for each in document.get("remembered", ())
        )
        return cls(**{**document, "remembered": remembered})


def _first_given(value: Any, otherwise: Any) -> Any:
    return otherwise if value is None else value


class Ambiguous(SsalError):
    """The files can be read in two ways. `option` is the field of `ReadOptions` that decides."""

    def __init__(self, doubt: str, option: Convention = "day_first") -> None:
        super().__init__(doubt)
        self.doubt, self.option = doubt, option

    def __str__(self) -> str:
        return f"{self.doubt} {ADVICE[self.option]}"
