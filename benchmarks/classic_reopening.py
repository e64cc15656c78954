"""Opening a project on the classic preset: from its checkpoint, and by replaying its answers."""

import os
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks import protocol
from ssal_core.data.read import read_data
from ssal_core.learning.expert import expert_answer
from ssal_core.learning.settings import PRESETS
from ssal_core.project.project import Project
from ssal_core.project.workspace import Workspace


def opening(project: Project) -> float:
    began = time.perf_counter()
    Workspace(project).current()
    return time.perf_counter() - began


if __name__ == "__main__":
    parser = protocol.arguments(__doc__)
    parser.add_argument("--answers", type=int, default=30)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SSAL_CACHE"] = folder
        project = Project.create(
            Path(folder, "p.ssal"), "p", read_data(args.data), PRESETS["classic"]
        )
        workspace = Workspace(project)
        for _ in range(args.answers):
            snapshot = workspace.current()
            name, start, stop = snapshot.learner.questions(reopen=True)[0].span
            project.log.add([expert_answer(snapshot.series(name), start, stop)])
        workspace.current()
        resumed = opening(project)
        shutil.rmtree(next(Path(folder).rglob("checkpoint.npz")).parent)
        replayed = opening(project)
    print(
        f"{resumed:.1f} s from the checkpoint, {replayed:.1f} s by replay: {resumed / replayed:.2f}"
    )
