from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from ssal_core.cli import common
from ssal_core.cli.projects import is_project, trained
from ssal_core.data.options import ReadOptions
from ssal_core.data.series import Series
from ssal_core.errors import SsalError
from ssal_core.evaluation import comparison, report
from ssal_core.evaluation.baselines import BASELINES, run_baseline
from ssal_core.evaluation.granularity import GRANULARITIES, SeveralTypes
from ssal_core.evaluation.headline import MODEL, Headline
from ssal_core.evaluation.scope import Scope
from ssal_core.project import scoring
from ssal_core.project.own_detectors import OwnDetector
from ssal_core.project.project import Project

BASELINE_FLAGS = {name.replace(" ", "-").replace("/", "-"): name for name in BASELINES}


@click.command("evaluate")
@click.argument("target", type=common.PATH)
@click.option("--granularity", type=click.Choice(GRANULARITIES), default="data_point")
@click.option("--baseline", "baselines", type=click.Choice(list(BASELINE_FLAGS)), multiple=True)
@click.option("--flags", "flag_files", type=common.PATH, multiple=True, help="A detector's flags.")
@click.option("--flag-column", "flag", metavar="COLUMN", help="That of the detector's flags.")
@click.option("--score-column", "score", metavar="COLUMN", help="That of the detector's scores.")
@click.option("--threshold", type=float, help="Flag the scores over this.")
@click.option("--after", type=click.IntRange(0), multiple=True, help="The model after N answers.")
@click.option("--all-series", is_flag=True, help="Score the training series too.")
@click.option("--merge-types", is_flag=True, help="Treat all anomalies as one type.")
@click.option("--report", "report_path", type=common.PATH, help="Write an HTML report.")
@common.force
@common.as_json
@common.reading
def command(
    target: Path,
    granularity: str,
    baselines: tuple[str, ...],
    flag_files: tuple[Path, ...],
    threshold: float | None,
    after: tuple[int, ...],
    all_series: bool,
    merge_types: bool,
    report_path: Path | None,
    force: bool,
    as_json: bool,
    options: ReadOptions,
) -> None:
    """Score a project's model, or flagged tables, against true labels."""
    common.check_output(report_path, target, *flag_files, force=force)
    models: dict[str, comparison.Detect] = {}
    own: dict[str, OwnDetector] = {}
    if is_project(target):
        snapshot = trained(project := Project(target))
        scope, own = scoring.scope_of(snapshot, all_series), project.detectors()
        models[MODEL] = scoring.model_after(snapshot)
        models |= {f"model after {n} answers": scoring.model_after(snapshot, n) for n in after}
        if scoring.has_detector_in_data(project, scope):
            models[scoring.IN_DATA] = scoring.detector_in_data
    else:
        tables_read = common.read(
            target, replace(options, flag=None, score=None) if flag_files else options
        )
        scope = Scope.of_labels(tables_read.series)
        if any(item.flags is not None or item.score is not None for item in tables_read.loaded):
            own["flags"] = OwnDetector.read(tables_read, scope.series, threshold)
    _check(scope.series, bool(models or own or baselines or flag_files))
    for path in flag_files:
        output = common.read(path, replace(options, detector_output=True))
        own[str(path)] = OwnDetector.read(output, scope.series, threshold)
    for name, detector in own.items():
        models[name] = detector.detect
        scope = scope.noting(f"{name}: {detector.describe(scope.series)}")
    models |= {BASELINE_FLAGS[b]: partial(run_baseline, BASELINE_FLAGS[b]) for b in baselines}
    if merge_types:
        scope = scope.with_types_merged()
    results = [
        comparison.score_model(name, scope.series, detect, common.progress(f"Scoring {name}"))
        for name, detect in models.items()
    ]
    try:
        tables = comparison.tables(results, granularity)
    except SeveralTypes as error:
        raise SsalError(f"{error} Add --merge-types to count them as one.") from error
    headline = Headline.of(results, scope.where)
    if report_path:
        page = report.html_report(target.resolve().stem, scope, headline, tables)
        common.write_bytes(page.encode(), report_path, force)
    if as_json:
        by_model = tables["types"].groupby("model", sort=False)
        values = {name: dict(zip(t["type"], t["value"], strict=True)) for name, t in by_model}
        document = {"granularity": granularity, "headline": str(headline), "scope": str(scope)}
        return common.print_json(document | {"results": values} | tables)
    click.echo(f"{headline}\n\n{scope}\n{report.what_is_counted(granularity)}\n")
    titles = {name: title for name, (title, _) in report.headings(granularity).items()}
    common.print_table(report.presentable(tables["summary"]).rename(columns=titles))
    click.echo()
    values_by_type = report.exact_values(tables["types"]).reset_index(allow_duplicates=True)
    return common.print_table(values_by_type, 6)


def _check(dataset: list[Series], has_models: bool) -> None:
    if not any(series.truth for series in dataset):
        raise SsalError(
            "There are no true labels to score against. Check some rows in the app first."
        )
    if not has_models:
        raise SsalError("The tables hold no flag columns. Add --flags FILE or --baseline NAME.")
