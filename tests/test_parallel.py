import subprocess
import sys

import pytest

from ssal_core.parallel import in_bundles

KILLED_AT_WORK = """
import os, signal
from ssal_core.parallel import forked
for _ in forked(abs, range(99)):
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forks_end_with_a_command_that_is_killed():
    # A fork that stayed would hold the pipes open, and this would time out.
    ended = subprocess.run([sys.executable, "-c", KILLED_AT_WORK], capture_output=True, timeout=60)
    assert ended.returncode == -9


def test_bundles_keep_the_order_and_the_remainder():
    assert list(in_bundles([1, 2, 5, 1], int, least=3)) == [[1, 2], [5], [1]]
