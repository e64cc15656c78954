import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import tee
from pathlib import Path

import click
import pandas as pd

from ssal_core.cli import common
from ssal_core.data.dataset import ExportItem, FileSeries, Skipped
from ssal_core.data.export import EXPORTS, events, write_export
from ssal_core.data.export.overwriting import is_project
from ssal_core.data.options import ReadOptions
from ssal_core.data.read import iter_data
from ssal_core.data.series import FinalLabels, Series
from ssal_core.data.spreadsheet import to_csv
from ssal_core.learning.detector import Detector
from ssal_core.parallel import cluster, forked, in_bundles, spread
lazy from ssal_core.cli.projects import trained
lazy from ssal_core.project.project import Project

POINTS_A_TASK = 20_000


@click.command("score")
@click.argument("model", type=common.PATH)
@click.argument("data", type=common.PATH)
@click.option("-o", "--output", type=common.PATH, help="By default, standard output.")
@click.option(
    "--format", "kind", type=click.Choice([name for name in EXPORTS if name != "answers"])
)
@click.option(
    "--incidents", type=click.Choice(["csv", "json"]), help="Write only the new incidents."
)
@common.force
@common.scheduler
@common.reading
def command(
    model: Path,
    data: Path,
    output: Path | None,
    kind: str | None,
    incidents: str | None,
    force: bool,
    scheduler: str | None,
    options: ReadOptions,
) -> None:
    """Flag the series in DATA against their past. MODEL is a detector file or a project."""
    if kind and incidents:
        raise click.UsageError("Give --format or --incidents, not both.")
    common.check_output(output, model, data, force=force)
    detector = _detector(model)
    kind = kind or ("parquet" if output and output.suffix.lower() == ".parquet" else "csv")
    usable = _usable(
        data, options.over(detector.read_options), detector, keep_originals=not incidents
    )
    with cluster(scheduler):
        items = _judged(usable, detector, spread if scheduler else forked)
        if incidents and output:
            common.write_bytes(_new_incidents(items, detector, incidents), output, force)
        elif incidents:
            click.echo(_new_incidents(items, detector, incidents), nl=False)
        elif output is None:
            EXPORTS[kind].write(items, [], sys.stdout.buffer)
        else:
            write_export(kind, items, [], output, force)


def _detector(model: Path) -> Detector:
    if not is_project(model):
        return Detector.load(model)
    return trained(Project(model)).detector()


def _usable(
    data: Path, options: ReadOptions, detector: Detector, keep_originals: bool
) -> Iterator[FileSeries]:
    said: set[str | None] = {None}
    for item in iter_data(data, options, common.progress("Scoring"), keep_originals=keep_originals):
        if isinstance(item, Skipped):
            common.say(f"Left out {item.file}: {item.reason}")
            continue
        if (mismatch := detector.mismatch(item.series)) not in said:
            said.add(mismatch)
            common.say(f"{item.series.name}: {mismatch}")
        yield item


def _judged(items: Iterable[FileSeries], detector: Detector, run: Callable) -> Iterator[ExportItem]:
    waiting, sent = tee(in_bundles(items, lambda item: item.series.values.size, POINTS_A_TASK))
    unlabelled = ([replace(item.series, truth=None) for item in bundle] for bundle in sent)
    for verdicts in run(partial(_judge, detector), unlabelled):
        for item, (labelling, problem) in zip(next(waiting), verdicts, strict=True):
            if problem:
                common.say(f"{item.series.name}: {problem}")
            yield ExportItem(replace(item.series, truth=None), item.original, labelling)


def _judge(detector: Detector, bundle: list[Series]) -> list[tuple[FinalLabels, str | None]]:
    return list(map(detector.judge, bundle))


def _new_incidents(items: Iterable[ExportItem], detector: Detector, form: str) -> bytes:
    rows, last_point = [], events.COLUMNS.index("last_point")
    for item in items:
        new = range(detector.known.first_new_row(item.series), len(item.series))
        rows += [row for row in events.rows_of(item) if row[last_point] in new]
    table = pd.DataFrame(rows, columns=events.COLUMNS)
    return to_csv(table) if form == "csv" else f"{table.to_json(orient='records')}\n".encode()
