import pandas as pd
from playwright.sync_api import expect

from ssal_core.data.read import read_data
from ssal_core.project.project import Project
from tests.samples import write_spiky


def test_an_upload_is_kept_drawn_and_scored_on_checked_rows(serve, visit, tmp_path):
    data = write_spiky(tmp_path / "d", count=1, labels=False)
    project = Project.create(tmp_path / "p.ssal", "P", read_data(data))
    rows = pd.read_csv(data / "s0.csv")
    rows.assign(score=rows.pop("value") / 140).to_csv(tmp_path / "s0.csv", index=False)
    server = serve(project.path)
    tab = visit(f"{server.url}/evaluation")
    tab.page.locator("input[type=file]").set_input_files(tmp_path / "s0.csv")
    tab.click("Use it in charts")
    tab.see("Stop using it")
    tab.page.goto(f"{server.url}/review")
    tab.window()
    tab.page.get_by_label("Queue").select_option("Your detector’s alarms")
    expect(tab.page.locator(".ssal-item").first).not_to_contain_text("%")  # an alarm has no chance
    tab.look()
    tab.see("Your detector’s score")
    tab.answer("a")
    tab.page.goto(f"{server.url}/evaluation")
    tab.see("Took the scores in 'score', flagging those over 0.5")


def test_the_add_data_page_asks_about_other_data(server, visit, project, tmp_path):
    tab = visit(f"{server.url}/data")
    other = write_spiky(tmp_path / "other", count=1, seed=9)
    tab.page.locator("input[type=file]").set_input_files(other / "s0.csv")
    tab.click("Add to Work")
    tab.see("s0 does not look like")
    tab.click("Keep it as a series of its own")
    tab.see("Added 1 series.")
    tab.click("Add to Work")
    tab.see("Nothing is new")
    assert project.series_names()[-1] == "s0 (2)"
