"""A project's latest pool, kept in the user's cache folder so that reopening is quick."""

import hashlib
import shutil
from collections.abc import Sequence
from functools import cache as once
from pathlib import Path

import numpy as np

from ssal_core import features
from ssal_core.features import cache
from ssal_core.features.extract import Pool, build_pool, feature_names
from ssal_core.features.spec import FeatureSpec
from ssal_core.features.windows import Windows
from ssal_core.parallel import Progress


def load_or_build(
    project: Path, values: Sequence[np.ndarray], spec: FeatureSpec, progress: Progress
) -> Pool:
    digest = hashlib.sha256(_code_digest() + repr(spec).encode())
    for each in values:
        digest.update(repr(each.shape).encode())
        digest.update(np.ascontiguousarray(each).data)
    path = _folder(project) / f"{digest.hexdigest()}.npy"
    if (flat := cache.load(path)) is None:
        pool = build_pool(values, spec, progress)
        forget(project)
        parts = [pool.features, pool.suspicion, *pool.point_scores]
        cache.save(path, np.concatenate([part.ravel() for part in parts]))
        return pool
    names = feature_names(spec)
    windows = Windows.over([len(each) for each in values], spec.window, spec.overlap)
    shapes = [(len(windows), len(names)), (len(windows),), *(each.shape for each in values)]
    pieces = np.split(flat, np.cumsum([np.prod(shape) for shape in shapes[:-1]]))
    table, suspicion, *scores = map(np.reshape, pieces, shapes)
    return Pool(windows, names, table, suspicion, scores)


def forget(project: Path) -> None:
    shutil.rmtree(_folder(project), ignore_errors=True)


def _folder(project: Path) -> Path:
    return cache.folder() / "pools" / hashlib.sha256(bytes(project)).hexdigest()[:16]


@once
def _code_digest() -> bytes:
    """Any change to the features' code or weights makes every saved pool stale."""
    files = sorted(Path(features.__file__).parent.rglob("*"))
    code = b"".join(file.read_bytes() for file in files if file.suffix in (".py", ".npz"))
    return hashlib.sha256(code).digest()
