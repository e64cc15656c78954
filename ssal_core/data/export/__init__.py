"""The formats that labels leave in. A new one is a file here and a line in `EXPORTS`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ssal_core.data.answers import Answer
from ssal_core.data.dataset import ExportItem
from ssal_core.data.export import answer_log, events, label_studio, nab, rows, trainset, yahoo
from ssal_core.data.export.format import ExportFormat
from ssal_core.data.export.saving import save
from ssal_core.errors import SsalError

__all__ = ["EXPORTS", "ExportFormat", "write_export"]

EXPORTS: dict[str, ExportFormat] = {
    "csv": rows.CSV,
    "parquet": rows.PARQUET,
    "events": events.FORMAT,
    "answers": answer_log.FORMAT,
    "yahoo": yahoo.FORMAT,
    "nab": nab.FORMAT,
    "trainset": trainset.FORMAT,
    "label-studio": label_studio.FORMAT,
}


def write_export(
    format: str,
    items: Iterable[ExportItem],
    answers: Sequence[Answer],
    path: Path,
    force: bool = False,
) -> None:
    """Write to `path`, or leave it as it was. A zip format fills a folder if it lacks .zip.

    Only an unchanged earlier export is replaced, unless `force`.
    """
    if format not in EXPORTS:
        raise SsalError(f"There is no format {format!r}. Choose from {', '.join(EXPORTS)}.")
    chosen = EXPORTS[format]
    save(
        lambda out: chosen.write(items, answers, out), chosen.suffix, Path(path).expanduser(), force
    )
