import io
import re
import sqlite3
from contextlib import closing

import pandas as pd
from playwright.sync_api import expect

from ssal_core.data.answers import Answer
from ssal_core.project import catalogue
from ssal_core.project.project import Project
from ssal_core.ui.server.asgi import ASSETS
from tests.browser.driver import SHOWN
from tests.samples import write_spiky


def click_row(tab, row):
    """Streamlit draws its tables on a canvas, with rows about 33 pixels high."""
    table = tab.page.get_by_test_id("stDataFrame").locator("visible=true").last
    expect(table.get_by_role("gridcell", include_hidden=True).first).to_be_attached()
    table.click(position={"x": 40, "y": 50 + 33 * row})


def test_evaluation_compares_drills_down_and_reports(server, visit, project, spiky):
    tab = visit(f"{server.url}/evaluation")
    lead = tab.page.locator(".ssal-lead")
    expect(lead).to_contain_text("On 3 held-out series, the model found")
    expect(lead).to_contain_text("the best of 4 baselines")
    tab.click("More to compare")
    files = [
        {
            "name": f"{name}.csv",
            "mimeType": "text/csv",
            "buffer": table.to_csv(index=False).encode(),
        }
        for name in project.held_out
        for table in [pd.read_csv(spiky / f"{name}.csv").rename(columns={"is_anomaly": "flag"})]
    ]
    tab.page.locator("input[type=file]").set_input_files(files)
    expect(tab.page.locator(".ssal-incidents")).to_contain_text("your detector")
    tab.page.keyboard.press("Escape")
    tab.page.get_by_text("Series", exact=True).first.click()
    tab.see("The counts are of series")
    tab.see("Flagging everything scores perfectly here")
    tab.settle()
    file = tab.start_download("Summary")
    assert file.suggested_filename == "evaluation-by-series-summary.csv"
    summary = pd.read_csv(file.path()).set_index("model")
    assert summary["event_f1"]["your detector"] == 1 > summary["event_f1"]["random"]
    assert set(summary["unit"]) == {"series"}
    assert b"The counts are of series" in tab.download("Report")

    by_series = tab.page.get_by_role("tab", name="By series")
    by_series.hover()
    place = by_series.bounding_box()
    by_series.click()
    tab.window()
    assert by_series.bounding_box() == place
    tab.choose("Flagged by", "random")
    legend = tab.page.locator(".ssal-legend")
    expect(legend).to_contain_text("Anomalous, not flagged")
    tab.page.get_by_text("Data point", exact=True).first.click()
    expect(legend).to_contain_text("False alarm")
    expect(legend).to_contain_text("Miss")
    tab.settle()
    worst = tab.window()[0]
    click_row(tab, 1)
    expect(tab.page.locator(f"[data-window*='{worst}']")).to_have_count(0)
    click_row(tab, 0)
    expect(tab.page.locator(f"[data-window*='{worst}']")).to_have_count(1)
    expect(by_series).to_have_attribute("aria-selected", "true")


def test_a_reply_that_comes_late_does_not_replace_a_newer_chart(server, visit):
    first_reply_again = """
        import * as main from "./main.js?itself";
        let first;
        export const render = (reply) => [reply, (first ??= reply)].forEach(main.render);
    """
    tab = visit(f"{server.url}/evaluation")
    tab.page.route(
        "**/main.js",
        lambda route: route.fulfill(body=first_reply_again, content_type="text/javascript"),
    )
    tab.page.get_by_role("tab", name="By series").click()
    legend = tab.page.locator(".ssal-legend")
    expect(legend).to_contain_text("Hit")
    expect(legend).not_to_contain_text("Miss")
    tab.choose("Flagged by", "random")
    expect(legend).to_contain_text("Miss")


def test_unlabelled_files_are_imported_labelled_and_audited(server, visit, tmp_path):
    tab = visit(f"{server.url}/data")
    tab.page.get_by_role("textbox").fill(str(write_spiky(tmp_path / "mine", labels=False)))
    tab.page.keyboard.press("Enter")
    tab.see("10 series, 6,000 points, none with labels")
    tab.click("Start labelling")
    tab.answer("a")
    tab.go("Evaluation")
    tab.page.get_by_label("Questions").fill("10")
    tab.page.keyboard.press("Enter")
    tab.click("Start the audit")
    tab.see("0 of 10")
    expect(tab.page.locator(".ssal-chance")).to_be_hidden()
    for key in "nnnnnnnnss":
        tab.answer(key)
    tab.click("See the estimates")
    tab.see("8 of 10, 2 skipped")
    tab.see("The model is the same")
    tab.click("Start another audit")
    tab.answer("n")
    tab.go("Evaluation")
    tab.see("9 answers to 2 audits")
    tab.see("8 of 10, 2 skipped")
    (path,) = catalogue.listed()
    assert [a.purpose for a in Project(path).log.standing()] == ["question"] + ["audit"] * 11


def test_an_upload_with_unclear_dates_is_asked_about_and_names_stay_text(server, visit, project):
    tab = visit(f"{server.url}/data")
    rows = "when;<b>v</b>\n" + "".join(f"01/02/2024 {hour}:00;{hour},5\n" for hour in range(24))
    upload = {"name": "![](x).csv", "mimeType": "text/csv", "buffer": rows.encode()}
    tab.page.locator("input[type=file]").set_input_files(upload)
    tab.page.get_by_text("The day", exact=True).click()
    tab.click("Add to Work")
    tab.see("Added 1 series")
    added = project.series()[-1]
    assert (added.name, str(added.times[0])[:10], added.values[1, 0]) == (
        "![](x)",
        "2024-02-01",
        1.5,
    )
    tab.click("Start labelling")
    assert tab.window()[0] == "![](x)"
    expect(tab.page.locator(f"{SHOWN} .ssal-zoomed")).to_contain_text("<b>v</b>")
    tab.go("Export")
    tab.see("![](x)")


