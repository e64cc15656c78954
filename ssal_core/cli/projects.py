"""Projects as commands name them: by their file, or by the data that they were opened on."""

import sys
from pathlib import Path
from typing import get_args

import click

from ssal_core.cli.common import progress, read, say
from ssal_core.data.export.overwriting import is_project
from ssal_core.data.merging import IfDifferent
from ssal_core.data.namesakes import CHOICES, Different
from ssal_core.data.options import ReadOptions
from ssal_core.errors import SsalError
from ssal_core.project import catalogue
from ssal_core.project.additions import Added
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot
from ssal_core.project.workspace import Workspace

IF_DIFFERENT = click.Choice(get_args(IfDifferent))
if_different = click.option(
    "--if-different", type=IF_DIFFERENT, help="For other data under the name of a known series."
)
labels_as_answers = click.option(
    "--labels-as-answers",
    "answers_by",
    flag_value="me",
    default=None,
    help="Take the data's labels as your answers.",
)


def create_project(path: Path, data: Path, options: ReadOptions, answers_by: str | None) -> Project:
    dataset = read(data, options, keep_originals=True)
    return Project.create(path, data.resolve().stem, dataset, answers_by=answers_by)


def add_data(
    project: Project,
    data: Path,
    options: ReadOptions,
    answers_by: str | None,
    choice: IfDifferent | None,
) -> Added:
    """Where the data is not what its names say, a person at the terminal is asked."""
    dataset = read(data, options.over(project.read_options), keep_originals=True)
    try:
        return project.add_series(dataset, answers_by, False, choice)
    except Different as error:
        ways = "; ".join(f"{name}: {meaning.lower()}" for name, meaning in CHOICES.items())
        if choice or not sys.stdin.isatty():
            raise SsalError(f"{error} Nothing was added. Give --if-different ({ways}).") from error
        say(f"{error}\n{ways}")
        choice = click.prompt("What should be done?", type=IF_DIFFERENT, err=True)
        return project.add_series(dataset, answers_by, False, choice)


def find_project(path: Path) -> Project:
    if is_project(path):
        return Project(path)
    if (own := catalogue.path_for_data(path)).exists():
        return Project(own)
    raise SsalError(f"{path} is neither a project nor data that has been opened with `ssal DATA`.")


def trained(project: Project) -> Snapshot:
    workspace, report = Workspace(project), progress("Preparing the model")
    while (snapshot := workspace.wait(0.2)) is None:
        report(round(99 * workspace.activity[1]), 100)
    report(100, 100)
    return snapshot
