from itertools import combinations

import pytest

from ssal_core.data.answers import Answer
from ssal_core.project import desk, team
from ssal_core.project.desk import Desk, Visit
from ssal_core.project.workspace import Workspace


def verdicts(who, letters):
    names = {"a": "anomalous", "n": "normal", "s": "skip"}
    return [Answer("s", 24 * i, 24 * i + 24, names[v], who=who) for i, v in enumerate(letters)]


def test_kappa_is_over_the_windows_that_both_judged():
    (found,) = team.agreements(verdicts("x", "aannna") + verdicts("y", "annnsa"))
    assert (found.windows, found.agreed) == (5, 4)
    assert found.kappa == pytest.approx((0.8 - 0.48) / (1 - 0.48))
    assert team.agreements(verdicts("x", "nn") + verdicts("y", "nn"))[0].kappa is None


def test_a_settlement_ends_a_conflict():
    answers = verdicts("x", "an") + verdicts("y", "nn")
    assert team.conflicts(answers) == {("s", 0, 24): {"x": "anomalous", "y": "normal"}}
    assert team.conflicts([*answers, Answer("s", 0, 24, "normal", purpose="settle")]) == {}


def test_about_the_chosen_share_is_asked_twice_and_never_of_the_same_person():
    answers = verdicts("x", "n" * 2000)
    assert 440 < len(team.second_opinions(answers, "y", 0.25)) < 560
    assert team.second_opinions(answers, "x", 1) == team.second_opinions(answers, "y", 0) == []
    assert team.second_opinions(answers + verdicts("y", "n" * 2000), "z", 1) == []


def test_no_two_tabs_hold_overlapping_windows_until_a_lease_runs_out(project, monkeypatch):
    snapshot, own = Workspace(project).current(), Desk(project)
    held = [q.span for tab in "abcde" for q in own.questions(Visit(tab, tab), snapshot)]
    assert len(held) == 5 * (desk.AHEAD + 1)
    assert not any(a[0] == b[0] and a[1] < b[2] and b[1] < a[2] for a, b in combinations(held, 2))
    monkeypatch.setattr(desk, "LEASE_SECONDS", 0)
    assert own.questions(Visit("f", "f"), snapshot)[0].span == held[0]


def test_what_is_on_screen_stays_and_what_was_just_answered_goes(project):
    workspace, own = Workspace(project), Desk(project)
    lagging = workspace.current()
    first, second, *_ = own.questions(Visit("a", "x"), lagging)
    project.log.add([Answer(*first.span, "normal", who="x")])
    for snapshot in (lagging, workspace.current()):
        queue = own.questions(Visit("a", "x", showing=second.span), snapshot)
        assert queue[0] == second
        assert first.span not in [question.span for question in queue]


def test_a_second_opinion_is_blind(project):
    project.database.put("ask_twice", 1)
    project.log.add([Answer("s0", 0, 24, "normal", who="x")])
    question = Desk(project).questions(Visit("b", "y"), Workspace(project).current())[0]
    assert (question.span, question.blind) == (("s0", 0, 24), True)
