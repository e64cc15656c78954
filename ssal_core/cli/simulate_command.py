from pathlib import Path
from typing import Any

import click
import pandas as pd

from ssal_core.cli import common
from ssal_core.cli.projects import is_project
from ssal_core.cli.setting_options import setting_options
from ssal_core.data.options import ReadOptions
from ssal_core.evaluation.experiments import presentable, run_grid, summarise, variants
from ssal_core.evaluation.simulation import Expert
from ssal_core.learning.setting_specs import SETTINGS
from ssal_core.learning.settings import PRESETS
from ssal_core.parallel import cluster
from ssal_core.project.project import Project

LAST_ROUND = ("answers", "precision", "recall", "f1", "f1_unit")


def _several(flag: str, name: str, choices: Any) -> Any:
    kind = click.Choice(list(choices))
    return click.option(flag, name, type=kind, multiple=True, help="Repeat it for a grid.")


@click.command("simulate")
@click.argument("data", type=common.PATH)
@_several("--preset", "presets", PRESETS)
@_several("--strategy", "strategies", SETTINGS["strategy"].choices)
@_several("--self-training", "modes", SETTINGS["self_training"].choices)
@click.option("--answers", type=click.IntRange(0), help="By default, until the stop rule fires.")
@click.option(
    "--work", type=click.FloatRange(0), help="Or this share of the work by hand, such as 0.2."
)
@click.option("--quick-expert", is_flag=True, help="It accepts proposals that are nearly right.")
@click.option("--seeds", type=click.IntRange(1), default=1, help="Run seeds 0 to this, less one.")
@click.option("--wrong", type=click.FloatRange(0, 1), default=0.0, help="Share of wrong answers.")
@click.option("--predictions", type=common.PATH, help="Write the held-out windows' last flags.")
@click.option("-o", "--output", type=common.PATH, help="Write every round, as .csv or .xlsx.")
@setting_options(*(name for name in SETTINGS if name not in ("strategy", "self_training", "seed")))
@common.force
@common.as_json
@common.scheduler
@common.reading
def command(
    data: Path,
    presets: tuple[str, ...],
    strategies: tuple[str, ...],
    modes: tuple[str, ...],
    answers: int | None,
    work: float | None,
    quick_expert: bool,
    seeds: int,
    wrong: float,
    predictions: Path | None,
    output: Path | None,
    changes: dict[str, Any],
    force: bool,
    as_json: bool,
    scheduler: str | None,
    options: ReadOptions,
) -> None:
    """Run the loop with the simulated expert, who answers from DATA's labels."""
    grid = variants(presets or ["default"], strategies, modes, **changes)
    common.check_output(predictions, data, force=force)
    common.check_output(output, data, force=force)
    dataset = Project(data).series() if is_project(data) else common.read(data, options).series
    if "classic" in presets and strategies and PRESETS["classic"].strategy not in strategies:
        common.say(f"No run has the classic preset's own strategy, {PRESETS['classic'].strategy}.")
    expert, progress = Expert(wrong, quick_expert), common.progress("Simulating")
    with cluster(scheduler):
        runs = list(run_grid(dataset, grid, seeds, answers, expert, progress, work=work))
    rounds = pd.DataFrame([row for run in runs for row in run.rows()])
    if output:
        common.write_table(rounds, output, force)
    if predictions:
        flags = pd.concat(
            run.predictions.assign(seed=run.seed, variant=run.variant) for run in runs
        )
        columns = ["seed", "series", "start", "flag"]
        common.write_table(
            flags[[*columns, "variant"] if len(grid) > 1 else columns], predictions, force
        )
    held_out = all(len(run.predictions) for run in runs)
    if not held_out:
        common.say("No series is held out, so window F1 is on the series that were learned from.")
    if not as_json:
        return click.echo(presentable(summarise(rounds)).to_string())
    detail = [
        {
            "variant": run.variant,
            "seed": run.seed,
            **{name: run.rounds[-1][name] for name in LAST_ROUND},
            "stopped_at": next((each["answers"] for each in run.rounds if each["stop"]), None),
            "rounds": run.rounds,
        }
        for run in runs
    ]
    return common.print_json({"held_out": held_out, "summary": summarise(rounds), "runs": detail})
