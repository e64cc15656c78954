from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ssal_core.cli import common
from ssal_core.cli.setting_options import setting_options
from ssal_core.data.options import ReadOptions
from ssal_core.features.extract import feature_table
from ssal_core.learning.setting_specs import check_settings
from ssal_core.learning.settings import Settings
from ssal_core.parallel import cluster


@click.command("features")
@click.argument("data", type=common.PATH)
@click.option("-o", "--output", type=common.PATH, required=True, help=".csv, .parquet or .xlsx")
@setting_options("feature_set", "signal", "window", "overlap", "trim")
@common.force
@common.scheduler
@common.reading
def command(
    data: Path,
    output: Path,
    changes: dict[str, Any],
    force: bool,
    scheduler: str | None,
    options: ReadOptions,
) -> None:
    """Write a table of each window's features."""
    settings = replace(Settings(), **changes)
    check_settings(settings)
    common.check_output(output, data, force=force)
    dataset = common.read(data, options).series
    with cluster(scheduler):
        table = feature_table(dataset, settings.feature_spec, common.progress("Describing"))
    common.write_table(table, output, force)
    common.say(f"Wrote {len(table):,} windows of {table.shape[1] - 2} features to {output}")
