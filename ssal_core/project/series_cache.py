"""Kept in the user's cache folder: each series' description, and a learner's checkpoint."""

import hashlib
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import cache as once
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

import numpy as np

from ssal_core import features, learning
from ssal_core.data.answers import Answer
from ssal_core.data.series import Series
from ssal_core.features import cache
from ssal_core.learning.learner import Description, Learner
from ssal_core.learning.methods import LEARNERS
from ssal_core.learning.settings import Settings
from ssal_core.parallel import Progress


def load_or_build(
    project: Path, dataset: Sequence[Series], settings: Settings, progress: Progress
) -> Description:
    method, folder, used = LEARNERS[settings.learner], _folder(project), set()
    parts, done, total = [], 0, sum(series.values.size for series in dataset)

    def described(series: Series) -> Description:
        path = folder / f"{_digest(series, settings)}.npz"
        used.add(path)
        if (description := cache.load(path)) is None:
            description = method.describe(
                [series],
                settings,
                lambda part, whole: progress(done + series.values.size * part // whole, total),
            )
            cache.save(path, description)
        return description

    for series in dataset:
        parts.append(method.describe_grown(series, described))
        done += series.values.size
        progress(done, total)
    for stale in set(folder.glob("*.npz")) - used:
        with suppress(OSError):
            stale.unlink()
    return method.join(parts)


def taught(project: Path, setup: str, learner: Learner, answers: Sequence[Answer]) -> Learner:
    """From the checkpoint that was kept under this `setup`, if there is one."""
    saved = cache.load(_checkpoint(project))
    if saved and saved.pop("setup") == _mark(setup):
        return learner.resumed(saved, answers)
    return learner.taught(answers)


def keep_checkpoint(project: Path, setup: str, learner: Learner) -> None:
    if checkpoint := learner.checkpoint():
        cache.save(_checkpoint(project), checkpoint | {"setup": np.array(_mark(setup))})


def _checkpoint(project: Path) -> Path:
    return _folder(project) / "learner" / "checkpoint.npz"


def _mark(setup: str) -> str:
    code = _code_digest(features) + _code_digest(learning) + version("scikit-learn").encode()
    return hashlib.sha256(code + setup.encode()).hexdigest()


def forget(project: Path) -> None:
    shutil.rmtree(_folder(project), ignore_errors=True)


def _folder(project: Path) -> Path:
    return cache.folder() / "pools" / hashlib.sha256(bytes(project)).hexdigest()[:16]


def _digest(series: Series, settings: Settings) -> str:
    about = settings.described_by, series.values.shape, series.times.dtype
    digest = hashlib.sha256(_code_digest(features) + repr(about).encode())
    for array in (series.values, series.times, series.uncleaned):
        if array is not None:
            digest.update(np.ascontiguousarray(array).view(np.uint8).data)
    return digest.hexdigest()


@once
def _code_digest(package: ModuleType) -> bytes:
    """Any change to its code or weights makes all that it has computed stale."""
    files = sorted(Path(package.__path__[0]).rglob("*"))
    code = b"".join(file.read_bytes() for file in files if file.suffix in (".py", ".npz"))
    return hashlib.sha256(code).digest()
