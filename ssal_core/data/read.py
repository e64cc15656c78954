"""The one reader, for paths and uploads alike."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ssal_core.data import limits
from ssal_core.data.dataset import Dataset, Loaded, Note, Skipped, claim_name, natural_key
from ssal_core.data.files import File, files_at, files_in
from ssal_core.data.formats.companions import Companions, windows_above
from ssal_core.data.options import ReadOptions
from ssal_core.data.reading import read_files
from ssal_core.errors import SsalError
from ssal_core.parallel import Progress, no_progress

DETECT = ReadOptions()


def read_data(
    path: Path,
    options: ReadOptions = DETECT,
    progress: Progress = no_progress,
    *,
    keep_originals: bool = True,
) -> Dataset:
    """Read a file, folder or archive. Only an export needs the original rows."""
    return _collect(iter_data(path, options, progress, keep_originals=keep_originals))


def read_uploads(
    files: Sequence[tuple[str, bytes]],
    options: ReadOptions = DETECT,
    progress: Progress = no_progress,
) -> Dataset:
    with ExitStack() as stack:
        found = (
            each for name, data in files for each in files_in(name, data, stack, len(files) == 1)
        )
        items = read_files(_listed(found), Companions(), options, progress, keep_originals=True)
        return _collect(_checked(items, "the upload"))


def iter_data(
    path: Path,
    options: ReadOptions = DETECT,
    progress: Progress = no_progress,
    *,
    keep_originals: bool = True,
) -> Iterator[Loaded | Skipped]:
    """Like `read_data`, holding one file at a time, in the order that the files are stored."""
    with ExitStack() as stack:
        try:
            path = Path(path).expanduser()
            found = _listed(files_at(path, stack))
        except (OSError, RuntimeError) as error:
            raise SsalError(f"{path} cannot be opened: {error}") from error
        whole = path.resolve()
        companions = Companions((whole if path.is_dir() else whole.parent).as_posix())
        if windows := windows_above(whole):
            found += files_at(windows, stack)
        items = read_files(found, companions, options, progress, keep_originals=keep_originals)
        yield from _checked(items, str(path))


def _listed(found: Iterable[File | Skipped]) -> list[File | Skipped]:
    listed = list(islice(found, limits.FILES + 1))
    limits.check(len(listed), limits.FILES, "files")
    return listed


def _checked(items: Iterable[Loaded | Skipped], where: str) -> Iterator[Loaded | Skipped]:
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
        cause = f"{skipped[-1].file}: {skipped[-1].reason}" if skipped else "It holds no files."
        others = f" ({len(skipped) - 1:,} more left out.)" if len(skipped) > 1 else ""
        raise SsalError(f"No series in {where}. {cause}{others}")


def _collect(items: Iterable[Loaded | Skipped]) -> Dataset:
    loaded, skipped = [], []
    for item in items:
        if isinstance(item, Loaded):
            loaded.append(item)
        else:
            skipped.append(item)
    loaded.sort(key=lambda item: natural_key(item.series.name))
    skipped.sort(key=lambda item: natural_key(item.file))
    notes = [Note(item.series.name, text) for item in loaded for text in item.notes]
    return Dataset(loaded, skipped, notes)
