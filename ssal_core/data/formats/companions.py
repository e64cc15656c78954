"""Files that hold no series but say something about those beside them."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from posixpath import basename, join, split

from ssal_core.data.files import File
from ssal_core.data.formats.delimited import read_delimited
from ssal_core.data.formats.text import read_json
from ssal_core.data.spreadsheet import unescape_text
from ssal_core.data.table import Span, Table
from ssal_core.errors import SsalError

WINDOWS_FILE = "labels/combined_windows.json"  # NAB's labels
NAMES_FILE = "series_names.json"  # in an export whose layout could not keep every name
EVENT_COLUMNS = ["series", "start", "end", "first_point", "last_point"]
LIST_MARK = "; "  # between several variables in one cell


class Companions:
    def __init__(self, root: str = "") -> None:
        self._root = root  # where the files' paths start, for windows that lie above it
        self._windows: dict[str, dict[str, list[Span]]] = defaultdict(dict)
        self._names: dict[str, str] = {}
        self._events: dict[str, list[Span]] | None = None

    def take(self, file: File) -> bool:
        """Read `file` if it is a companion, and say whether it was."""
        folder, name = split(file.path)
        try:
            if name == basename(WINDOWS_FILE):
                for key, pairs in read_json(file.read()).items():
                    spans = [Span(str(start), str(end)) for start, end in pairs]
                    self._windows[basename(key)][key] = spans
            elif name == NAMES_FILE:
                names = read_json(file.read()).items()
                self._names |= {join(folder, key): str(series) for key, series in names}
            elif file.suffix == ".csv" and "events" in name.lower():
                return self._take_events(read_delimited(file.read())[0])
            else:
                return False
        except SsalError:
            raise
        except (AttributeError, TypeError, ValueError, KeyError) as error:
            raise SsalError("It does not have the form that its name promises.") from error
        return True

    def _take_events(self, table: Table) -> bool:
        if not is_event_list(table) or "verdict" in table.cells.column_names:
            return False
        self._events = self._events or {}
        for event in table.cells.to_pylist():
            event = {column: unescape_text(cell) for column, cell in event.items()}
            variables = tuple(event["variables"].split(LIST_MARK))
            span = Span(event["first_point"], event["last_point"], event["type"], variables, True)
            self._events.setdefault(event["series"], []).append(span)
        return True

    def apply(self, table: Table, file: File) -> Table:
        """Give a table the name and the windows that were recorded for its file."""
        path = f"{self._root}/{file.path}".removesuffix(".gz")
        known = self._windows.get(basename(path), {})
        # An upload has lost its folders, so its path can be the shorter of the two.
        keys = [key for key in known if path.endswith(f"/{key}") or f"/{key}".endswith(path)]
        spans = known[keys[0]] if len(keys) == 1 else table.spans
        return replace(table, name=self._names.get(file.path, table.name), spans=spans)

    def events_of(self, series: str) -> list[Span] | None:
        return None if self._events is None else self._events.get(series, [])


def is_event_list(table: Table) -> bool:
    """True for the answer log too, which begins with the same columns."""
    return table.cells.column_names[: len(EVENT_COLUMNS)] == EVENT_COLUMNS


def windows_above(path: Path) -> Path | None:
    """NAB's label file, for a path that points inside NAB's `data` folder."""
    for folder in (path, *path.parents[:2]):
        if folder.name == "data" and (found := folder.parent / WINDOWS_FILE).is_file():
            return found if found.resolve() == found else None  # a link could lead anywhere
    return None


def repeats(files: list[File]) -> set[str]:
    """Each `X_all.csv` beside an `X-TS1.csv`: the same values again, without their labels."""
    families = {match[1] for file in files if (match := re.fullmatch(r"(.*)-TS\d+", file.name))}
    return {
        file.path for file in files if file.name.endswith("_all") and file.name[:-4] in families
    }
