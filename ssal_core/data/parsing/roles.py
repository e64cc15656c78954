"""Work out the part that each column plays, from its name and a look at its cells."""

from dataclasses import dataclass

import pyarrow as pa

from ssal_core.data import limits
from ssal_core.data.options import ReadOptions
from ssal_core.data.parsing import names
from ssal_core.data.parsing.cells import Kind, find_column, main_kind
from ssal_core.data.parsing.keys import find_divider, find_series, find_time
from ssal_core.data.parsing.labels import is_binary, is_measurement
from ssal_core.data.parsing.names import named, plain
from ssal_core.errors import SsalError


@dataclass(frozen=True)
class Roles:
    """Column names; "" where there is none."""

    time: str
    clock: str  # the time of day, where it stands apart from the date
    series: str
    subseries: str  # as `metric` is beside `host`
    variables: tuple[str, ...]
    label: str
    type: str
    changepoint: str
    flag: str
    score: str
    variable_labels: dict[str, str]  # a variable's name gives the column about it
    variable_flags: dict[str, str]
    ignored: tuple[str, ...]


def find_roles(cells: pa.Table, options: ReadOptions) -> Roles:
    columns = cells.column_names

    def chosen(wanted: str | None, option: str) -> str | None:
        return wanted and find_column(columns, wanted, option)

    time, label = chosen(options.time, "--time"), chosen(options.label, "--label")
    series = chosen(options.series, "--series")
    variables = [find_column(columns, wanted, "--variable") for wanted in options.variables]
    free = [name for name in columns if name not in (time, label, series, *variables)]

    def take(found: list[str]) -> list[str]:
        free[:] = [name for name in free if name not in found]
        return found

    labels = take(_label_columns(cells, free))
    label = _first(labels) if label is None else label
    changepoint = _first(take(named(free, names.CHANGEPOINT)))
    components = [name for name in free if names.COMPONENT.fullmatch(plain(name))]
    take(components if len(components) >= 3 or changepoint else [])
    flag = _first(take([name for name in named(free, names.FLAG) if is_binary(cells[name])]))
    variable_labels = _about_variables(cells, free, ("label {}", "{} label"))
    variable_flags = _about_variables(cells, free, ("{} anomaly", "{} flag", "anomaly {}"))
    take([*variable_labels.values(), *variable_flags.values()])
    take([name for name in free if _hints_at_labels(name) and is_binary(cells[name])])

    kinds: dict[str, Kind] = {name: main_kind(cells[name]) for name in free}
    time = find_time(cells, kinds) if time is None else time
    clocks = [name for name in free if kinds[name] == "clock" and name != time]
    clock = _first(clocks) if clocks and time and main_kind(cells[time]) == "date" else ""
    take([time, clock])
    types = [name for name in named(labels + free, names.TYPE) if name != label]
    types = [name for name in types if name in labels or kinds[name] == "text"]
    type_ = _first(take(types[:1])) if label and types and is_binary(cells[label]) else ""
    when = [name for name in (time, clock) if name]
    if series is None:
        series = find_series(cells, {name: kinds[name] for name in free}, when)
    take([series])
    subseries = (
        series and time and find_divider(cells, {n: kinds[n] for n in free}, [*when, series])
    )
    take([subseries])

    numeric = [name for name in free if kinds[name] == "number"]
    judged = bool(label or flag or variable_flags)
    scores = [name for name in named(numeric, names.SCORE) if judged or " " in plain(name)]
    score = _first(take(scores)) if variables or len(numeric) > len(scores) else ""
    variables = variables or _measured([name for name in numeric if name in free])
    if not variables:
        raise SsalError("It has no column of numbers to use as a variable (--variable names one).")
    limits.check(len(variables), limits.VARIABLES, "variables; choose some with --variable")
    return Roles(
        time=time,
        clock=clock,
        series=series,
        subseries=subseries,
        variables=tuple(dict.fromkeys(variables)),
        label=label,
        type=type_,
        changepoint=changepoint if options.changepoints else "",
        flag=flag,
        score=score,
        variable_labels=variable_labels,
        variable_flags=variable_flags,
        ignored=() if options.variables else tuple(n for n in free if n not in variables),
    )


def _first(found: list[str]) -> str:
    return found[0] if found else ""


def _label_columns(cells: pa.Table, free: list[str]) -> list[str]:
    sure = [name for name in named(free, names.LABEL) if not is_measurement(cells[name])]
    return sure + [name for name in named(free, names.LABEL_IF_BINARY) if is_binary(cells[name])]


def _hints_at_labels(name: str) -> bool:
    return not {"anomaly", "anomalous", "label", "outlier"}.isdisjoint(plain(name).split())


def _about_variables(cells: pa.Table, free: list[str], forms: tuple[str, ...]) -> dict[str, str]:
    """Yes-or-no columns that are named after another column."""
    by_name = {plain(name): name for name in free if " " in plain(name)}
    if not by_name:
        return {}
    return {
        variable: column
        for variable in cells.column_names
        for form in forms
        if (column := by_name.get(form.format(plain(variable)))) and is_binary(cells[column])
    }


def _measured(numeric: list[str]) -> list[str]:
    """Leave out row numbers, identifiers and the parts of a date, if anything else is left."""
    calendar = named(numeric, names.CALENDAR)
    kept = [
        name
        for name in numeric
        if names.without_unit(name) not in (*names.ROW_NUMBER, *names.TIME)
        and not plain(name).endswith(" id")
        and not (name in calendar and len(calendar) > 1)
    ]
    return kept or numeric