def test_projects_are_renamed_backed_up_and_deleted(server, visit, project):
    catalogue.home().mkdir(exist_ok=True)
    tab = visit(f"{server.url}/projects")
    tab.click("Rename")
    tab.page.get_by_role("textbox", name="Name").fill("**Mine**")
    tab.click("Save the name")
    tab.see("**Mine**")
    tab.click("Back up")
    tab.click("Done")
    tab.see("**Mine** (backup")
    (copy,) = catalogue.listed()
    tab.page.get_by_role("button", name="Delete").last.click()
    tab.see("gone for good")
    assert copy.exists()
    tab.click("Delete for good")
    expect(tab.page.get_by_text("(backup")).to_have_count(0)
    assert not copy.exists() and project.title == "**Mine**"

    copy.write_bytes(b"damaged" * 999)
    tab.page.goto(f"{server.url}/label?project={copy.name}")
    tab.see("is damaged")


def test_an_experiment_outlasts_a_refresh_and_can_be_cancelled(server, visit, project):
    tab = visit(f"{server.url}/experiments")
    tab.page.get_by_role("spinbutton", name="Each run ends after").fill("6")
    tab.page.get_by_role("textbox", name="Name").fill("<b>First</b>")
    tab.click("Run")
    tab.see("It goes on if you leave")
    tab.page.reload()
    tab.see("Lines are means")
    expect(tab.page.get_by_role("button", name="Cancel")).to_have_count(0)
    rounds = pd.read_excel(io.BytesIO(tab.download("Summary and rounds")), "rounds")
    assert len(rounds.groupby(["variant", "seed"])) == 6
    expect(tab.page.locator(".legendtext", has_text="by hand")).to_be_visible()
    tab.see("classic; held-out share: 0.3")
    tab.click("Rename")
    tab.page.get_by_role("textbox", name="New name").fill("Second")
    tab.click("Save the name")
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    tab.settle()
    tab.click("Delete")
    tab.see("Second (")
    tab.click("Delete for good")
    tab.see("Choose what to compare")
    tab.page.get_by_role("spinbutton", name="Seeds").fill("100")
    tab.click("Run")
    tab.click("Cancel")
    tab.see("Cancelled.")


def test_features_are_selected_and_adopted_and_settings_keep_answers(serve, visit, project):
    project.log.add([Answer("s0", 0, 24, "normal")])
    tab = visit(f"{serve(project.path).url}/features")
    tab.click("Select features")
    tab.see("✓ Chosen")
    table = pd.read_csv(io.BytesIO(tab.download("The table")))
    assert list(table["added"][table["chosen"]]) == project.database.get("selection")["chosen"]
    tab.see("Rejected: it gains under")
    tab.click("Use them in this project")
    tab.see("In use in this project")
    assert project.settings.columns == tuple(project.database.get("selection")["chosen"])
    tab.go("Settings", "Project")
    tab.page.get_by_text("Classic", exact=True).click()
    expect(tab.page.get_by_text("Use only the chosen")).to_have_count(0)
    tab.click("Apply")
    tab.see("Applied.")
    assert (project.settings.self_training, project.settings.columns) == ("recursive", ())
    tab.page.get_by_role("spinbutton", name="Window size").fill("30")
    tab.click("Apply")
    expect(tab.page.get_by_role("radio", name="Classic")).to_be_checked()
    tab.choose("Query strategy", "random")
    tab.click("Apply")
    expect(tab.page.get_by_role("radio", name="Classic")).not_to_be_checked()
    assert (project.settings.window, project.settings.strategy) == (30, "random")
    tab.go("Label")
    tab.see("The most suspicious window")
    expect(tab.page.locator(".ssal-progress")).to_have_attribute("data-answers", "1")


def test_an_export_downloads_twice_uncompressed_whatever_reruns_meanwhile(server, visit):
    tab = visit(f"{server.url}/export")
    assert len(pd.read_csv(tab.start_download("Download CSV").path())) == 6000

    held = []
    tab.page.route("**/download/*/*.csv*", lambda route: held.append(route))
    with tab.page.expect_download() as event:
        tab.link("Download CSV").click()
        expect(tab.link("Download CSV")).to_have_attribute("data-state", "writing…")
        for other in ("Parquet", "Event list", "Answer log"):
            tab.page.get_by_text(other, exact=True).click()
            expect(tab.link(f"Download {other}")).not_to_have_attribute("aria-busy", "true")
        held[0].continue_()
    assert len(pd.read_csv(event.value.path())) == 6000
    expect(tab.page.locator("a[data-state]")).to_have_count(0)
    script = tab.page.request.get(f"{server.url}{ASSETS}/chart.js")
    assert script.ok and "content-encoding" not in script.headers


def test_a_download_that_cannot_be_made_says_why_and_can_be_tried_again(server, visit, project):
    tab = visit(f"{server.url}/export")
    tab.see("Download CSV")
    with closing(sqlite3.connect(project.path, isolation_level=None)) as link:
        link.execute("CREATE TEMP TABLE kept AS SELECT name, original FROM series")
        link.execute("UPDATE series SET original = x''")
        tab.link("Download CSV").click()
        expect(tab.link("Download CSV")).to_have_attribute("data-state", re.compile("not kept"))
        link.execute(
            "UPDATE series SET original = kept.original FROM kept WHERE kept.name = series.name"
        )
    tab.problems.clear()  # the browser logs that refusal
    assert tab.download("Download CSV").startswith(b"timestamp,")
    expect(tab.page.locator("a[data-state]")).to_have_count(0)
