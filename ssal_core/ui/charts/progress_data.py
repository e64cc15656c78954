"""The figures beside the question. Label, Review and Start all take their counts from here."""

from functools import lru_cache
from typing import Any

import numpy as np

from ssal_core.data.series import Source
from ssal_core.evaluation.palette import MODEL, NORMAL
from ssal_core.learning.learner import Origin
from ssal_core.learning.verdicts import uncorrected
from ssal_core.project.live_curve import LiveCurve, Point
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui.charts.cards import glimpse

MOST_CHANGES = 4
MOST_CURVE_POINTS = 150


@lru_cache(maxsize=2)
def standing(snapshot: Snapshot) -> dict[str, Any]:
    logged = [a for a in snapshot.answers if a.purpose not in ("audit", "import")]
    given, quality = uncorrected(logged), snapshot.quality()
    skipped = sum(answer.verdict == "skip" for answer in given)
    return {
        "answers": len(given) - skipped,
        "skipped": skipped,
        "simulated": sum(answer.source == Source.SIMULATED for answer in logged),
        "checked": quality.checked,
        "unchecked": quality.unchecked,
        "origins": np.bincount(snapshot.flagged.origin, minlength=len(Origin)).tolist(),
        "false": vars(quality.false),
        "missed": vars(quality.missed),
        "audited": snapshot.audit.missed.expected > 0,
        "share": snapshot.checked_share,
        "expert": snapshot.has_truth,
    }


@lru_cache(maxsize=2)
def change(snapshot: Snapshot) -> dict[str, Any] | None:
    if snapshot.change is None:
        return None
    flagged, cleared = snapshot.change.flagged, snapshot.change.cleared
    changes = [(span, True) for span in flagged] + [(span, False) for span in cleared]
    changes.sort(key=lambda each: each[0][1] - each[0][2])  # the longest first
    askable = [each for each in changes if each[0][0] not in snapshot.held_out]
    return {
        "flagged": len(flagged),
        "cleared": len(cleared),
        "examples": [
            glimpse(snapshot, span, MODEL if new else NORMAL) | {"new": new}
            for span, new in askable[:MOST_CHANGES]
        ],
    }


def curves(curve: LiveCurve | None) -> dict[str, list[Point]] | None:
    if curve is None or not curve.own:
        return None
    curve.run_rival()
    reach = 1.25 * max(curve.own[-1][0], 10)
    lines = {"own": curve.own, "random": curve.random, "hand": curve.by_hand}
    shown = {name: [p for p in points if p[0] <= reach] for name, points in lines.items()}
    return {name: p[:: len(p) // MOST_CURVE_POINTS + 1] + p[-1:] for name, p in shown.items()}
