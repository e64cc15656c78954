import time

from ssal_core.data.answers import Answer
from ssal_core.data.read import read_data
from ssal_core.evaluation.experiments import variants
from ssal_core.project import saved_experiments, scoring
from ssal_core.project.project import Project
from ssal_core.project.workspace import Workspace
from tests.project.test_labels import let_the_expert_answer
from tests.samples import write_spiky


def test_scoring_on_what_was_learned_from_says_so(project):
    snapshot = let_the_expert_answer(Workspace(project), 1)
    assert scoring.scope_of(snapshot).where == "3 held-out series"
    assert scoring.scope_of(snapshot, True).where == "10 series, 1 of which it learned from"


def test_against_checked_rows_the_model_has_not_learned_them(tmp_path):
    data = read_data(write_spiky(tmp_path / "d", count=1, labels=False))
    project = Project.create(tmp_path / "p.ssal", "P", data)
    workspace = Workspace(project)
    untaught = workspace.current().learner.detect("s0").flags
    project.log.add([Answer("s0", 0, 600, "normal")])
    snapshot = workspace.current()
    assert snapshot.learner.detect("s0").flags.sum() < untaught.sum()
    assert (scoring.model_after(snapshot)(snapshot.series("s0")).flags == untaught).all()


def test_experiments_keep_their_settings_and_can_be_renamed_and_deleted(project):
    plan = saved_experiments.Plan(variants(["default"], [], []), 1, None, 0.1, True)
    for name in ("first", "second"):
        job = saved_experiments.start(project, Workspace(project).current(), name, plan)
        while job.running:
            time.sleep(0.01)
    second, first = saved_experiments.kept(project)
    assert (first.name, first.plan, first.held_out, first.series) == ("first", plan, True, 10)
    assert 0 < first.rounds["work"].max() <= 0.1
    saved_experiments.rename(project, first.key, "renamed")
    assert [each.name for each in saved_experiments.kept(project)] == ["second", "renamed"]
    saved_experiments.delete(project, second.key)
    assert [each.name for each in saved_experiments.kept(project)] == ["renamed"]
