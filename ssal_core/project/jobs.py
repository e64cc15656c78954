"""Long work that goes on in the background while pages come and go."""

import logging
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from ssal_core.errors import Cancelled, SsalError


class Job:
    def __init__(self, work: Callable[[Job], None]) -> None:
        self.stage = "Starting"
        self.done, self.total = 0, 1
        self.error: str | None = None
        self.cancelled = False
        self._folder = tempfile.TemporaryDirectory(prefix="ssal-job-")
        self._flag = Path(self._folder.name) / "cancelled"
        self.halted: Callable[[], bool] = self._flag.exists  # worker processes can ask this too
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def progress(self, done: int, total: int) -> None:
        if self.cancelled:
            raise Cancelled
        self.done, self.total = done, total

    def cancel(self) -> None:
        self.cancelled = True
        self._flag.touch()

    def _run(self, work: Callable[[Job], None]) -> None:
        try:
            work(self)
        except Cancelled:
            return
        except Exception as error:  # the thread must report, whatever went wrong
            if not isinstance(error, SsalError):
                logging.getLogger(__name__).exception("A background job failed")
            self.error = str(error) or type(error).__name__
