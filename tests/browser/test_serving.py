"""The server's guards, and a team. Everything stays on loopback."""

import subprocess
import sys
from pathlib import Path

import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.oidc_provider import provider

APP = Path(__file__).parents[2] / "app.py"
STREAMLIT = [sys.executable, "-m", "streamlit", "run", APP, "--server.headless", "true"]
SECRET = "only-for-this-test"


def sign_in(tab, name, secret=SECRET):
    tab.page.get_by_label("Your name").fill(name)
    tab.page.get_by_label("Team secret").fill(secret)
    tab.click("Sign in")


def socket_opens(server, **options):
    try:
        with connect(f"ws://127.0.0.1:{server.port}/_stcore/stream", proxy=None, **options):
            return True
    except InvalidStatus:
        return False


def download_address(tab):
    with tab.page.expect_download() as event:
        tab.click("Download CSV")
    assert Path(event.value.path()).read_text().startswith("timestamp,")
    return event.value.url


def test_streamlit_run_opens_the_demo_for_this_machine_only(serve, visit):
    server = serve(command=[*STREAMLIT, "--server.port"])
    visit(server.url).see("Generated data")
    assert requests.get(server.url, headers={"Host": "other.test"}).status_code == 400
    assert socket_opens(server, origin=server.url)
    assert not socket_opens(server, origin="http://127.0.0.1:1")


def test_streamlit_run_refuses_other_host_names_without_sign_in(tmp_path):
    command = [*STREAMLIT, "--server.allowedHosts", "labels.test"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=tmp_path)
    assert result.returncode != 0 and "needs sign-in" in result.stderr


def test_sign_in_covers_deep_links_downloads_and_paths(serve, visit, project, spiky):
    server = serve(project.path, env={"SSAL_SECRET": SECRET, "SSAL_DATA_ROOT": str(spiky.parent)})
    assert not socket_opens(server, additional_headers={"x-ssal-user": "first"})
    tab = visit(f"{server.url}/export")
    sign_in(tab, "first", "a wrong secret")
    tab.see("not the team's secret")
    tab.problems.clear()  # the browser logs that refusal
    sign_in(tab, "first")
    assert requests.get(download_address(tab)).status_code == 403

    tab.go("Add data", "Project")
    for path, result in [("..", "outside this server's data folder"), ("spiky", "10 series")]:
        tab.page.get_by_role("textbox").first.fill(path)
        tab.page.keyboard.press("Enter")
        tab.see(result)


@pytest.mark.parametrize("allowed", ["*@team.test", "*@other.test"])
def test_oidc_lets_in_only_the_allowed(serve, visit, project, tmp_path, allowed):
    with provider("member@team.test") as metadata:

        def configure(server):
            (server.home / ".streamlit").mkdir()
            (server.home / ".streamlit" / "secrets.toml").write_text(
                f'[auth]\nredirect_uri = "{server.url}/oauth2callback"\nclient_id = "ssal"\n'
                f'cookie_secret = "{SECRET * 2}"\nclient_secret = "{SECRET}"\n'
                f'server_metadata_url = "{metadata}"\n'
            )

        server = serve(project.path, env={"SSAL_ALLOWED_USERS": allowed}, prepare=configure)
        tab = visit(f"{server.url}/label")
        tab.click("Sign in")
        if allowed == "*@other.test":
            return tab.see("may not use this server")
        tab.click("Start labelling")
        tab.answer("n")
        assert [answer.who for answer in project.log.standing()] == ["member@team.test"]
        tab.go("Export")
        assert requests.get(download_address(tab)).status_code == 403
        return None


def test_two_people_share_the_work_and_settle_a_conflict(serve, visit, project, saved):
    project.database.put("ask_twice", 0)
    server = serve(project.path, env={"SSAL_SECRET": SECRET})
    tabs = {name: visit(f"{server.url}/label") for name in ("first", "zweite Person é")}
    for name, tab in tabs.items():
        sign_in(tab, name)
    given = [(tab.answer("n"), name) for _ in range(3) for name, tab in tabs.items()]
    assert [([a.series, a.start, a.stop], a.who) for a in project.log.standing()] == given
    assert len({tuple(window) for window, _ in given}) == 6
    first, second = tabs.values()
    first.page.keyboard.press("u")
    first.see("Undone")
    assert [window for window, _ in saved()] == [w for w, _ in given if w != given[4][0]]

    project.database.put("ask_twice", 1)
    second.page.reload()
    second.answer("s")
    second.see("A second opinion")
    disputed = second.answer("a")
    second.go("Team", "Project")
    second.see("1 conflict to settle")
    second.click("It is normal")
    second.see("No conflicts")
    assert saved()[-1] == (disputed, "normal")
