"""Seconds from a click to each page's content, in Chromium.

python -m benchmarks.pages DATA
"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks.screen import launch, megabytes
from tests.browser.driver import Tab, chromium


def tour(tab: Tab) -> dict:
    """Each step's name, and a function that does it and waits for the result."""

    def page(name: str, text: str, menu: str | None = None):
        return lambda: (tab.go(name, menu), tab.see(text))

    def choose(label: str, text: str):
        return lambda: (tab.page.get_by_text(label, exact=True).first.click(), tab.see(text))

    return {
        "Review": page("Review", "in this queue"),
        "Review: correct an event": lambda: tab.answer("a"),
        "Review: find similar": lambda: (tab.click("Find similar"), tab.see("as anomalous")),
        "Review: accept them": lambda: (tab.click("as anomalous"), tab.see("One Undo")),
        "Review: all series": lambda: (
            tab.click("All series"),
            tab.page.locator(".ssal-strip").first.wait_for(),
        ),
        "Evaluation": page("Evaluation", "Report (HTML)"),
        "Evaluation: by variable": choose("Variable", "counts are of readings"),
        "Evaluation: by series": choose("Series", "counts are of series"),
        "Evaluation: draw a series": lambda: (
            tab.page.get_by_role("tab", name="By series").click(),
            tab.window(),
        ),
        "Export": page("Export", "Download the detector"),
        "Export: download CSV": lambda: tab.download("Download CSV"),
        "Experiments": page("Experiments", "Choose what to compare", "Research"),
        "Features": page("Features", "Press Select features", "Research"),
        "Team": page("Team", "No conflicts", "Project"),
        "Settings": page("Settings", "Types of anomaly", "Project"),
        "Projects": page("Projects", "Open now", "Project"),
        "Start": page("Start", "Continue labelling"),
        "Label": page("Label", "in the framed window"),
    }


if __name__ == "__main__":
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        server, tab, _ = launch(browser, Path(folder), Path(sys.argv[1]))
        with server:
            for key in "anannanann":
                tab.look()
                tab.answer(key if tab.ranges() else "n")
            for name, step in tour(tab).items():
                began = time.perf_counter()
                step()
                print(f"{name:28}{time.perf_counter() - began:6.2f} s", flush=True)
                tab.page.wait_for_timeout(700)
            print(f"peak memory {megabytes(server):.0f} MB")
