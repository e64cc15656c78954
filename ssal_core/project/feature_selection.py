"""Feature selection as a background job, whose result the project keeps."""

from dataclasses import asdict

from ssal_core.evaluation.feature_study import Study, prepare_study
from ssal_core.features.spec import FeatureSpec
from ssal_core.parallel import Progress, no_progress
from ssal_core.project.jobs import Job
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot


def project_study(
    snapshot: Snapshot, spec: FeatureSpec, from_answers: bool, progress: Progress = no_progress
) -> Study:
    """Held-out series take no part, so that their scores stay fair for the set that is chosen."""
    if from_answers:
        return prepare_study(snapshot.dataset, spec, snapshot.learner.survey().answered, progress)
    training = [series for series in snapshot.dataset if series.name not in snapshot.held_out]
    return prepare_study(training, spec, None, progress)


def start_selection(
    project: Project,
    snapshot: Snapshot,
    spec: FeatureSpec,
    from_answers: bool,
    classifier: str,
    sizes: tuple[int, int],
    quick: bool,
) -> Job:
    def work(job: Job) -> None:
        job.stage = "Describing each window"
        study = project_study(snapshot, spec, from_answers, job.progress)
        job.stage = "Trying features"
        selection = study.select(classifier, sizes, quick, job.progress)
        about = {
            "classifier": classifier,
            "from_answers": from_answers,
            "windows": len(study.labels),
        }
        project.database.put("selection", {**asdict(selection), **about, "spec": asdict(spec)})

    return Job(work)
