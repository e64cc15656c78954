"""The event learner: it trains, decodes whole incidents and picks questions after each answer."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import Range, Span, as_list, between, covered, joined, touching
from ssal_core.data.series import Series
from ssal_core.features.candidates import POINT_ODDS, find_candidates, join_candidates, some_of
from ssal_core.features.candidates.piecing import candidates_of_grown
from ssal_core.learning.events import questions
from ssal_core.learning.events.decoding import Sites, choose, decode
from ssal_core.learning.events.examples import overlap
from ssal_core.learning.events.model import EventModel
from ssal_core.learning.events.painting import paint
from ssal_core.learning.events.survey import survey
from ssal_core.learning.events.training import Trained, Trainer
from ssal_core.learning.events.tuning import Tuning
from ssal_core.learning.final_labels import ModelOutput
from ssal_core.learning.learner import Description, Guesses, Learner, Origin, Question, Survey
from ssal_core.learning.quality import Evidence, Quality
from ssal_core.learning.settings import Settings
from ssal_core.learning.verdicts import THRESHOLD
from ssal_core.parallel import Progress, no_progress

WORTH_PROPOSING = 0.1  # the probability from which a question's likeliest site is drawn anyway


class EventLearner(Learner):
    learns_edges = True
    tuning = Tuning()
    describe_grown = staticmethod(candidates_of_grown)
    join = staticmethod(join_candidates)

    @staticmethod
    def describe(
        dataset: Sequence[Series], settings: Settings, progress: Progress = no_progress
    ) -> Description:
        return find_candidates(dataset, progress)

    @staticmethod
    def load_model(arrays: dict[str, Any], settings: Settings) -> EventModel:
        return EventModel.from_arrays(arrays)

    def _begin(self) -> None:
        self._trainer = Trainer(self.description, self.dataset, self.trainable, self.tuning)
        self._take(self._train(None))

    def _learn(self, answers: Sequence[Answer]) -> None:
        self._take(self._train(self._trained))

    def _train(self, before: Trained | None) -> Trained:
        return self._trainer.train(self.said, self.settings.self_training != "none", before)

    def _take(self, trained: Trained) -> None:
        self._trained = trained
        self._sites = self._decode(trained.chance * trained.open)
        self._events = self._guesses(self._sites.flagged)

    def _decode(self, chance: np.ndarray, own: slice = slice(None)) -> Sites:
        ranges, profiles = self._trainer.ranges[own], self._trainer.profiles[own]
        fit, habits = self._trained.fit[own], self._trained.model.habits
        return decode(ranges, profiles, chance[own], fit, habits, self.timeline, self.tuning)

    def questions(
        self, count: int = 1, avoid: Iterable[Span] = (), reopen: bool = False
    ) -> list[Question]:
        taken, timeline = [*avoid], self.timeline
        if reopen and not len(self._free([*taken, *self.skipped])):
            taken += [span for span, times in Counter(self.skipped).items() if times > 1]
        else:
            taken += self.skipped
        answered = np.array([timeline.positions[answer.series] for answer in self.answers], int)
        series = self._trainer.owner[self._sites.ids]
        asked, askable = np.bincount(answered, minlength=len(self.dataset)), self.trainable[series]
        sites, asked = self._sites[askable], asked[series[askable]]
        offer = questions.Offer.of(sites, asked, self.said.events, self.tuning)

        rng = np.random.default_rng([self.settings.seed, len(self.answers), len(self.skipped)])
        picked: list[Question] = []
        while len(picked) < count and len(free := self._free(taken)):
            start, stop = questions.pick(self.settings.strategy, offer.within(free), rng)
            span, here = timeline.span(start, stop), self._sites_at(start, stop)
            reason = questions.reason(
                here, self._trainer.profiles.prior[here.ids], self.settings.strategy
            )
            picked.append(Question(*span, self.proposal(span), reason))
            taken.append(picked[-1].reach)
        return picked

    def _free(self, taken: Iterable[Span]) -> np.ndarray:
        """What can be asked about: neither answered, taken nor held out."""
        timeline = self.timeline
        closed_from = np.where(self.trainable, timeline.stops, timeline.starts)
        closed = np.column_stack([closed_from, timeline.stops + 1])
        closed = joined(np.r_[closed, self.said.settled, timeline.place(taken)])
        return between(closed, timeline.length)

    def _sites_at(self, start: int, stop: int) -> Sites:
        return self._sites[(self._sites.ranges[:, 0] < stop) & (self._sites.ranges[:, 1] > start)]

    def proposal(self, span: Span) -> list[Range]:
        ((start, stop),) = self.timeline.place([span])
        ranges, here = touching(self._events.ranges, start, stop), self._sites_at(start, stop)
        if len(ranges) == 0 and here.chance.max(initial=0) > WORTH_PROPOSING:
            likeliest = self._guesses(here[here.chance.argmax(0, keepdims=True)])
            ranges = touching(likeliest.ranges, start, stop)
        return as_list(ranges - self.timeline.start_of(span[0]))

    def detect(self, name: str) -> ModelOutput:
        return self._paint(name, self._trained.chance)

    def detect_rest(self, name: str) -> ModelOutput:
        own, position = self.detect(name), self.timeline.positions[name]
        first, last = self.timeline.starts[position], self.timeline.stops[position]
        if len(settled := touching(self.said.settled, first, last) - first) == 0:
            return own
        rest = self._paint(name, self._trained.chance * self._trained.open)
        assert own.score is not None and rest.score is not None
        for start, stop in settled:
            rest.score[start:stop] = own.score[start:stop]
        return replace(rest, blame=own.blame)

    def _paint(self, name: str, chance: np.ndarray) -> ModelOutput:
        position = self.timeline.positions[name]
        own = slice(*self._trainer.owner.searchsorted([position, position + 1]))
        sites = self._decode(chance, own)
        sites = replace(sites, ranges=sites.ranges - self.timeline.starts[position])
        first = self.timeline.starts[position] - position  # the timeline has spare points
        values = self.dataset[position].values
        candidates = some_of(self.description, own)
        candidates[POINT_ODDS] = self.description[POINT_ODDS][first : first + len(values)]
        return paint(values, sites, candidates, chance[own])

    def events(self) -> Guesses:
        return self._events

    def near_misses(self) -> Guesses:
        calm = self._sites[self._sites.chance <= THRESHOLD]
        return self._guesses(calm[covered(self._events.ranges, *calm.ranges.T) == 0])

    def _guesses(self, sites: Sites) -> Guesses:
        steps = self._trainer.profiles.prior, self._trained.from_answers
        flagged = [log_odds[sites.ids] > 0 for log_odds in steps]
        origin = np.select(flagged, [Origin.STARTING_MODEL, Origin.ANSWERS], Origin.SELF_TRAINING)
        return Guesses(sites.ranges, sites.chance, origin).outside(self.said, self.timeline.length)

    def similar(self, example: Span, answered: Iterable[Span], count: int) -> list[Span]:
        timeline, ranges, profiles = self.timeline, self._trainer.ranges, self._trainer.profiles
        match = overlap(ranges[:, 0], ranges[:, 1], *timeline.place([example])[0])
        if not match.any():
            return []
        best = (match * (1 + self._trained.chance)).argmax(keepdims=True)
        habits, shape = self._trained.model.habits, self._trainer.looks.shape
        drawn = habits.drawn(ranges, profiles.folder, profiles.traits["lasting"])
        drawn = timeline.confine(drawn, ranges)
        unanswered = covered(joined(timeline.place([example, *answered])), *drawn.T) == 0
        alike = shape[best].nearness(shape)[0] * (unanswered & (drawn[:, 0] < drawn[:, 1]))
        ids = choose(drawn, alike, np.ones(len(alike)), 0)
        ids = ids[np.argsort(-alike[ids], kind="stable")[:count]]
        return [timeline.span(*each) for each in drawn[ids]]

    def survey(self) -> Survey:
        pseudo = self._trainer.ranges[self._trained.pseudo_labelled]
        guesses = [self._events, self.near_misses()]
        return survey(self.windows, self.timeline, self.said, guesses, pseudo)

    def stop_reason(self, quality: Quality | None = None) -> str | None:
        if self.settings.stop_rule == "none":
            return None
        if quality is None:
            guesses = self._events, self.near_misses()
            quality = self.quality(self.said, *guesses, Evidence(), askable=True)
        reason = quality.stop_reason(len(self.answers))
        if reason and self.held_out:
            return f"{reason} That leaves out the held-out series."
        return reason

    def model(self) -> EventModel:
        return self._trained.model
