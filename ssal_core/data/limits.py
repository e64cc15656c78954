"""The most that one read accepts. Each is checked before the work that it would cause."""

from ssal_core.errors import SsalError

FILE_BYTES = 2 * 1024**3  # one file, after unpacking
UNPACKED_BYTES = 20 * 1024**3  # all the files of one archive
FILES = 200_000
ROWS = 50_000_000  # one file
COLUMNS = 2_000  # one file
VARIABLES = 500  # one series
TYPES = 1_000  # anomaly types in one file


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise SsalError(f"Too large: the limit is {limit:,} {what}.")
