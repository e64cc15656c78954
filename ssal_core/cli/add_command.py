from dataclasses import asdict
from pathlib import Path

import click

from ssal_core.cli import common, projects
from ssal_core.data.merging import IfDifferent
from ssal_core.data.options import ReadOptions
from ssal_core.project.additions import Added


@click.command("add")
@click.argument("data", type=common.PATH)
@click.option("--project", "path", type=common.PATH, help="By default, that of `ssal DATA`.")
@projects.labels_as_answers
@projects.if_different
@common.as_json
@common.reading
def command(
    data: Path,
    path: Path | None,
    answers_by: str | None,
    if_different: IfDifferent | None,
    as_json: bool,
    options: ReadOptions,
) -> None:
    """Add DATA to a project: new series, and new rows of those that it has.

    A file that --project names is made if it is not there yet.
    """
    if path and not path.expanduser().exists():
        project = projects.create_project(path, data, options, answers_by)
        added = Added(project.series_names(), answers=len(project.log.standing()))
        common.say(f"There was no such project, so {project.path} is a new one.")
    else:
        project = projects.find_project(path or data)
        added = projects.add_data(project, data, options, answers_by, if_different)
    if as_json:
        common.print_json(asdict(added))
    else:
        click.echo(added)
