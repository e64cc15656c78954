"""What the user can say about their files, where detection is wrong or cannot decide."""

from dataclasses import dataclass
from typing import Literal

from ssal_core.errors import SsalError

Convention = Literal["day_first", "decimal"]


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

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise SsalError(f"--decimal takes '.' or ',', not {self.decimal!r}.")


class Ambiguous(SsalError):
    """The files can be read in two ways. `option` is the field of `ReadOptions` that decides."""

    def __init__(self, message: str, option: Convention = "day_first") -> None:
        super().__init__(message)
        self.option = option
