from itertools import combinations

import pytest

from ssal_core.data.answers import Answer
from ssal_core.errors import SsalError
from ssal_core.project import anomaly_types, audits, leases, team
from ssal_core.project.leases import QuestionLeases, TabRequest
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
    assert team.conflicts(answers) == {("s", 0, 24): [answers[0], answers[2]]}
    assert team.conflicts([*answers, Answer("s", 0, 24, "normal", purpose="settle")]) == {}


def test_other_events_in_one_window_are_a_conflict_and_other_edges_are_not():
    first, near, far = (
        Answer("s", 0, 500, "anomalous", (where,), who=who)
        for who, where in [("x", (10, 20)), ("y", (11, 21)), ("y", (300, 310))]
    )
    assert team.conflicts([first, near]) == {}
    assert list(team.conflicts([first, far])) == [first.span]


def test_a_settlement_keeps_the_range_and_type_and_a_stale_one_is_refused(project):
    project.log.add([Answer("s0", 0, 500, "anomalous", ((7, 9),), "spike", who="x")])
    project.log.add([Answer("s0", 0, 500, "normal", who="y")])
    ((marked, calm),) = team.conflicts(project.log.standing()).values()
    team.settle(project, marked, "x")
    with pytest.raises(SsalError, match="settled"):
        team.settle(project, calm, "y")
    labels = Workspace(project).current().labelling("s0").labels
    assert labels.anomalous[:500].nonzero()[0].tolist() == [7, 8]
    assert labels.types[labels.codes[7] - 1] == "spike"
    project.log.undo("x", ["settle"])
    team.settle(project, calm, "y")
    assert not Workspace(project).current().labelling("s0").labels.anomalous[:500].any()


def test_names_that_differ_only_in_case_are_one_person(project):
    project.log.add([Answer("s0", 0, 24, "normal", who="Night Shift")])
    project.log.add([Answer("s1", 0, 24, "normal", who="night shift")])
    assert {answer.who for answer in project.log.standing()} == {"Night Shift"}
    assert team.second_opinions(project.log.standing(), "NIGHT SHIFT", 1) == []
    assert [a.series for a in project.log.undo("NIGHT shift", ["question"])] == ["s1"]


def test_editing_types_keeps_a_teammates_and_every_other_key(project):
    snapshot = Workspace(project).current()
    anomaly_types.change(project, snapshot, add=["spike", "dip"])
    anomaly_types.change(project, snapshot, add=["drift", "Spike"])
    anomaly_types.change(project, snapshot, add=["stuck"], remove=["spike"])
    assert anomaly_types.on_keys(project, snapshot) == ["", "dip", "drift", "stuck"]
    with pytest.raises(SsalError, match="not a type"):
        anomaly_types.change(project, snapshot, add=[" Normal "])


def test_about_the_chosen_share_is_asked_twice_and_never_of_the_same_person():
    answers = verdicts("x", "n" * 2000)
    assert 440 < len(team.second_opinions(answers, "y", 0.25)) < 560
    assert team.second_opinions(answers, "x", 1) == team.second_opinions(answers, "y", 0) == []
    assert team.second_opinions(answers + verdicts("y", "n" * 2000), "z", 1) == []


def test_no_two_tabs_hold_overlapping_windows_until_a_lease_runs_out(project, monkeypatch):
    snapshot, own = Workspace(project).current(), QuestionLeases(project)
    held = [q.span for tab in "abc" for q in own.questions(TabRequest(tab, tab), snapshot)]
    assert len(held) == 3 * (leases.AHEAD + 1)
    assert not any(a[0] == b[0] and a[1] < b[2] and b[1] < a[2] for a, b in combinations(held, 2))
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0)
    assert own.questions(TabRequest("f", "f"), snapshot)[0].span == held[0]


@pytest.mark.parametrize("audit", [False, True])
def test_what_a_closed_tab_held_is_still_asked_before_the_end(project, audit):
    workspace, own = Workspace(project), QuestionLeases(project)
    audits.start(project, workspace.current(), 10)
    held = own.questions(TabRequest("closed", "x", audit=audit), workspace.current())
    purpose = "audit" if audit else "question"
    for _ in range(40):
        for question in own.questions(TabRequest("open", "x", audit=audit), workspace.current())[
            :1
        ]:
            project.log.add([Answer(*question.span, "normal", who="x", purpose=purpose)])
    source = workspace.current().labelling(held[0].series).source
    assert source[held[0].start : held[0].stop].all()
    assert not (audits.unanswered(project) if audit else workspace.current().learner.questions())


def test_what_is_on_screen_stays_and_what_was_just_answered_goes(project):
    workspace, own = Workspace(project), QuestionLeases(project)
    lagging = workspace.current()
    first, second, *_ = own.questions(TabRequest("a", "x"), lagging)
    project.log.add([Answer(*first.span, "normal", who="x")])
    for snapshot in (lagging, workspace.current()):
        queue = own.questions(TabRequest("a", "x", showing=second.span), snapshot)
        assert queue[0] == second
        assert first.span not in [question.span for question in queue]


def test_a_second_opinion_is_blind(project):
    project.database.put("ask_twice", 1)
    project.log.add([Answer("s0", 0, 24, "normal", who="x")])
    question = QuestionLeases(project).questions(
        TabRequest("b", "y"), Workspace(project).current()
    )[0]
    assert (question.span, question.blind) == (("s0", 0, 24), True)
