"""Put an export in its place only once it is whole."""

import os
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from ssal_core.errors import SsalError


def save(write: Callable[[BinaryIO], None], suffix: str, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Beside the target, since a rename is atomic only within one file system.
        beside = path if path.is_dir() else path.parent
        with tempfile.TemporaryDirectory(dir=beside, prefix=".ssal-") as scratch:
            whole = Path(scratch, "export")
            with whole.open("wb") as out:
                write(out)
                out.flush()
                os.fsync(out.fileno())
            if suffix != ".zip" or path.suffix.lower() == ".zip":
                whole.replace(path)
            else:
                _unpack(whole, Path(scratch, "files"), path)
    except OSError as error:
        raise SsalError(f"{path} cannot be written: {error.strerror or error}.") from error


def _unpack(archive: Path, scratch: Path, path: Path) -> None:
    with zipfile.ZipFile(archive) as zipped:
        names = zipped.namelist()
        zipped.extractall(scratch)
    # A path that ends like the archive's first file names that file; the rest go beside it.
    if names and "/" not in names[0] and path.suffix.lower() == Path(names[0]).suffix == ".json":
        targets = [path, *(path.with_suffix(Path(name).suffix) for name in names[1:])]
    else:
        targets = [path / name for name in names]
    for target in targets:
        target.parent.mkdir(parents=True, exist_ok=True)
    for name, target in zip(names, targets, strict=True):
        (scratch / name).replace(target)
