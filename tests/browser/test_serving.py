"""The server's guards, and a team. Everything stays on loopback."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from pathlib import Path
from unittest.mock import AsyncMock

import pytest
import requests
import streamlit as st
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from ssal_core.ui.server import launch
from ssal_core.ui.server.asgi import middleware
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
    assert tab.download("Download CSV").startswith(b"timestamp,")
    return tab.link("Download CSV").evaluate("(link) => link.href")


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


def with_oidc(serve, project, metadata, allowed="*@team.test"):
    def configure(server):
        (server.home / ".streamlit").mkdir()
        (server.home / ".streamlit" / "secrets.toml").write_text(
            f'[auth]\nredirect_uri = "{server.url}/oauth2callback"\nclient_id = "ssal"\n'
            f'cookie_secret = "{SECRET * 2}"\nclient_secret = "{SECRET}"\n'
            f'server_metadata_url = "{metadata}"\n'
        )

    return serve(project.path, env={"SSAL_ALLOWED_USERS": allowed}, prepare=configure)


def beside(tab, url):
    """Another tab of the same browser, which shares its cookies."""
    other = copy(tab)
    other.page = tab.page.context.new_page()
    other.page.goto(url)
    return other


@pytest.mark.parametrize(
    ("allowed", "verified"),
    [("*@other.test", True), ("*@team.test", "false"), ("*@team.test", None)],
)
def test_oidc_turns_away_other_and_unverified_addresses(serve, visit, project, allowed, verified):
    with provider("member@team.test", email_verified=verified) as metadata:
        tab = visit(f"{with_oidc(serve, project, metadata, allowed).url}/label")
        tab.click("Sign in")
        tab.see("may not use this server")


def test_oidc_lets_in_the_allowed_until_they_sign_out(serve, visit, project):
    with provider("member@team.test") as metadata:
        server = with_oidc(serve, project, metadata)
        tab = visit(f"{server.url}/label")
        tab.click("Sign in")
        tab.click("Start labelling")
        tab.answer("n")
        other = beside(tab, f"{server.url}/export")
        download = download_address(other)
        assert requests.get(download).status_code == 403
        other.go("Team", "Project")
        other.click("Sign out")
        expect(other.page.get_by_role("button", name="Sign in")).to_be_visible()
        assert other.page.request.get(download).status == 403
        tab.page.bring_to_front()
        tab.page.keyboard.press("n")
        tab.see("You are signed out")
        assert [answer.who for answer in project.log.standing()] == ["member@team.test"]
        other.click("Sign in")
        other.see("Continue labelling")


def test_signing_out_ends_every_tab_and_passes_no_answer_on(serve, visit, project):
    server = serve(project.path, env={"SSAL_SECRET": SECRET})
    tab = visit(f"{server.url}/label")
    sign_in(tab, "first")
    tab.answer("n")
    tab.page.route("**/signed-in", lambda route: route.fulfill(status=503))  # it does not notice
    cookies = {each["name"]: each["value"] for each in tab.page.context.cookies()}
    other = beside(tab, f"{server.url}/team")
    other.click("Sign out")
    other.see("Team secret")
    sign_in(other, "second")
    expect(other.page.get_by_role("button", name="Sign out")).to_be_visible()
    assert requests.get(server.url, cookies=cookies).status_code == 403
    tab.page.bring_to_front()
    tab.page.keyboard.press("n")
    tab.see("You are signed out")
    tab.page.unroute("**/signed-in")
    tab.answer("n")
    assert [answer.who for answer in project.log.standing()] == ["first", "second"]
    tab.problems.clear()  # the browser logs each 503


def test_an_open_tab_asks_to_sign_in_once_the_secret_has_changed(serve, visit, project, saved):
    server = serve(project.path, env={"SSAL_SECRET": SECRET})
    tab = visit(f"{server.url}/label")
    sign_in(tab, "first")
    tab.window()
    server.kill()
    unsent = tab.answer("n", saved=False)
    server.env["SSAL_SECRET"] = SECRET[::-1]
    server.start()
    sign_in(tab, "first", SECRET[::-1])
    tab.wait_until_saved()
    assert saved() == [(unsent, "normal")]
    server.kill()
    server.start()
    tab.page.reload()
    tab.answer("n")  # a restart alone signs nobody out
    tab.problems.clear()  # the browser logs the lost connection


@pytest.mark.parametrize(("host", "status"), [("[::1]:8501", 200), ("[::2]:8501", 400)])
def test_a_server_on_ipv6_loopback_answers_to_its_own_address(monkeypatch, host, status):
    options = {"server.address": "::1", "server.allowedHosts": launch.check("::1", None, [])}
    monkeypatch.setattr(st, "get_option", options.get)
    app = Starlette(routes=[Route("/", lambda request: Response())], middleware=middleware())
    request = {"type": "http", "method": "GET", "path": "/", "client": ("::1", 1)}
    send = AsyncMock()
    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop
        call = app(request | {"headers": [(b"host", host.encode())]}, AsyncMock(), send)
        pool.submit(asyncio.run, call).result()
    assert send.call_args_list[0].args[0]["status"] == status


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
    second.look()
    second.drag(0.4, 0.5)
    disputed, marked = second.window(), second.ranges()
    second.answer("a")
    second.go("Team", "Project")
    second.see("1 conflict to settle")
    second.click("Keep zweite Person é: 1 event")
    second.see("No conflicts")
    assert saved()[-1] == (disputed, "anomalous")
    assert [list(each) for each in project.log.standing()[-1].ranges] == marked
