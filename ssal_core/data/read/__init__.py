"""The one reader, for paths and uploads alike. `batch` takes each file down this pipeline:

1. bytes: `data.files` lists them, and `companions` sets aside those that only label others
2. tables: `data.formats` splits the bytes into columns
3. column roles: `roles` gives each column its part, and `series_keys` splits a long table
4. series: `values` reads the columns, and `assemble` puts each series in time order
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ssal_core.data import limits, originals
from ssal_core.data.dataset import Dataset, FileSeries, Note, Skipped, claim_name, natural_key
from ssal_core.data.files import File, files_at, files_in
from ssal_core.data.options import ColumnChoice, ReadOptions
from ssal_core.data.read.batch import Batch
from ssal_core.data.read.companions import Companions, windows_above
from ssal_core.errors import SsalError
from ssal_core.parallel import Progress, no_progress

DETECT = ReadOptions()


class NoSeries(SsalError):
    """Every file was left out."""

    def __init__(self, message: str, skipped: Sequence[Skipped] = ()) -> None:
        super().__init__(message)
        self.skipped = list(skipped)


def read_data(
    path: Path,
    options: ReadOptions = DETECT,
    progress: Progress = no_progress,
    *,
    keep_originals: bool = True,
) -> Dataset:
    """Read a file, folder or archive. Only an export needs the original rows."""
    with ExitStack() as stack:
        found, companions = _found_at(path, stack)
        batch = Batch(companions, options, keep_originals)
        return _collect(_checked(batch.read(found, progress), str(path)), batch, options)


def read_uploads(
    files: Sequence[tuple[str, bytes]],
    options: ReadOptions = DETECT,
    progress: Progress = no_progress,
) -> Dataset:
    with ExitStack() as stack:
        found = _listed(
            each for name, data in files for each in files_in(name, data, stack, len(files) == 1)
        )
        batch = Batch(Companions(), options, keep_originals=True)
        return _collect(_checked(batch.read(found, progress), "the upload"), batch, options)


def iter_data(
    path: Path,
    options: ReadOptions = DETECT,
    progress: Progress = no_progress,
    *,
    keep_originals: bool = True,
) -> Iterator[FileSeries | Skipped]:
    """Like `read_data`, holding one file at a time, in the order that the files are stored."""
    with ExitStack() as stack:
        found, companions = _found_at(path, stack)
        batch = Batch(companions, options, keep_originals)
        yield from _checked(batch.read(found, progress), str(path))


def _found_at(path: Path, stack: ExitStack) -> tuple[list[File | Skipped], Companions]:
    try:
        path = Path(path).expanduser()
        found = _listed(files_at(path, stack))
    except (OSError, RuntimeError) as error:
        raise SsalError(f"{path} cannot be opened: {error}") from error
    whole = path.resolve()
    if windows := windows_above(whole):
        found += files_at(windows, stack)
    return found, Companions((whole if path.is_dir() else whole.parent).as_posix())


def _listed(found: Iterable[File | Skipped]) -> list[File | Skipped]:
    listed = list(islice(found, limits.FILES + 1))
    limits.check(len(listed), limits.FILES, "files")
    return listed


def _checked(items: Iterable[FileSeries | Skipped], where: str) -> Iterator[FileSeries | Skipped]:
    """Make the names unique, and fail at the end if nothing could be used."""
    taken: set[str] = set()
    skipped = []
    for item in items:
        if isinstance(item, Skipped):
            skipped.append(item)
        elif (name := claim_name(item.series.name, taken)) != item.series.name:
            item = replace(item, series=replace(item.series, name=name))
        yield item
    if not taken:
        # The files that looked like data come last, and say the most.
        cause = (
            f"{skipped[-1].file}: {skipped[-1].reason}"
            if skipped
            else "It holds no files of values."
        )
        others = f" ({len(skipped) - 1:,} more left out.)" if len(skipped) > 1 else ""
        raise NoSeries(f"No series in {where}. {cause}{others}", skipped)


def _collect(items: Iterable[FileSeries | Skipped], batch: Batch, options: ReadOptions) -> Dataset:
    loaded: list[FileSeries] = []
    skipped: list[Skipped] = []
    for item in items:
        if isinstance(item, FileSeries):
            loaded.append(replace(item, original=originals.pack(item.original)))
        else:
            skipped.append(item)
    loaded, unplaced = batch.lists.hand_out(_without_empty_labels(loaded), batch.conventions)
    loaded.sort(key=lambda item: natural_key(item.series.name))
    skipped = sorted(skipped + unplaced, key=lambda item: natural_key(item.file))
    notes = [Note(item.series.name, text) for item in loaded for text in item.notes]
    return Dataset(loaded, skipped, notes, _to_remember(options, loaded))


def _without_empty_labels(loaded: list[FileSeries]) -> list[FileSeries]:
    """Label columns that are all blank are not filled in yet, unless others mark only anomalies."""
    in_doubt = (item.series.truth for item in loaded if item.blanks_in_doubt)
    if any(truth and truth.anomalous.any() for truth in in_doubt):
        return loaded
    return [
        replace(item, series=replace(item.series, truth=None), blanks_in_doubt=False)
        if item.blanks_in_doubt
        else item
        for item in loaded
    ]


def _to_remember(options: ReadOptions, loaded: list[FileSeries]) -> ReadOptions:
    """Each choice is tied to the header that it was made for, so that other data is spared it."""
    by_header = defaultdict(list)
    for item in loaded:
        by_header[item.columns.all].append(options.choice_for(item.columns.all, item.file))
    choices: list[ColumnChoice] = []
    for own in by_header.values():
        # A choice that holds for every file with its header is for new files too.
        general = {replace(choice, file="") for choice in own}
        choices += general if len(general) == 1 else dict.fromkeys(own)
    chosen = any(choice != ColumnChoice(choice.header) for choice in choices)
    return ReadOptions(remembered=tuple(choices) if chosen else ()).over(options)
