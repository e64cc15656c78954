import numpy as np
import pytest

from ssal_core.data.demos import DEMOS, load_demo, write_demo
from ssal_core.data.read import read_data


@pytest.mark.parametrize("name", DEMOS)
def test_a_written_demo_reads_back_the_same(tmp_path, name):
    write_demo(name, tmp_path)
    back = read_data(tmp_path)
    assert (back.skipped, back.notes) == ([], [])
    for made, loaded in zip(load_demo(name).loaded, back.loaded, strict=True):
        series, found = made.series, loaded.series
        assert series.generated
        assert (loaded.flags, loaded.columns) == (None, made.columns)
        assert (found.name, found.truth.types) == (series.name, series.truth.types)
        np.testing.assert_array_equal(found.values, series.values)
        np.testing.assert_array_equal(found.times, series.times)
        np.testing.assert_array_equal(found.truth.codes, series.truth.codes)
        np.testing.assert_array_equal(found.truth.by_variable, series.truth.by_variable)


def test_climate_types_say_how_many_variables_they_touch():
    touched = {}
    for series in load_demo("climate").series:
        (kind,) = series.truth.types
        touched.setdefault(kind, set()).add(int(series.truth.by_variable.sum(axis=1).max()))
    assert touched.pop("anomaly") == {0}  # the normal series
    assert len(touched) == 9
    assert touched == {kind: {1 if kind.endswith("_uv") else 2} for kind in touched}
