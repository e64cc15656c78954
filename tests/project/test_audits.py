from dataclasses import replace

import pytest

from ssal_core.data.answers import Answer
from ssal_core.learning.expert import expert_answer
from ssal_core.learning.quality import Evidence
from ssal_core.project import audits
from ssal_core.project.leases import QuestionLeases, TabRequest
from ssal_core.project.workspace import Workspace
from ssal_core.ui.charts import outbox
from tests.project.test_labels import let_the_expert_answer


@pytest.fixture
def workspace(project):
    """After an audit of ten questions: three answered, and the other seven skipped."""
    workspace = Workspace(project)
    snapshot = workspace.current()
    audits.start(project, snapshot, 10, seed=0)
    for place, (name, *rows) in enumerate(audits.unanswered(project)):
        answer = expert_answer(snapshot.series(name), *rows, exact=True)
        answer = answer if place < 3 else Answer(name, *rows, "skip")
        project.log.add(
            [Answer(*answer.span, answer.verdict, answer.ranges, who="me", purpose="audit")]
        )
    return workspace


def test_skips_are_not_answers(project, workspace):
    (audit,) = audits.kept(project)
    assert (len(audit.judged), audit.skipped, audit.unanswered) == (3, 7, [])


def test_another_audit_neither_erases_the_first_nor_reuses_its_answers(project, workspace):
    before, errors = workspace.current(), audits.latest(project).errors()
    audits.start(project, before, 100, seed=0)
    first, second = audits.kept(project)
    assert first.errors() == errors and errors is not None and second.errors() is None
    assert len(second.unanswered) == len(second.sample) > 0
    assert Workspace(project).current().audit == before.audit != Evidence()

    again = next(span for span in second.unanswered if span in first.given)
    project.log.add([Answer(*again, "normal", who="me", purpose="audit")])
    assert [len(audit.judged) for audit in audits.kept(project)] == [3, 1]
    undo = [{"kind": "undo", "token": token} for token in "ab"]
    outbox.deliver(undo, project, workspace.current(), "me", "audit")
    assert [len(audit.given) for audit in audits.kept(project)] == [10, 0]


def test_an_audit_counts_only_under_the_settings_that_it_measured(project, workspace):
    settings, (audit,) = project.settings, audits.kept(project)
    assert audit.model.is_of(workspace.current())
    later = let_the_expert_answer(workspace, 1)
    assert not audit.model.is_of(later) and later.audit != Evidence()
    project.configure(replace(settings, self_training="none"))
    assert workspace.current().audit == Evidence()
    assert audits.latest(project).errors() == audit.errors()
    project.configure(settings)
    assert workspace.current().audit == later.audit


def test_a_tab_left_on_an_earlier_audit_is_asked_only_the_new_ones_questions(project):
    snapshot, leases = Workspace(project).current(), QuestionLeases(project)
    audits.start(project, snapshot, 1, seed=0)
    (old,) = leases.questions(TabRequest("tab", "me", audit=True), snapshot)
    audits.start(project, snapshot, 1, seed=1)
    asked = leases.questions(TabRequest("tab", "me", old.span, audit=True), snapshot)
    assert [question.span for question in asked] == audits.unanswered(project) != [old.span]


def test_no_more_incidents_can_be_false_than_were_unchecked(project):
    workspace = Workspace(project)
    let_the_expert_answer(workspace, 3)
    quality = workspace.current().quality()
    audits.start(project, workspace.current(), 3, seed=0)
    spans = audits.unanswered(project)
    project.log.add([Answer(*span, "normal", who="me", purpose="audit") for span in spans])
    audit = audits.latest(project)
    doubted = replace(audit, model=replace(audit.model, false=quality.unchecked))
    assert quality.checked > 0 and doubted.errors()[0].high == quality.unchecked
