"""Several people on one project: windows asked twice, agreement and conflicts."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, starmap

import numpy as np
lazy from sklearn.metrics import cohen_kappa_score

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import Span, as_ranges, covered, joined
from ssal_core.data.series import Source
from ssal_core.errors import SsalError
from ssal_core.project.project import Project

DEFAULT_SHARE = 0.1  # of the windows, asked of a second person


@dataclass(frozen=True)
class Agreement:
    first: str
    second: str
    windows: int
    agreed: int
    kappa: float | None  # undefined while both have only ever given one and the same verdict


def opinions(answers: Sequence[Answer]) -> dict[Span, dict[str, Answer]]:
    """Each person's latest answer on each window that they were asked about."""
    verdicts: dict[Span, dict[str, Answer]] = defaultdict(dict)
    for answer in answers:
        if answer.purpose == "question" and answer.source == Source.PERSON:
            verdicts[answer.span].pop(answer.who, None)
            if answer.verdict in ("normal", "anomalous"):
                verdicts[answer.span][answer.who] = answer
    return verdicts


def second_opinions(answers: Sequence[Answer], who: str, share: float) -> list[Span]:
    """The windows in the twice-asked share that one other person has answered, and `who` not."""
    own = {answer.span for answer in answers if answer.who.casefold() == who.casefold()}
    return [
        span
        for span, given in opinions(answers).items()
        if len(given) == 1 and span not in own and zlib.crc32(repr(span).encode()) < share * 2**32
    ]


def agreements(answers: Sequence[Answer]) -> list[Agreement]:
    """Cohen's kappa for each pair of people, over the windows that both answered."""
    pairs = defaultdict(list)
    for given in opinions(answers).values():
        for first, second in combinations(sorted(given), 2):
            pairs[first, second].append((given[first].verdict, given[second].verdict))
    found = []
    for (first, second), both in sorted(pairs.items()):
        varied = len({verdict for pair in both for verdict in pair}) > 1
        kappa = float(cohen_kappa_score(*zip(*both, strict=True))) if varied else None
        found.append(Agreement(first, second, len(both), sum(a == b for a, b in both), kappa))
    return found


def conflicts(answers: Sequence[Answer]) -> dict[Span, list[Answer]]:
    """Windows on which people differ, unless the last word on them was a settlement."""
    last = {answer.span: answer.purpose for answer in answers if answer.verdict != "skip"}
    return {
        span: list(given.values())
        for span, given in opinions(answers).items()
        if last.get(span) != "settle" and any(starmap(_differ, combinations(given.values(), 2)))
    }


def settle(project: Project, chosen: Answer, who: str) -> None:
    """Make one person's answer the last word, with its ranges, type and variables."""
    edition = project.log.edition
    if chosen not in conflicts(project.log.standing()).get(chosen.span, []):
        raise SsalError("Someone has settled or changed that meanwhile, and their word stands.")
    project.log.add([replace(chosen, who=who, purpose="settle")], edition=edition)


def _differ(one: Answer, other: Answer) -> bool:
    """In the verdict, or in most of the points that they marked."""
    if not (one.ranges and other.ranges):
        return one.verdict != other.verdict
    own, theirs = joined(as_ranges(one.ranges)), joined(as_ranges(other.ranges))
    return bool(2 * covered(own, *theirs.T).sum() < np.diff(joined(np.r_[own, theirs])).sum())
