import numpy as np
import pytest

from ssal_core.data.dataset import ExportItem
from ssal_core.data.options import ReadOptions
from ssal_core.data.read import read_uploads
from ssal_core.data.series import UNTYPED, FinalLabels, Labels


@pytest.fixture
def read():
    """Read text or bytes as an upload. A dict gives several files."""

    def read(files, **options):
        files = files if isinstance(files, dict) else {"a.csv": files}
        uploads = [(n, d.encode() if isinstance(d, str) else d) for n, d in files.items()]
        return read_uploads(uploads, ReadOptions(**options))

    return read


@pytest.fixture
def one(read):
    """The only series in a file."""

    def one(text, **options):
        (series,) = read(text, **options).series
        return series

    return one


@pytest.fixture
def labelled():
    """Give a loaded series the labels `codes`."""

    def labelled(loaded, codes, types=(UNTYPED,), source=None, by_variable=None):
        codes = np.array(codes, dtype=np.int16)
        if by_variable is None:
            by_variable = np.outer(codes > 0, np.ones(len(loaded.series.variables), dtype=bool))
        source = np.zeros(len(codes)) if source is None else source
        score = np.where(codes > 0, 0.9, 0.1).astype(np.float32)
        labelling = FinalLabels(Labels(codes, types, by_variable), score, np.uint8(source))
        return ExportItem(loaded.series, loaded.original, labelling)

    return labelled
