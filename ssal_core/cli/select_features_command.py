from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click
import pandas as pd

from ssal_core.cli import common
from ssal_core.cli.projects import is_project, trained
from ssal_core.cli.setting_options import setting_options
from ssal_core.data.options import ReadOptions
from ssal_core.errors import SsalError
from ssal_core.evaluation.feature_study import F1_UNIT, prepare_study, steps_table
from ssal_core.learning.setting_specs import check_settings
from ssal_core.learning.settings import Settings
from ssal_core.learning.windows.classifiers import CLASSIFIERS
from ssal_core.parallel import cluster
from ssal_core.project.feature_selection import project_study
from ssal_core.project.project import Project


@click.command("select-features")
@click.argument("data", type=common.PATH)
@click.option("--classifier", type=click.Choice(list(CLASSIFIERS)), default="forest")
@click.option(
    "--min-size", type=click.IntRange(1), default=1, help="The fewest features to choose."
)
@click.option("--max-size", type=click.IntRange(1), default=15, help="The most features to choose.")
@click.option("--quick/--full", default=True, help="Try only the promising candidates, or all.")
@click.option("--score-only", is_flag=True, help="Score the whole set, and choose nothing.")
@click.option("--from-answers", is_flag=True, help="Use a project's answers, not hidden labels.")
@click.option("--adopt", is_flag=True, help="Make the chosen features the project's.")
@setting_options("feature_set", "signal", "window", "overlap", "trim")
@common.as_json
@common.scheduler
@common.reading
def command(
    data: Path,
    classifier: str,
    min_size: int,
    max_size: int,
    quick: bool,
    score_only: bool,
    from_answers: bool,
    adopt: bool,
    changes: dict[str, Any],
    as_json: bool,
    scheduler: str | None,
    options: ReadOptions,
) -> None:
    """Choose features by forward selection, from labelled DATA or a project."""
    project = Project(data) if is_project(data) else None
    if project is None and (from_answers or adopt):
        raise SsalError("--from-answers and --adopt need a project file as DATA.")
    if project and {"window", "overlap"} & changes.keys():
        raise SsalError("A project's windows are set on its Settings page, not here.")
    base = project.settings if project else Settings()
    settings = replace(base, **{"feature_set": "pool", "columns": (), **changes})
    check_settings(settings)
    spec, describing = settings.feature_spec, common.progress("Describing")
    snapshot = trained(project) if project else None
    with cluster(scheduler):
        if snapshot:
            from_answers |= not snapshot.has_truth
            study = project_study(snapshot, spec, from_answers, describing)
        else:
            study = prepare_study(common.read(data, options).series, spec, None, describing)
        if score_only:
            score = asdict(study.score(classifier, common.progress("Scoring"))) | F1_UNIT
            return (
                common.print_json(score)
                if as_json
                else common.print_table(pd.DataFrame([score]), 4)
            )
        found = study.select(classifier, (min_size, max_size), quick, common.progress("Selecting"))
    if project and adopt:
        project.configure(replace(settings, columns=tuple(found.chosen)))
    if as_json:
        return common.print_json(asdict(found) | F1_UNIT)
    common.print_table(steps_table(asdict(found)), 4)
    return click.echo(
        f"\nDropped {len(found.dropped)} as correlated. Chose {', '.join(found.chosen)}"
    )
