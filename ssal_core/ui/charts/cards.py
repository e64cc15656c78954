"""A question as the browser shows it. Hidden labels are never part of it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import Range, Span, as_list, as_ranges, enclosing, touching
from ssal_core.data.series import FinalLabels, Source, runs
from ssal_core.evaluation.palette import ANOMALOUS
from ssal_core.evaluation.sketch import sketch
from ssal_core.features.outside import alarms
from ssal_core.learning.learner import Question
from ssal_core.project import oddness
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui.charts import chart_data

MOST_COMPANIONS = 12


class Cards:
    def __init__(
        self, snapshot: Snapshot, answers: Sequence[Answer], said: Mapping[str, Any]
    ) -> None:
        """`answers` may be newer than the snapshot's. `said` is the browser's request."""
        self._snapshot, self._answers = snapshot, answers
        self._drawn, self._pins = set(said.get("drawn", ())), said.get("pins", ())
        self._compare = bool(said.get("compare"))
        self.labelling = cache(self._labelling)

    def card(self, question: Question) -> dict[str, Any]:
        name, start, stop = question.reach
        series, main = self._snapshot.series(name), self._main(question)
        blame = self._snapshot.blame((name, *main))
        shown = chart_data.shown_variables(series, blame, self._pins)
        card: dict[str, Any] = {
            "key": repr((question.span, question.proposed, shown)),  # all that its picture shows
            "span": question.span,
            "proposed": question.proposed,
            "reason": question.reason,
            "generated": series.generated,
            "marks": {},
            "suspect": shown[0],
        }
        if not question.blind:
            labelling = self.labelling(name)
            card["marks"] = chart_data.label_marks(labelling, (start, stop), question.proposed)
            if series.outside:
                card["marks"] |= chart_data.marks({"outside": alarms(series.outside)}, start)
            card["suspect"] = max(shown, key=blame.__getitem__)
            card["probability"] = float(labelling.score[slice(*main)].max())
        if card["key"] not in self._drawn:
            unusual = self.unusual(name, question.proposed)
            # What is normal may lie far off, beyond an incident that the question is a part of.
            near = touching(runs(unusual), start - 1, stop + 1)
            whole = enclosing(question.reach, [] if question.blind else as_list(near))[1:]
            rows = chart_data.around(series, *whole)
            usual = chart_data.expectations(series, shown, unusual, *rows)
            detail = chart_data.stretch(series, usual, *rows, self._compare)
            card["picture"] = chart_data.picture(series, shown, detail) | {"whole": whole}
            if series.outside and not question.blind:
                card["picture"]["outside"] = chart_data.outside_score(series.outside, *rows)
            if question.proposed:
                said = oddness.describe(series, card["suspect"], main, usual[card["suspect"]])
                card["picture"] |= self._explained((name, *main), card["suspect"], said)
        return card

    def detail(self, span: Span, shown: Sequence[int], marked: Sequence[Range]) -> dict[str, Any]:
        series = self._snapshot.series(span[0])
        usual = chart_data.expectations(series, shown, self.unusual(span[0], marked), *span[1:])
        return chart_data.stretch(series, usual, *span[1:], self._compare)

    def unusual(self, name: str, marked: Sequence[Range]) -> np.ndarray:
        labelling = self.labelling(name)
        unusual = labelling.labels.anomalous | (labelling.source == Source.EXCLUDED)
        for start, stop in marked:
            unusual[start:stop] = True
        return unusual

    def _labelling(self, name: str) -> FinalLabels:
        return self._snapshot.untyped_labelling(
            name, [a for a in self._answers if a.series == name]
        )

    def _main(self, question: Question) -> Range:
        return max(question.proposed, key=lambda r: r[1] - r[0], default=question.span[1:])

    def _explained(self, span: Span, variable: int, said: str) -> dict[str, Any]:
        variables = self._snapshot.series(span[0]).variables
        others = oddness.companions(self._snapshot, span)
        said = f"{variables[variable]}: {said[0].lower()}{said[1:]}" if len(variables) > 1 else said
        return {
            "odd": f"{said}; {oddness.also(others)}." if others else f"{said}.",
            "companions": [
                glimpse(self._snapshot, other.span) | {"answered": other.answered}
                for other in others[:MOST_COMPANIONS]
            ],
        }


def glimpse(snapshot: Snapshot, span: Span, colour: str = ANOMALOUS) -> dict[str, Any]:
    """A small picture of a range, which holds no text."""
    name, start, stop = span
    series, reach = snapshot.series(name), max(stop - start, 36)
    column = snapshot.suspect_values(span)
    svg = sketch(column, start - reach, stop + reach, {colour: as_ranges([span[1:]])})
    return {"span": span, "svg": svg, "at": chart_data.moment(series, start)}
