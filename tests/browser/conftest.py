import os
from contextlib import ExitStack

import pytest

from tests.browser.driver import Server, Tab, chromium, find_chromium


@pytest.fixture(scope="module")
def browser():
    if find_chromium() is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not on PATH or in SSAL_CHROMIUM")
    with chromium() as running:
        yield running


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:
        yield lambda *args, **more: stack.enter_context(Server(tmp_path / "home", *args, **more))
    assert "Traceback" not in (tmp_path / "home" / "server.log").read_text()


@pytest.fixture
def visit(browser):
    """Opens tabs, and fails the test if any logs an error or reaches outside the machine."""
    tabs = []

    def open_tab(url, **options):
        tabs.append(Tab(browser, url, **options))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.close()
    assert [problem for tab in tabs for problem in tab.problems] == []


@pytest.fixture
def server(serve, project):
    return serve(project.path)


@pytest.fixture
def saved(project):
    """The standing answers in the project file, as ([series, start, stop], verdict)."""
    return lambda: [([a.series, a.start, a.stop], a.verdict) for a in project.log.standing()]
