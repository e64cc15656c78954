import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from ssal_core.project import queues
from ssal_core.project.workspace import Workspace


def queue_of(project, name="Incidents"):
    items = queues.items(Workspace(project).current(), name, queues.Filters(checked="no"))
    return [list(item.span) for item in items]


def test_incidents_are_confirmed_rejected_passed_and_undone_by_key(server, visit, saved, project):
    queue = queue_of(project)
    tab = visit(f"{server.url}/review")
    tab.see(f"{len(queue)} items in this queue")
    assert tab.answer("n") == queue[0]
    passed, confirmed = tab.answer("s", saved=False), tab.answer("a")
    tab.see("Saved: anomalous")
    assert saved() == [(queue[0], "normal"), (confirmed, "anomalous")] and passed != confirmed
    tab.page.keyboard.press("u")
    tab.see("Undone")
    assert tab.look() == confirmed and len(saved()) == 1

    tab.click("Find similar")
    tab.page.get_by_role("dialog").locator("label").first.click()
    tab.click("Accept 11 ranges")
    tab.see("One Undo")
    assert [len(answer.ranges) for answer in project.log.standing()] == [0] + [1] * 11
    tab.click("Undo")
    expect(tab.page.locator(".ssal-progress")).to_contain_text("Checked0")


def test_similar_shapes_open_even_straight_after_an_answer(server, visit, saved):
    tab = visit(f"{server.url}/review")
    dialog = tab.page.get_by_role("dialog")
    for pause in (0, 40, 80, 120):
        tab.answer("a", saved=False)
        tab.page.wait_for_timeout(pause)
        tab.page.keyboard.press("f")
        expect(dialog.get_by_role("button", name="as anomalous")).to_be_visible()
        tab.page.keyboard.press("Escape")
        expect(dialog).to_have_count(0)
    tab.wait_until_saved()
    assert len(saved()) == 4


def test_an_answer_straight_after_similar_shapes_is_not_held_back(server, visit, saved):
    tab = visit(f"{server.url}/review")
    tab.look()
    no_long_waits = "setTimeout = (run, ms, ...more) => (ms > 5000 ? 0 : set(run, ms, ...more))"
    tab.page.evaluate(f"() => {{ const set = setTimeout; {no_long_waits}; }}")
    tab.page.keyboard.press("f")
    tab.click("as anomalous")
    tab.see("One Undo")
    window = tab.answer("n")
    assert saved()[-1] == (window, "normal")


def test_a_key_just_after_a_click_never_marks_the_row_before(server, visit, saved):
    tab = visit(f"{server.url}/review")
    for _ in range(2):  # the second time, another row has moved into that place
        before, row = tab.look(), tab.page.locator(".ssal-item:not([aria-current=true])").nth(3)
        wanted = row.evaluate("(row) => row.span")
        row.click()
        tab.page.keyboard.press("n")
        assert tab.answer("n") == wanted
        assert (before, "normal") not in saved() and saved()[-1] == (wanted, "normal")


@pytest.fixture
def two_dips(serve, visit, tmp_path):
    values = np.random.default_rng(0).normal(50, 1, 900)
    values[300:360] -= 25
    values[400:440] -= 25
    pd.DataFrame({"load": values}).to_csv(tmp_path / "one.csv", index=False)
    tab = visit(f"{serve(tmp_path / 'one.csv', '--project', tmp_path / 'p.ssal').url}/review")
    tab.look()
    return tab


def test_merge_note_split_exclude_and_sign_off_reach_the_export(two_dips):
    tab = two_dips
    tab.page.keyboard.press("-")  # so that both are in view, whichever comes first
    tab.look()
    tab.page.keyboard.press("m")
    assert tab.ranges() == [[300, 440]]
    tab.page.keyboard.press("d")
    tab.page.keyboard.type("=disk full\n")
    tab.answer("a")
    tab.page.get_by_label("Filter by checked").select_option("Checked")
    tab.see("Checked as an incident, by me")
    expect(tab.page.get_by_label("Note")).to_have_value("=disk full")
    tab.page.mouse.move(*tab.place(380))
    tab.page.keyboard.press("x")
    assert tab.ranges() == [[300, 380], [381, 440]]
    tab.answer("a")
    expect(tab.page.locator(".ssal-item")).to_have_count(2)

    tab.page.keyboard.press("v")
    strip = tab.page.locator(".ssal-strip i")
    strip.click(position={"x": strip.bounding_box()["width"] * 0.9, "y": 5})
    assert tab.look()[1:] == [440, 900]
    assert tab.ranges() == []
    tab.drag_rows(699.6, 719.4)
    tab.answer("b")
    tab.see("Saved: bad data")
    tab.page.get_by_label("Queue").select_option("Series to sign off")
    tab.see("Are these all the incidents")
    tab.answer("n")
    tab.see("Nothing in this queue")
    tab.click("Export the labels")
    rows = pd.read_csv(io.BytesIO(tab.download("Download CSV")))
    assert rows["source"].tolist() == ["person"] * 700 + ["excluded"] * 20 + ["person"] * 180
    assert rows.index[rows["label"] == 1].tolist() == [*range(300, 380), *range(381, 440)]
    tab.page.get_by_text("Event list", exact=True).click()
    events = pd.read_csv(io.BytesIO(tab.download("Download Event list")))
    assert events["note"].tolist() == ["'=disk full"] * 2


def test_label_review_and_start_give_the_same_counts(server, visit):
    tab = visit(f"{server.url}/label")
    tab.look()
    checked = len(tab.ranges())
    tab.answer("a")
    panel = tab.page.locator(".ssal-progress")
    expect(panel).to_contain_text(f"Checked{checked}Unchecked")
    total = panel.locator("h3").first.inner_text()
    f1 = panel.get_by_text("Point F1 of the labels").inner_text()[-4:]
    tab.go("Review")
    tab.see("in this queue")
    expect(panel).to_contain_text(f"{total}Checked{checked}")
    tab.go("Start")
    tab.see(f"{total}, {checked} checked")
    tab.go("Evaluation")
    tab.see(f"point F1 of {f1}")
