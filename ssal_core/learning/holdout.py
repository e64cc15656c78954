"""Whole series kept out of training, so that scores on them are fair."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np


def choose_held_out(
    names: Iterable[str], share: float, seed: int, spare: Collection[str] = ()
) -> set[str]:
    """`share` of each folder's series, rounded. A folder keeps one, and `spare` is never taken."""
    folders = defaultdict(list)
    for name in sorted(names):
        folders[name.rpartition("/")[0]].append(name)
    rng = np.random.default_rng(seed)
    held_out: set[str] = set()
    for members in folders.values():
        count = min(round(share * len(members)), len(members) - 1)
        shuffled = [members[index] for index in rng.permutation(len(members))]
        held_out.update([name for name in shuffled if name not in spare][:count])
    return held_out
