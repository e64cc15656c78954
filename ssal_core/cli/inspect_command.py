from dataclasses import asdict
from pathlib import Path

import click
import pandas as pd

from ssal_core.cli import common
from ssal_core.data.options import ReadOptions
from ssal_core.data.read import read_data


@click.command("inspect")
@click.argument("data", type=common.PATH)
@common.as_json
@common.reading
def command(data: Path, as_json: bool, options: ReadOptions) -> None:
    """List the series in DATA, and the files left out."""
    dataset = read_data(data, options, common.progress("Reading"), keep_originals=False)
    rows = [
        {
            "name": series.name,
            "points": len(series),
            "variables": list(series.variables),
            "anomalous_points": None if series.truth is None else int(series.truth.anomalous.sum()),
        }
        for series in dataset.series
    ]
    if as_json:
        skipped, notes = map(asdict, dataset.skipped), map(asdict, dataset.notes)
        return common.print_json({"series": rows, "skipped": list(skipped), "notes": list(notes)})
    table = pd.DataFrame(rows).astype({"anomalous_points": float})
    common.print_table(table.assign(variables=table["variables"].str.join(", ")), digits=0)
    click.echo(f"\n{len(rows):,} series, {table['points'].sum():,} points")
    for note in dataset.notes:
        click.echo(f"Note on {note.series}: {note.text}")
    for left_out in dataset.skipped:
        click.echo(f"Left out {left_out.file}: {left_out.reason}")
    return None
