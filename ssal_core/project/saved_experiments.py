"""Experiments as background jobs, whose settings and results the project keeps."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from ssal_core.errors import Cancelled
from ssal_core.evaluation.experiments import run_grid
from ssal_core.evaluation.simulation import Expert, RoundRecord
from ssal_core.learning.settings import Settings
from ssal_core.project.database import read_document, write_document
from ssal_core.project.jobs import Job
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot

KIND = "experiment"


@dataclass(frozen=True)
class Plan:
    variants: Mapping[str, Settings]
    seeds: int
    answers: int | None  # each run ends at one of these two
    work: float | None
    quick_expert: bool


@dataclass(frozen=True, eq=False)
class Experiment:
    key: str  # when it began
    runs: int  # planned
    rounds: pd.DataFrame
    # Format 1 did not record these.
    name: str = ""
    plan: Plan | None = None
    series: int = 0
    held_out: bool = False  # whether any of them was
    revision: int | None = None  # of the data

    @property
    def title(self) -> str:
        return f"{self.name} ({self.key[:16]})" if self.name else self.key[:19]


def start(project: Project, snapshot: Snapshot, name: str, plan: Plan) -> Job:
    """Each run is stored as it ends, so a cancelled experiment keeps what it had finished."""
    key, expert = str(datetime.now()), Expert(quick=plan.quick_expert)
    body = {"name": name, "plan": asdict(plan), "runs": len(plan.variants) * plan.seeds}
    series = sum(bool(each.truth) for each in snapshot.dataset)
    body |= {"series": series, "revision": snapshot.revision, "rounds": []}

    def work(job: Job) -> None:
        job.stage = "Simulating"
        budget = plan.seeds, plan.answers, expert, job.progress, job.halted, plan.work
        for number, run in enumerate(run_grid(snapshot.dataset, plan.variants, *budget)):
            rows = json.loads(pd.DataFrame(run.rows()).to_json(orient="records"))  # NaN is null
            with project.database.transaction() as link:
                if (saved := read_document(link, KIND, key) if number else body) is None:
                    job.cancel()  # it has been deleted
                    raise Cancelled
                more = {"rounds": saved["rounds"] + rows, "held_out": len(run.predictions) > 0}
                write_document(link, KIND, saved | more, key)

    return Job(work)


def kept(project: Project) -> list[Experiment]:
    """The newest first."""
    saved = project.database.all(KIND)
    return [_experiment(key, saved[key]) for key in sorted(saved, reverse=True)]


def rename(project: Project, key: str, name: str) -> None:
    with project.database.transaction() as link:
        if saved := read_document(link, KIND, key):
            write_document(link, KIND, saved | {"name": name}, key)


def delete(project: Project, key: str) -> None:
    with project.database.transaction() as link:
        link.execute("DELETE FROM documents WHERE kind = ? AND key = ?", (KIND, key))


def _experiment(key: str, body: dict[str, Any]) -> Experiment:
    if plan := body.get("plan"):
        variants = {name: Settings.from_json(each) for name, each in plan["variants"].items()}
        plan = Plan(**plan | {"variants": variants})
    columns = ["variant", "seed", *(field.name for field in fields(RoundRecord))]
    rounds = pd.DataFrame(body["rounds"], columns=columns).assign(f1_unit=RoundRecord.f1_unit)
    rounds = rounds.fillna(np.nan).infer_objects()
    body |= {"plan": plan, "rounds": rounds}
    return Experiment(key, **body)
