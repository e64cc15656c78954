"""The installed command, outside the checkout. In CI it is a wheel in a clean environment."""

import os

from ssal_core.project import catalogue
from ssal_core.project.project import Project
from tests.browser.driver import SSAL


def test_the_installed_command_labels_a_window_of_the_demo(serve, visit):
    command = [os.environ.get("SSAL_INSTALLED", SSAL), "--no-browser", "--port"]
    tab = visit(serve(command=command).url)
    tab.click("Start labelling")
    window = tab.answer("a")
    tab.see("Generated data")
    (answer,) = Project(catalogue.demo()).log.standing()
    assert [answer.series, answer.start, answer.stop] == window
    tab.go("Evaluation")
    assert b"Incidents found" in tab.download("Report")
