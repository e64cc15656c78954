"""What a project hands to the writers of exports."""

from collections.abc import Iterator
from dataclasses import replace

from ssal_core.data.dataset import ExportItem
from ssal_core.parallel import Progress, no_progress
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot


def labelled(
    project: Project, snapshot: Snapshot, progress: Progress = no_progress
) -> Iterator[ExportItem]:
    """Each series with its original rows and its final labels. Hidden labels stay behind."""
    for done, (series, labelling) in enumerate(snapshot.labellings(), 1):
        yield ExportItem(replace(series, truth=None), project.original(series.name), labelling)
        progress(done, len(snapshot.dataset))
