"""Spread independent tasks over local cores or a Dask cluster, through joblib."""

import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from multiprocessing import get_context, parent_process

from joblib import Parallel, delayed, effective_n_jobs, parallel_config
from threadpoolctl import threadpool_limits

from ssal_core.errors import SsalError

# Stopping early is how work is cancelled here, and no cause for a warning.
warnings.filterwarnings("ignore", r".*adjusting the input task iterator", module="joblib")


# Told (done, total) as work goes on. It may raise `Cancelled`.
Progress = Callable[[int, int], None]


def no_progress(done: int, total: int) -> None:
    """The callback for callers that show nothing."""


def spread[Item, Result](
    task: Callable[[Item], Result], items: Iterable[Item], *, light: bool = False
) -> Iterator[Result]:
    """Yield `task(item)` in order, reading `items` only a little ahead of the results.

    `light` tasks use threads locally, since starting processes would cost more than they do.
    """
    remaining = iter(items)
    prefer = "threads" if light else "processes"
    with Parallel(n_jobs=-1, prefer=prefer, return_as="generator") as run:
        while batch := list(islice(remaining, 4 * effective_n_jobs(-1))):
            yield from run(delayed(task)(item) for item in batch)


def forked[Item, Result](task: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `spread`, for commands whose tasks are too short for threads and for new processes.

    Forks start at once and inherit `task`. They are safe only on Linux, and never in the server.
    """
    if sys.platform != "linux":
        yield from spread(task, items, light=True)
        return
    workers = effective_n_jobs(-1)
    ahead: deque[Future] = deque()
    pool = ProcessPoolExecutor(workers, get_context("fork"), _begin_fork, (task,))
    with threadpool_limits(1), pool:
        for item in items:
            ahead.append(pool.submit(_run_inherited, item))
            if len(ahead) > 2 * workers:
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)


_inherited: list[Callable] = []  # in a fork: its task


def _begin_fork(task: Callable) -> None:
    def end_with_parent() -> None:
        parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    _inherited.append(task)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command answers Ctrl-C
    threading.Thread(target=end_with_parent, daemon=True).start()


def _run_inherited(item: object) -> object:
    return _inherited[0](item)


def in_bundles[Item](
    items: Iterable[Item], size: Callable[[Item], int], least: int
) -> Iterator[list[Item]]:
    """Small items together, until their sizes add up to `least`."""
    bundle, total = [], 0
    for item in items:
        bundle.append(item)
        total += size(item)
        if total >= least:
            yield bundle
            bundle, total = [], 0
    if bundle:
        yield bundle


def on_one_core[Task: Callable](task: Task) -> Task:
    """For work on small matrices, where BLAS threads mostly wait for each other."""
    return threadpool_limits.wrap(limits=1, user_api="blas")(task)


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Send every `spread` in the block to the Dask scheduler at `address`, if one is given."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise SsalError('--scheduler needs Dask: pip install "dask[distributed]"') from error
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise SsalError(f"No Dask scheduler answers at {address}.") from error
    with client, parallel_config(backend="dask"):
        yield
