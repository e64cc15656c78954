from dataclasses import asdict
from pathlib import Path

import click
import pandas as pd

from ssal_core.cli import common
from ssal_core.data.dataset import FileSeries
from ssal_core.data.options import ReadOptions
from ssal_core.data.read import read_data


@click.command("inspect")
@click.argument("data", type=common.PATH)
@common.as_json
@common.reading
def command(data: Path, as_json: bool, options: ReadOptions) -> None:
    """List the series in DATA, and the files left out."""
    dataset = read_data(data, options, common.progress("Reading"), keep_originals=False)
    rows = list(map(_describe, dataset.loaded))
    if as_json:
        skipped = [{"file": each.file, "reason": each.reason} for each in dataset.skipped]
        notes = list(map(asdict, dataset.notes))
        return common.print_json({"series": rows, "skipped": skipped, "notes": notes})
    table = pd.DataFrame(rows).astype({"anomalous_points": float})
    common.print_table(table.assign(variables=table["variables"].str.join(", ")), digits=0)
    click.echo(f"\n{len(rows):,} series, {table['points'].sum():,} points")
    for note in dataset.notes:
        click.echo(f"Note on {note.series}: {note.text}")
    for left_out in dataset.skipped:
        click.echo(f"Left out {left_out.file}: {left_out.reason}")
    return None


def _describe(item: FileSeries) -> dict[str, object]:
    labels = item.exported.labels if item.exported else item.series.truth
    return {
        "name": item.series.name,
        "points": len(item.series),
        "variables": list(item.series.variables),
        "anomalous_points": None if labels is None else int(labels.anomalous.sum()),
    }
