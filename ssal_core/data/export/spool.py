"""Hold series on disk, for formats whose first line depends on the last series."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


@contextmanager
def spooled(blobs: Iterable[bytes]) -> Iterator[Iterator[bytes]]:
    """Use up `blobs` on entry, then give them back one at a time."""
    with tempfile.TemporaryFile() as file:
        sizes = [file.write(blob) for blob in blobs]
        file.seek(0)
        yield map(file.read, sizes)
