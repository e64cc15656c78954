from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ssal_core.cli import common, projects
from ssal_core.cli.setting_options import setting_options
from ssal_core.data.export.overwriting import is_project
from ssal_core.data.files import stamp
from ssal_core.data.merging import IfDifferent
from ssal_core.data.options import ReadOptions
from ssal_core.learning.setting_specs import SETTINGS
from ssal_core.learning.settings import PRESETS
from ssal_core.project import catalogue
from ssal_core.project.project import Project
from ssal_core.ui.server import launch


@click.command("open")
@click.argument("data", type=common.PATH, required=False)
@click.option("--project", "path", type=common.PATH, help="The project file to make or resume.")
@click.option("--port", type=click.IntRange(1, 65535), help="By default the first free from 8501.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--host", default="127.0.0.1", help="Any other than loopback needs sign-in.")
@click.option("--allow-host", "names", metavar="NAME", multiple=True, help="Answer to this name.")
@projects.labels_as_answers
@projects.if_different
@click.option("--preset", type=click.Choice(list(PRESETS)), help="A set of all the settings.")
@setting_options(*SETTINGS)
@common.reading
def command(
    data: Path | None,
    path: Path | None,
    port: int | None,
    no_browser: bool,
    host: str,
    names: tuple[str, ...],
    answers_by: str | None,
    if_different: IfDifferent | None,
    preset: str | None,
    changes: dict[str, Any],
    options: ReadOptions,
) -> None:
    """Open the app on DATA, or on a generated demo. The word `open` may be left out."""
    launch.share_one_heap()
    hosts = launch.check(host, port, list(names))
    if data is not None and is_project(data):
        project = Project(data)
    elif data is None:
        project = Project(catalogue.demo(path=path))
    else:
        path = (path or catalogue.path_for_data(data)).expanduser()
        project = _with_data(path, data, options, answers_by, if_different)
    if preset or changes:
        project.configure(replace(PRESETS[preset] if preset else project.settings, **changes))
    common.say(f"Answers are saved in {project.path}")
    launch.serve(project.path, host, port, hosts, browser=not no_browser)


def _with_data(
    path: Path,
    data: Path,
    options: ReadOptions,
    answers_by: str | None,
    if_different: IfDifferent | None,
) -> Project:
    project = Project(path) if path.exists() else None
    if project and not data.expanduser().exists():
        common.say(f"{data} is gone, so the project opens with the series that it holds.")
        return project
    how = [stamp(data), repr(options), answers_by]
    if project and project.database.get("last_read") == how:
        return project
    if project is None:
        project = projects.create_project(path, data, options, answers_by)
    else:
        common.say(str(projects.add_data(project, data, options, answers_by, if_different)))
    project.database.put("last_read", how)
    return project
