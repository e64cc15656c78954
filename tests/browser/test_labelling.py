import io
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from ssal_core.data.series import Source
from ssal_core.project.project import Project
from tests.browser.driver import SHOWN
from tests.samples import write_spiky


def test_label_undo_refresh_and_export(server, visit, saved, spiky):
    tab = visit(server.url)
    tab.click("Start labelling")
    first, second = tab.answer("n"), tab.answer("n")
    tab.page.keyboard.press("u")
    tab.see("Undone")
    assert tab.look() == second and saved() == [(first, "normal")]
    tab.click("▼ Anomalous")
    tab.see("Saved: anomalous")
    skipped, waiting = tab.answer("s"), tab.window()
    assert saved() == [(first, "normal"), (second, "anomalous"), (skipped, "skip")]
    fits = "(main => main.scrollHeight <= main.clientHeight)(document.querySelector('.stMain'))"
    assert tab.page.evaluate(fits)

    tab.page.reload()
    assert tab.window() == waiting
    tab.see("(1 skipped)")
    tab.go("Export")
    rows = pd.read_csv(io.BytesIO(tab.download("Download CSV")))
    for (name, start, stop), anomalous in ((first, False), (second, True)):
        own = rows[rows["series"] == name]
        assert list(own["timestamp"]) == list(pd.read_csv(spiky / f"{name}.csv")["timestamp"])
        assert set(own["source"][start:stop]) == {"person"}
        assert own["label"][start:stop].any() == anomalous


def test_a_double_tap_a_held_key_and_typing_label_nothing_unseen(server, visit, saved):
    tab = visit(f"{server.url}/label")
    keyboard, seen = tab.page.keyboard, [tab.look()]
    keyboard.type("nna")
    seen.append(tab.look())
    for _ in range(5):  # a key that stays down repeats
        keyboard.down("s")
        tab.page.wait_for_timeout(300)
    keyboard.up("s")
    seen.append(tab.look())
    tab.page.get_by_role("button", name="Normal").dblclick(delay=100)
    tab.look()
    tab.page.get_by_placeholder("name a type").press_sequentially("<b>an", delay=300)
    keyboard.press("Enter")
    expect(tab.page.get_by_role("button", name="<b>an")).to_be_visible()
    tab.wait_until_saved()
    assert saved() == list(zip(seen, ["normal", "skip", "normal"], strict=True))


def test_a_drag_gives_the_exact_range_with_a_type_and_a_variable(serve, visit, tmp_path):
    values = np.random.default_rng(0).normal(size=(24, 2))
    pd.DataFrame(values, columns=["heat", "damp"]).to_csv(tmp_path / "two.csv", index=False)
    server = serve(tmp_path / "two.csv", "--project", tmp_path / "p.ssal")
    Project(tmp_path / "p.ssal").database.put("types", ["spike", "step"])
    tab = visit(f"{server.url}/label")
    tab.look()
    tab.drag(0.75, 1.0)
    tab.see("6 points marked")
    tab.page.keyboard.press("w")
    tab.answer("2")
    (answer,) = Project(tmp_path / "p.ssal").log.standing()
    assert (answer.ranges, answer.type, answer.variables) == (((18, 24),), "step", ("damp",))
    tab.see("All done")
    tab.click("Export the labels")
    assert (
        pd.read_csv(io.BytesIO(tab.download("Download CSV")))["label"].tolist()
        == [0] * 18 + [1] * 6
    )


def test_nothing_shows_as_saved_until_it_is_and_a_kill_loses_nothing(server, visit, saved, project):
    tab = visit(f"{server.url}/label")
    first = tab.answer("n")
    with closing(sqlite3.connect(project.path)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        second = tab.answer("a", saved=False)
        tab.see("Not saved yet")
        server.kill()
    assert saved() == [(first, "normal")]
    server.start()
    tab.see("Saved: anomalous")
    third = tab.answer("n")
    assert saved() == [(first, "normal"), (second, "anomalous"), (third, "normal")]
    tab.problems.clear()  # the browser logs its failed reconnections


def test_the_simulated_expert_answers_and_is_removed(server, visit, project):
    tab = visit(f"{server.url}/label")
    tab.answer("n")
    tab.page.get_by_label("Questions for the simulated expert").fill("3")
    tab.click("Run")
    tab.see("Remove 3 simulated answers")
    assert [a.source for a in project.log.standing()] == [Source.PERSON] + [Source.SIMULATED] * 3
    tab.click("Remove 3")
    tab.see("Simulated answers removed")
    assert len(project.log.standing()) == 1


def test_the_stop_rule_ends_the_questions_until_one_goes_on(serve, visit, saved, project):
    server = serve(
        project.path, "--stop-rule", "classic", "--self-training", "none", "--window", 600
    )
    tab = visit(f"{server.url}/label")
    for _ in range(5):
        tab.answer("n")
    tab.see("You can stop here")
    tab.page.wait_for_timeout(300)
    tab.page.keyboard.press("a")
    tab.click("Keep answering")
    tab.answer("n")
    assert [verdict for _, verdict in saved()] == ["normal"] * 6


def test_a_long_series_shows_its_spikes_and_gives_every_point_on_zoom(serve, visit, tmp_path):
    data = write_spiky(tmp_path / "long", count=1, points=60_000, labels=False)
    tab = visit(f"{serve(data).url}/label")
    tab.look()
    line = (
        f"(css) => document.querySelector('{SHOWN} ' + css).data.findLast((t) => t.hovertemplate)"
    )
    overview = tab.page.evaluate(line, ".ssal-overview")
    assert len(overview["y"]) < 2000
    assert max(overview["y"]) == pd.read_csv(data / "s0.csv")["value"].max()
    before = tab.page.evaluate(line, ".ssal-zoomed")["x"][0]
    tab.page.locator(f"{SHOWN} .ssal-overview").click(
        position={"x": 300 if before > 30_000 else 800, "y": 30}
    )
    in_detail = f"({{x}}) => Math.abs(x[0] - {before}) > 999 && x.length > 150"
    tab.page.wait_for_function(f"({in_detail})(({line})('.ssal-zoomed'))")
    tab.page.keyboard.press("p")
    tab.see("Show the model’s probability")
