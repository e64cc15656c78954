"""A real server and a real Chromium, for the browser tests and the benchmarks."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

SSAL = Path(sys.executable).with_name("ssal")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE = 60_000  # ms
SHOWN = ".ssal-chart:not(.ssal-spare)"  # the other chart holds the next question

expect.set_options(timeout=PATIENCE)


def find_chromium():
    names = [os.environ.get("SSAL_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        yield browser
        browser.close()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """`ssal ARGS` on a loopback port, with its projects and its log in `home`."""

    def __init__(self, home, *args, env=None, command=None, prepare=None):
        self.home, self.port = Path(home), free_port()
        self.home.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [
            *map(str, command or [SSAL, *args, "--no-browser", "--port"]),
            str(self.port),
        ]
        self.env = os.environ | {"SSAL_HOME": str(home), "SSAL_CACHE": str(home)} | (env or {})
        if prepare:
            prepare(self)
        self.start()

    def start(self):
        with (self.home / "server.log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command, env=self.env, cwd=self.home, stdout=log, stderr=log, process_group=0
            )
        deadline = time.monotonic() + 3 * PATIENCE / 1000
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)  # its worker processes too
        self.process.wait()

    @property
    def log(self):
        return (self.home / "server.log").read_text()

    def __enter__(self):
        return self

    def __exit__(self, *problem):
        self.kill()


class Tab:
    """One person's browser. It notes console errors and any request that leaves the machine."""

    def __init__(self, browser, url, size=(1366, 768), **options):
        viewport = {"width": size[0], "height": size[1]}
        self.page = browser.new_context(viewport=viewport, **options).new_page()
        self.page.set_default_timeout(PATIENCE)
        self.problems = []
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("console", self._heard)
        self.page.on("request", self._requested)
        self.page.goto(url)
        self.page.bring_to_front()

    def _heard(self, message):
        if message.type == "error":
            self.problems.append(f"{message.text} {message.location['url']}")

    def _requested(self, request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            self.problems.append(f"request to {request.url}")

    def window(self):
        """The [series, start, stop] on screen, once it has been painted."""
        return json.loads(self.page.locator("[data-window]").get_attribute("data-window"))

    def look(self):
        """Take as long over a window as the quickest person would."""
        window = self.window()
        self.page.wait_for_timeout(280)
        return window

    def answer(self, key, saved=True):
        """Answer the window on screen, and return it."""
        window = self.look()
        self.page.keyboard.press(key)
        if saved:
            self.wait_until_saved()
        return window

    def wait_until_saved(self):
        expect(self.page.locator(".ssal-status")).to_contain_text("✓")

    def ranges(self):
        """The ranges that are drawn, as A would save them."""
        return json.loads(self.page.locator("[data-ranges]").get_attribute("data-ranges"))

    def place(self, row):
        """Where on the screen a point of the zoomed chart is."""
        zoomed = self.page.locator(f"{SHOWN} .ssal-zoomed")
        box = zoomed.locator(".nsewdrag").last.bounding_box()
        first, last = zoomed.evaluate("(chart) => chart.layout.xaxis.range")
        assert first <= row <= last, "that point is not on screen"
        return box["x"] + box["width"] * (row - first) / (last - first), box["y"] + box[
            "height"
        ] / 2

    def drag_rows(self, first, last):
        self.page.mouse.move(*self.place(first))
        self.page.mouse.down()
        self.page.mouse.move(*self.place(last), steps=4)
        self.page.mouse.up()

    def drag(self, first, last):
        """Drag across the zoomed chart, between two shares of its width."""
        box = self.page.locator(f"{SHOWN} .ssal-zoomed .nsewdrag").last.bounding_box()
        y = box["y"] + box["height"] / 2
        self.page.mouse.move(box["x"] + first * box["width"], y)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + last * box["width"], y, steps=4)
        self.page.mouse.up()

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def choose(self, box, option):
        control = self.page.get_by_role("combobox", name=box)
        control.hover()  # scrolls to it beforehand, since scrolling closes its list
        control.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Tab")  # closes a list that stays open

    def go(self, page, menu=None):
        if menu:
            self.page.get_by_test_id("stTopNavSection").filter(has_text=menu).last.click()
        self.page.locator("a").get_by_text(page, exact=True).last.click()

    def see(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def settle(self):
        """Wait until the page's script has run to its end, and nothing on it is out of date."""
        app = self.page.get_by_test_id("stApp")
        expect(app).to_have_attribute("data-test-script-state", "notRunning")

    def link(self, name):
        return self.page.get_by_role("link", name=name).first

    def start_download(self, name):
        with self.page.expect_download() as event:
            self.link(name).click()
        return event.value

    def download(self, name):
        return Path(self.start_download(name).path()).read_bytes()

    def close(self):
        self.page.context.close()
