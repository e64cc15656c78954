"""Go through a list of files: choose those that hold data, and let no bad one stop the rest."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from posixpath import basename

from ssal_core.data.dataset import FileSeries, Skipped, same_series
from ssal_core.data.files import BAD_FILE, File, left_out
from ssal_core.data.formats import LAYOUTS, READERS
from ssal_core.data.formats.answer_lists import AnswerLists, is_answer_list
from ssal_core.data.formats.header import NoRows
from ssal_core.data.options import Ambiguous, ReadOptions
from ssal_core.data.parsing.conventions import Conventions
from ssal_core.data.read.assemble import Assembler
from ssal_core.data.read.companions import NO_VALUES, Companions
from ssal_core.data.read.marks import settle_axis
from ssal_core.data.read.roles import find_roles
from ssal_core.data.read.series_keys import find_keys, split_rows
from ssal_core.data.read.values import read_row_times, read_values
from ssal_core.data.table import Table
from ssal_core.errors import SsalError
from ssal_core.parallel import Progress

A_COPY = "It is an export of series that are read from the files beside it."


class Turn(IntEnum):
    FIRST = 0
    DOUBTS = 1  # files that can be read in two ways, since the others may settle them
    EXPORTS = 2  # last, since they may only repeat the others


class Batch:
    """One pass over some files. Its `lists` are whole once `read` has given its last series."""

    def __init__(self, companions: Companions, options: ReadOptions, keep_originals: bool) -> None:
        self.lists, self.conventions = AnswerLists(), Conventions(options)
        self._companions, self._options, self._keep_originals = companions, options, keep_originals
        self._names: set[str] = set()  # of the series read so far
        self._sources: dict[str, list[str]] = defaultdict(list)  # those not exported, by last part

    def read(
        self, found: list[File | Skipped], progress: Progress
    ) -> Iterator[FileSeries | Skipped]:
        files, skipped = self._companions.sort_out(found)
        yield from skipped
        waiting, done = {Turn.FIRST: files, Turn.DOUBTS: [], Turn.EXPORTS: []}, 0
        for turn, file in ((each, file) for each in Turn for file in waiting[each]):
            progress(done, len(files))
            self.conventions.start_file(trust_others=turn > Turn.FIRST)
            try:
                items = self._read_file(file, turn, alone=len(files) == 1)
            except Ambiguous as error:
                if turn > Turn.FIRST:
                    raise Ambiguous(f"{file.path}: {error.doubt}", error.option) from None
                waiting[Turn.DOUBTS].append(file)
                continue
            except BAD_FILE as error:
                items = [left_out(file.path, error)]
            if items is None:
                waiting[Turn.EXPORTS].append(file)
                continue
            done += 1
            for name in (item.series.name for item in items if isinstance(item, FileSeries)):
                self._names.add(name)
                if turn < Turn.EXPORTS:
                    self._sources[basename(name)].append(name)
            yield from items
        progress(done, len(files))
        yield from self._companions.label_files.unused(self._names)

    def _read_file(self, file: File, turn: Turn, alone: bool) -> list[FileSeries | Skipped] | None:
        """None for an export whose turn has not come."""
        content = file.read()
        items: list[FileSeries | Skipped] = []
        for whole in READERS[file.suffix](content):
            if is_answer_list(whole):
                if alone:
                    raise SsalError(NO_VALUES)
                self.lists.take(whole, file.path)
                continue
            whole = self._companions.apply(whole, file, content)
            tables = self._split(whole, file)
            ours = any(table.is_export for table in tables)
            # This product's TRAINSET files look like anyone's, so only their names can tell.
            like_ours = any(table.split_by for table in tables)
            if (ours or like_ours) and not alone:
                if turn < Turn.EXPORTS:
                    return None
                if any(self._is_read(table.name, loosely=ours) for table in tables):
                    return [Skipped(file.path, A_COPY)]
                tables = tables if ours else [whole]  # its file's name keeps its series apart
            items += (item for table in tables for item in self._read_table(table, file))
        return items

    def _read_table(self, table: Table, file: File) -> Iterator[FileSeries | Skipped]:
        part = table.name or table.part
        name = table.name or (f"{file.name}/{part}" if part else file.name)
        where = f"{file.path} ({part})" if part else file.path
        try:
            yield from self._series_in(table, name, where)
        except Ambiguous:
            raise
        except SsalError as error:
            yield Skipped(where, str(error), table.header)

    def _series_in(self, table: Table, name: str, where: str) -> Iterator[FileSeries | Skipped]:
        if not len(table.cells):
            raise NoRows
        options, conventions = self._options.for_table(table.header, where), self.conventions
        if table.name:  # it is one series already
            options = replace(options, series="")
        if table.added and options.label == "label":  # that column has been set aside
            options = replace(options, label=None)
        if table.axis_unknown:
            table, options = settle_axis(table, options)

        roles = find_roles(table.cells, options)
        times = read_row_times(table, roles, conventions)
        roles = find_keys(table.cells, roles, times, options)
        series = split_rows(table.cells, roles.keys, name)
        values = read_values(table, roles, [rows for _, rows in series], options, conventions)

        if roles.keys and self._keep_originals:  # or each series' `take` would go through all rows
            table = replace(table, cells=table.cells.combine_chunks())
        assembler = Assembler(
            table, roles, times, values, where, options, conventions, self._keep_originals
        )
        for own_name, rows in series:
            try:
                yield assembler.load(own_name, rows)
            except SsalError as error:
                if not roles.keys or isinstance(error, Ambiguous):
                    raise
                yield Skipped(own_name, str(error))

    def _split(self, table: Table, file: File) -> list[Table]:
        """The plain tables that one of a known layout stands for, or else the table itself."""
        for layout in LAYOUTS if len(table.cells) else ():
            if tables := list(layout(table, file.path, self._options)):
                return tables
        return [table]

    def _is_read(self, name: str, loosely: bool) -> bool:
        bare = re.sub(r" \(\d+\)$", "", name)  # a project numbers a series whose values changed
        namesakes = self._sources.get(basename(bare), ()) if loosely else ()
        return name in self._names or any(same_series(bare, other) for other in namesakes)
