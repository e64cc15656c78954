"""An action lands on the project, and on the file, that the page shows."""

import os
import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from ssal_core.data.answers import Answer
from ssal_core.data.read import read_data
from ssal_core.learning.settings import Settings
from ssal_core.project import catalogue
from ssal_core.project.project import Project
from tests.samples import write_spiky


def table(header, row):
    return "\n".join([header, *map(row, range(60))])


FIRST = table("time,load,spare", lambda n: f"{n},{n % 7},{n % 5}")
SECOND = table("time,flow,heat", lambda n: f"{n},{n % 3},{n % 4}")


@pytest.fixture
def other(spiky):
    return catalogue.create("Other", read_data(spiky), Settings(), None)


def upload(tab, **texts):
    files = [
        {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": text.encode()}
        for name, text in texts.items()
    ]
    tab.page.locator("input[type=file]").set_input_files(files)


def row_of(tab, title):
    return tab.page.get_by_test_id("stHorizontalBlock").filter(has_text=title).last


def test_tabs_on_a_deleted_project_reach_no_other(server, visit, project, other, spiky):
    label, settings = (
        visit(f"{server.url}/{page}?project=other.ssal") for page in ("label", "settings")
    )
    label.answer("n")
    settings.see("Apply")
    manager = visit(f"{server.url}/projects")
    row_of(manager, "other.ssal").get_by_role("button", name="Delete").click()
    manager.click("Delete for good")
    expect(manager.page.get_by_text("other.ssal")).to_have_count(0)
    namesake = catalogue.create("Other", read_data(spiky), Settings(), None)
    before = namesake.path.read_bytes()

    label.page.keyboard.press("n")
    label.see("was deleted")
    settings.click("Apply")
    settings.see("has been deleted")
    label.page.reload()
    label.see("has been deleted")
    assert (namesake.path, namesake.path.read_bytes()) == (other.path, before)
    assert project.log.standing() == ()
    label.go("Open another project")
    row_of(label, "other.ssal").get_by_role("button", name="Open").click()
    label.click("Start labelling")
    label.answer("n")
    assert len(namesake.log.standing()) == 1


def test_reload_back_and_links_stay_with_their_project(server, visit, project, other):
    def is_on(page, own):
        expect(tab.page).to_have_url(re.compile(rf"/{page}\?project={own.id}"))

    tab = visit(f"{server.url}/export")
    tab.see("Work")
    tab.go("Projects", "Project")
    row_of(tab, "other.ssal").get_by_role("button", name="Open").click()
    tab.see("Start labelling")
    tab.go("Add data", "Project")
    tab.see("Upload files")
    tab.page.reload()
    upload(tab, a=FIRST)
    tab.see("Add to Other")
    is_on("data", other)
    link = tab.page.get_by_role("link", name="Export").last
    link.focus()
    assert other.id in link.get_attribute("href")

    tab.page.go_back()
    tab.see("Start labelling")
    is_on("", other)
    tab.page.go_back()
    expect(row_of(tab, "other.ssal")).to_contain_text("Open now")
    tab.page.go_back()
    tab.see("Download CSV")
    is_on("export", project)
    for _ in range(2):
        tab.page.go_forward()
    expect(tab.page.get_by_role("heading", name="Other")).to_be_visible()


def test_corrections_are_for_the_previewed_file_and_outlast_another_upload(server, visit):
    tab = visit(f"{server.url}/data")
    upload(tab, a=FIRST, b=SECOND, c=table("time,v", lambda n: f"soon,{n}"))
    tab.choose("Preview", "b")
    tab.see("Columns of b.csv")
    tab.choose("Variables", "heat")
    tab.choose("Preview", "c.csv (left out)")
    tab.see("Columns of c.csv")
    expect(tab.page.get_by_test_id("stDataFrame")).to_contain_text("“Time column”")
    tab.choose("Time column", "(none)")
    tab.see("Preview: 3 series")
    tab.see("Columns of c.csv")
    upload(tab, d=SECOND)
    tab.see("Preview: 4 series")
    tab.choose("Preview", "b")
    tab.click("Apply to the 1 other file")
    expect(tab.page.get_by_text("Apply to the")).to_have_count(0)
    tab.click("Start labelling")
    tab.window()
    made = Project(catalogue.listed()[0])
    assert [s.variables for s in made.series()] == [("load", "spare"), ("heat",), ("v",), ("heat",)]


def test_a_typed_path_is_read_again_and_unclear_blanks_are_asked_about(server, visit, tmp_path):
    (data := tmp_path / "marks.csv").write_text(FIRST)
    tab = visit(f"{server.url}/data")
    tab.page.get_by_role("textbox").fill(str(data))
    tab.page.keyboard.press("Enter")
    tab.see("none with labels")
    data.write_text(table("time,v,label", lambda n: f"{n},{n % 7},{'1' if n == 9 else ''}"))
    tab.choose("Series column", "(none)")
    tab.choose("The files' labels are", "Answers already given")
    expect(tab.page.get_by_role("button", name="Start labelling")).to_be_disabled()
    tab.choose("A blank label means", "Not labelled yet")
    tab.click("Start labelling")
    tab.window()
    assert {(a.start, a.stop) for a in Project(catalogue.listed()[0]).log.standing()} == {(9, 10)}


def test_series_are_removed_and_put_back_and_a_backup_is_uploaded(server, visit, project):
    project.log.add([Answer("s1", 0, 24, "normal")])
    tab = visit(f"{server.url}/projects")
    tab.click("Remove series")
    tab.choose("Series to remove", "s1")
    tab.page.get_by_role("button", name="Remove", exact=True).click()
    tab.see("9 series, 0 answers")
    tab.click("Remove series")
    tab.choose("Series to put back", "s1")
    tab.click("Put back")
    tab.see("10 series, 1 answer")

    tab.click("Back up")
    backup = tab.download("Download the copy")
    tab.click("Done")
    for content, result in [(b"notes" * 999, "is damaged"), (backup, "Continue labelling")]:
        tab.page.reload()
        tab.click("Upload a backup")
        file = {"name": "kept.ssal", "mimeType": "application/octet-stream", "buffer": content}
        tab.page.locator("input[type=file]").set_input_files(file)
        tab.see(result)
    assert Project(catalogue.home() / "kept.ssal").id in tab.page.url


def test_a_tab_on_a_removed_series_goes_on_after_a_reload(server, visit, project, saved):
    tab = visit(f"{server.url}/label")
    project.remove_series([tab.window()[0]])
    visit(f"{server.url}/export").see("of the 9 series")
    tab.page.bring_to_front()
    tab.answer("n", saved=False)
    tab.page.reload()
    window = tab.answer("n")
    assert saved() == [(window, "normal")]


def test_the_export_pages_command_runs_as_shown(server, visit, tmp_path):
    tab = visit(f"{server.url}/export")
    Path(tmp_path, "detector.json").write_bytes(tab.download("Download the detector"))
    write_spiky(tmp_path / "new-data", count=1)
    command = tab.page.get_by_test_id("stCode").first.inner_text()
    subprocess.run(
        command, shell=True, check=True, cwd=tmp_path, env=os.environ | {"PATH": os.defpath}
    )
    assert len(pd.read_csv(tmp_path / "flagged.csv")) == 600
