"""A real Dask scheduler and two worker processes on loopback."""

import os
import signal
import threading
import time

import pytest
from distributed import Client, LocalCluster

from ssal_core.cli.main import main
from tests.samples import write_spiky


@pytest.fixture
def cluster():
    local = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with local, Client(local, set_as_default=False) as client:
        yield client


def tasks_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def without_times(result):
    for run in result["runs"]:
        for record in run["rounds"]:
            del record["seconds"]
    return result["runs"]


def test_every_command_gives_the_local_result(ssal, cluster, project, spiky, tmp_path):
    main(["export", str(project.path), "-o", str(tmp_path / "model.json")])
    out = tmp_path / "out.csv"
    commands = {
        "features": lambda *on: (
            ssal("features", spiky, "--set", "pool", "-o", out, *on),
            out.read_text(),
        ),
        "score": lambda *on: ssal("score", tmp_path / "model.json", spiky, *on),
        "simulate": lambda *on: without_times(
            ssal("simulate", spiky, "--answers", 4, "--seeds", 3, "--json", *on)
        ),
        "select": lambda *on: ssal(
            "select-features", spiky, "--set", "classic", "--max-size", 2, "--json", *on
        ),
    }
    for name, command in commands.items():
        before = sum(tasks_done(cluster).values())
        assert command("--scheduler", cluster.scheduler.address) == command(), name
        assert sum(tasks_done(cluster).values()) > before, name


def test_a_worker_killed_midway_changes_nothing(ssal, cluster, tmp_path):
    grid = [
        "simulate",
        write_spiky(tmp_path / "d"),
        "--preset",
        "classic",
        "--answers",
        6,
        "--seeds",
        8,
        "--json",
    ]
    victim, pid = next(iter(cluster.run(os.getpid).items()))
    killed = threading.Event()

    def kill_once_it_is_at_work():
        for _ in range(3000):
            if sum(tasks_done(cluster).values()) >= 2 and cluster.processing()[victim]:
                os.kill(pid, signal.SIGKILL)
                return killed.set()
            time.sleep(0.01)
        return None

    threading.Thread(target=kill_once_it_is_at_work, daemon=True).start()
    spread = ssal(*grid, "--scheduler", cluster.scheduler.address)
    assert killed.is_set()
    assert without_times(spread) == without_times(ssal(*grid))
