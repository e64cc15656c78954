"""Each command's time, as a ratio to reading the same CSVs with pandas, and its peak memory.

python -m benchmarks.commands DATA
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.browser.driver import SSAL

PANDAS = """import sys, pathlib, pandas
for file in pathlib.Path(sys.argv[1]).rglob('*.csv'): pandas.read_csv(file)"""


def measure(command: list, folder: str) -> tuple[float, float]:
    """Seconds, and the main process's peak megabytes."""
    began = time.perf_counter()
    quiet = subprocess.DEVNULL
    own = os.environ | {"SSAL_HOME": folder, "SSAL_CACHE": folder}
    process = subprocess.Popen(command, cwd=folder, env=own, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


if __name__ == "__main__":
    data = Path(sys.argv[1]).resolve()
    commands = {
        "pandas reads the files": [sys.executable, "-c", PANDAS, data],
        "inspect": [SSAL, "inspect", data, "--json"],
        "add, as a new project": [SSAL, "add", data, "--project", "p.ssal"],
        "features": [SSAL, "features", data, "-o", "f.csv"],
        "features --set pool": [SSAL, "features", data, "--set", "pool", "-o", "f.csv"],
        "simulate --answers 50": [SSAL, "simulate", data, "--answers", "50"],
        "evaluate": [SSAL, "evaluate", "p.ssal"],
        "export (CSV)": [SSAL, "export", "p.ssal", "-o", "rows.csv"],
        "export (detector)": [SSAL, "export", "p.ssal", "-o", "d.json"],
        "score": [SSAL, "score", "d.json", data, "-o", "flags.csv"],
        "score --incidents": [SSAL, "score", "d.json", data, "--incidents", "csv"],
    }
    with tempfile.TemporaryDirectory() as folder:
        measure(commands["pandas reads the files"], folder)  # so that all find the files in memory
        baseline = None
        for name, command in commands.items():
            seconds, memory = measure(command, folder)
            baseline = baseline or seconds
            print(
                f"{name:26}{seconds:6.1f} s{seconds / baseline:6.1f}×{memory:7.0f} MB", flush=True
            )
