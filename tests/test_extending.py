"""Each thing that the architecture page says takes one line."""

from dataclasses import replace

import pyarrow as pa

from ssal_core.data.formats import LAYOUTS
from ssal_core.data.read import read_data
from ssal_core.evaluation.experiments import run_grid, variants
from ssal_core.learning.events.questions import STRATEGIES


def test_a_layout_takes_one_line(tmp_path):
    def packed_pairs(table, file, options):
        if table.cells.column_names == ["time", "pair"]:
            low, high = zip(
                *(cell.split("~") for cell in table.cells["pair"].to_pylist()), strict=True
            )
            yield replace(table, cells=pa.table({"time": table.cells["time"], "a": low, "b": high}))

    (tmp_path / "p.csv").write_text("time,pair\n1,3~4\n2,7~2\n3,5~9\n")
    LAYOUTS.append(packed_pairs)
    try:
        (series,) = read_data(tmp_path / "p.csv").series
    finally:
        LAYOUTS.remove(packed_pairs)
    assert series.values.tolist() == [[3, 4], [7, 2], [5, 9]]


def test_a_strategy_takes_one_line_and_reaches_the_workers(spiky, monkeypatch):
    def earliest(offer, rng):
        return int(offer.free[0, 0]), int(offer.free[0, 0]) + 1

    monkeypatch.setitem(STRATEGIES, "earliest", earliest)
    grid = variants(["default"], ["earliest"], [])
    runs = list(run_grid(read_data(spiky).series, grid, seeds=2, answers=2))
    assert [run.variant for run in runs] == ["default, earliest, revocable"] * 2
    assert all(run.rounds[-1]["answers"] == 2 for run in runs)
