"""Label Studio tasks, and the labelling configuration that shows them."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa

from ssal_core.data.answers import Answer
from ssal_core.data.dataset import ExportItem, claim_name
from ssal_core.data.export.archive import Archive
from ssal_core.data.export.format import ExportFormat, stretches, unix_seconds
from ssal_core.data.export.spool import spooled
from ssal_core.data.formats.label_studio import NAME_KEY, VARIABLES_KEY
from ssal_core.data.parsing.labels import type_named
from ssal_core.data.series import UNTYPED, Source

NORMAL = "normal"
TIME_FORMAT = "%Y-%m-%d %H:%M:%S.%f"


def write(items: Iterable[ExportItem], answers: Sequence[Answer], out: BinaryIO) -> None:
    # One configuration serves every task, so all need the same channels and kind of time.
    channels: dict[str, str] = {}
    types = {NORMAL: None}
    dated = True

    def drafted(item: ExportItem) -> bytes:
        nonlocal dated
        # Label Studio rounds dates to milliseconds, but leaves numbers alone.
        times = item.series.times
        dated &= item.series.dated and bool((times.astype("datetime64[ms]") == times).all())
        for variable in item.series.variables:
            if variable not in channels:
                plain = re.sub(r"\W+", "_", variable.lower())
                channels[variable] = claim_name(plain, {"time", *channels.values()})
        types.update(dict.fromkeys(map(_label, item.labelling.labels.types)))
        return json.dumps(_draft(item, channels)).encode()

    with spooled(map(drafted, items)) as drafts, Archive(out) as archive:
        with archive.open("tasks.json", "w", force_zip64=True) as member:
            member.write(b"[")
            for number, draft in enumerate(drafts):
                task = _task(json.loads(draft), channels.values(), dated)
                member.write(((",\n" if number else "") + json.dumps(task)).encode())
            member.write(b"]\n")
        archive.writestr("labelling.xml", _configuration(channels, types, dated))


def _label(name: str) -> str:
    return name if type_named(name) else UNTYPED  # a type called "ok" would read as normal


def _draft(item: ExportItem, channels: dict[str, str]) -> dict[str, Any]:
    series, labels = item.series, item.labelling.labels
    person = item.labelling.source == Source.PERSON
    names = [NORMAL, *map(_label, labels.types)]
    answered, predicted = (labels.codes + 1) * person, labels.codes * ~person
    return {
        "name": series.name,
        "variables": {channels[variable]: variable for variable in series.variables},
        "seconds": unix_seconds(series).tolist(),
        "dates": pa.array(series.times).cast(pa.string()).to_pylist() if series.dated else [],
        "values": np.where(np.isnan(series.values), None, series.values).T.tolist(),
        "annotations": [(a, b, names[code - 1]) for a, b, code in stretches(answered)],
        "predictions": [(a, b, names[code]) for a, b, code in stretches(predicted)],
    }


def _task(draft: dict[str, Any], channels: Iterable[str], dated: bool) -> dict[str, Any]:
    times = draft["dates" if dated else "seconds"]
    values = dict(zip(draft["variables"], draft["values"], strict=True))
    columns = {channel: values.get(channel, [None] * len(times)) for channel in channels}

    def results(kind: str) -> list[dict[str, Any]]:
        return [
            {
                "id": f"{kind[0]}{start}",
                "from_name": "label",
                "to_name": "ts",
                "type": "timeserieslabels",
                "value": {
                    "start": times[start],
                    "end": times[stop - 1],
                    "instant": times[start] == times[stop - 1],
                    "timeserieslabels": [name],
                },
            }
            for start, stop, name in draft[kind]
        ]

    return {
        "data": {
            NAME_KEY: draft["name"],
            VARIABLES_KEY: draft["variables"],
            "ts": {"time": times, **columns},
        },
        "annotations": [{"result": results("annotations")}] if draft["annotations"] else [],
        "predictions": [{"model_version": "SSAL Labeler", "result": results("predictions")}],
    }


def _configuration(channels: dict[str, str], types: Iterable[str], dated: bool) -> str:
    view = ElementTree.Element("View")
    ElementTree.SubElement(view, "Header", value=f"${NAME_KEY}")
    labels = ElementTree.SubElement(view, "TimeSeriesLabels", name="label", toName="ts")
    for name in types:
        ElementTree.SubElement(labels, "Label", value=name)
    chart = ElementTree.SubElement(
        view, "TimeSeries", name="ts", value="$ts", valueType="json", timeColumn="time"
    )
    if dated:
        chart.attrib |= {"timeFormat": TIME_FORMAT, "timeDisplayFormat": "%Y-%m-%d %H:%M:%S"}
    for variable, channel in channels.items():
        ElementTree.SubElement(chart, "Channel", column=channel, legend=variable)
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode") + "\n"


FORMAT = ExportFormat(
    "Label Studio", "Tasks as JSON, and the labelling configuration as XML.", ".zip", write
)
