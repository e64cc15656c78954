"""What the event learner is tuned and measured on: a labelled data set, searched once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ssal_core.data.ranges import covered, joined
from ssal_core.data.series import Labels, Series, runs
from ssal_core.evaluation.metrics import HALF, Counts, Matches
from ssal_core.evaluation.ranking import tolerance, vus_pr
from ssal_core.evaluation.simulation import Expert, Simulation
from ssal_core.evaluation.work import LabelScores, Truth, labels_of
from ssal_core.features.candidates import Candidates, find_candidates, join_candidates
from ssal_core.learning.events.learner import EventLearner
from ssal_core.learning.events.model import EventModel
from ssal_core.learning.events.tuning import Tuning
from ssal_core.learning.settings import Settings

SHARES = (0, 0.05, 0.1, 0.2)  # of the work of labelling by hand
TEACHING = 0.2  # such a share of the first halves
EARLY_ANSWERS = 30
FAULT_LENGTH, FAULT_RANGES = 30, 3  # a blatant fault adds so many times the series' range


@dataclass(frozen=True)
class Labelling:
    scores: np.ndarray  # shares of the work × (point F1, event F1)
    setback: float  # the furthest that either F1 falls below its best so far, in the early answers
    lost: float  # the largest share of the incidents found at the start that are then not found


@dataclass(frozen=True)
class Later:
    scores: LabelScores
    blatant: float  # the share of the planted faults that is found


class Trial:
    def __init__(self, dataset: Sequence[Series]) -> None:
        self.dataset = dataset
        self.candidates = [find_candidates([series]) for series in dataset]
        self._first_halves = [_first_half(series) for series in dataset]
        self._early_candidates = find_candidates(self._first_halves)
        self._planted = _with_blatant_faults(dataset)

    def ranking(self, tuning: Tuning, settings: Settings) -> float:
        """The untaught detector's VUS-PR, as the mean of the series that have an incident."""
        run = _simulation(self.dataset, join_candidates(self.candidates), tuning, settings)
        areas = []
        for series in self.dataset:
            scores, anomalous = run.learner.detect(series.name).score, truth_of(series).anomalous
            if scores is not None and anomalous.any():
                areas.append(vus_pr(scores, anomalous, tolerance(series.values[:, 0])))
        return float(np.mean(areas))

    def labelling(
        self, tuning: Tuning, settings: Settings, shares: Sequence[float] = SHARES
    ) -> Labelling:
        """With the quick expert."""
        run = _simulation(self.dataset, join_candidates(self.candidates), tuning, settings)
        truth = Truth(self.dataset, run.learner.timeline)
        allowed = np.round(np.array(shares) * truth.by_hand()[-1][0])
        scores, early, found = np.zeros((len(shares), 2)), [], []
        for answers, _ in enumerate(run.steps()):
            if answers > EARLY_ANSWERS and run.actions > allowed[-1]:
                break
            scores[run.actions <= allowed] = now = run.label_scores()
            if answers <= EARLY_ANSWERS:
                early.append(now)
                found.append(covered(joined(labels_of(run.learner)), *truth.events.T) > 0)
        setback = (np.maximum.accumulate(early) - early).max()
        lost = (found[0] & ~np.array(found)).sum(axis=1).max() / max(found[0].sum(), 1)
        return Labelling(scores, setback, lost)

    def later(self, tuning: Tuning, settings: Settings, work: float = TEACHING) -> Later:
        """Taught on the first half of each series, the detector judges the second."""
        run = _simulation(self._first_halves, self._early_candidates, tuning, settings)
        for _ in run.steps(work=work):
            pass
        model, points, incidents = run.learner.model(), Counts(), Matches()
        assert isinstance(model, EventModel)
        for series, candidates in zip(self.dataset, self.candidates, strict=True):
            rest = slice(len(series) // 2, None)
            flags = model.judge(series, candidates).flags[rest].max(axis=1)
            points += Counts.of(flags, truth_of(series).anomalous[rest])
            incidents += Matches.of(runs(flags), runs(truth_of(series).anomalous[rest]), HALF)
        blatant = [
            model.judge(series, candidates).flags[fault].max(axis=1).mean() >= HALF
            for series, candidates, fault in self._planted
        ]
        return Later(LabelScores(points.f1, incidents.f1), float(np.mean(blatant)))


def _first_half(series: Series) -> Series:
    half, truth = slice(len(series) // 2), truth_of(series)
    return replace(series.bare(half), truth=Labels(truth.codes[half], truth.types))


def _with_blatant_faults(dataset: Sequence[Series]) -> list[tuple[Series, Candidates, slice]]:
    """One in the second half of each series."""
    rng, planted = np.random.default_rng(0), []
    for series in dataset:
        if len(series) // 2 > 4 * FAULT_LENGTH:
            start = rng.integers(len(series) // 2, len(series) - 2 * FAULT_LENGTH)
            fault, values = slice(start, start + FAULT_LENGTH), series.values.copy()
            extent = np.nanmax(values[:, 0]) - np.nanmin(values[:, 0]) or 1
            values[fault, 0] += FAULT_RANGES * extent * rng.choice([-1, 1])
            faulty = replace(series, values=values)
            planted.append((faulty, find_candidates([faulty]), fault))
    return planted


def truth_of(series: Series) -> Labels:
    assert series.truth is not None, f"{series.name} has no labels"
    return series.truth


def _simulation(
    dataset: Sequence[Series], candidates: Candidates, tuning: Tuning, settings: Settings
) -> Simulation:
    method = type("Tuned", (EventLearner,), {"tuning": tuning})
    return Simulation(dataset, settings, Expert(quick=True), candidates, method, held_out=())
