"""Go through a list of files: choose those that hold data, and let no bad one stop the rest."""

import csv
from collections.abc import Iterable, Iterator

import pyarrow as pa

from ssal_core.data.assemble import Assembler
from ssal_core.data.dataset import Loaded, Skipped
from ssal_core.data.files import UNREADABLE, File
from ssal_core.data.formats import READERS
from ssal_core.data.formats.companions import Companions, is_event_list, repeats
from ssal_core.data.formats.own_export import is_own_export, split_own_export
from ssal_core.data.formats.trainset import is_trainset_export, split_trainset
from ssal_core.data.options import Ambiguous, ReadOptions
from ssal_core.data.parsing.conventions import Conventions
from ssal_core.data.table import Table
from ssal_core.errors import SsalError
from ssal_core.parallel import Progress

# SyntaxError is a broken workbook's XML, and KeyError a missing part of one.
BAD_FILE = (*UNREADABLE, ValueError, KeyError, SyntaxError, csv.Error, pa.ArrowException)
NO_VALUES = "It lists labels or answers, but no values. Open it together with the data."


def read_files(
    found: list[File | Skipped],
    companions: Companions,
    options: ReadOptions,
    progress: Progress,
    *,
    keep_originals: bool,
) -> Iterator[Loaded | Skipped]:
    files, skipped = _sort_out(found, companions)
    yield from skipped
    conventions = Conventions(options)
    assembler = Assembler(options, conventions, keep_originals, companions.events_of)
    # A file that can be read in two ways goes to the back, since the others may settle it.
    queue, done = [(file, False) for file in files], 0
    for file, second_try in queue:
        progress(done, len(files))
        conventions.start_file(trust_others=second_try)
        try:
            items = list(_read_file(file, assembler, companions, alone=len(files) == 1))
        except Ambiguous as doubt:
            if second_try:
                raise Ambiguous(f"{file.path}: {doubt}", doubt.option) from None
            queue.append((file, True))
            continue
        except BAD_FILE as error:
            items = [_skip(file.path, error)]
        done += 1
        yield from items
    progress(done, len(files))


def _sort_out(
    found: list[File | Skipped], companions: Companions
) -> tuple[list[File], list[Skipped]]:
    skipped = [each for each in found if isinstance(each, Skipped)]
    files = [each for each in found if isinstance(each, File)]
    repeated = repeats(files)
    has_tables = any(file.suffix in READERS.keys() - {".txt", ".json"} for file in files)
    data, broken = [], []
    for file in files:
        if file.suffix not in READERS:
            skipped.append(Skipped(file.path, f"Only {', '.join(READERS)} files are read."))
        elif file.suffix == ".txt" and has_tables:
            skipped.append(Skipped(file.path, "A text file among tables is taken for notes."))
        elif file.path in repeated:
            skipped.append(Skipped(file.path, "It repeats the files beside it, without labels."))
        else:
            try:
                if not companions.take(file):
                    data.append(file)
                elif len(files) == 1:
                    broken.append(Skipped(file.path, NO_VALUES))
            except BAD_FILE as error:
                broken.append(_skip(file.path, error))
    return data, skipped + broken


def _read_file(
    file: File, assembler: Assembler, companions: Companions, alone: bool
) -> Iterator[Loaded | Skipped]:
    for whole in READERS[file.suffix](file.read()):
        for table in _split(companions.apply(whole, file), assembler.options, alone):
            part = table.name or table.part
            name = table.name or (f"{file.name}/{part}" if part else file.name)
            try:
                yield from assembler.assemble(table, name)
            except Ambiguous:
                raise
            except SsalError as error:
                yield _skip(f"{file.path} ({part})" if part else file.path, error)


def _split(table: Table, options: ReadOptions, alone: bool) -> Iterable[Table]:
    """This product's exports come back as the series that went into them."""
    if is_event_list(table):
        raise SsalError(NO_VALUES)
    if options.series in (None, "series") and len(table.cells):
        if is_own_export(table.cells):
            return split_own_export(table)
        # Among other files it keeps its file's name, or their series could not be told apart.
        if alone and is_trainset_export(table.cells):
            return split_trainset(table)
    return [table]


def _skip(file: str, error: Exception) -> Skipped:
    if isinstance(error, SsalError):
        return Skipped(file, str(error))
    cause = " ".join(str(error).split())[:160].rstrip(".")
    return Skipped(file, f"It is damaged, or not what its extension says: {cause}.")
