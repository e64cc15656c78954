"""Several people on one project: windows asked twice, agreement and conflicts."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from ssal_core.data.answers import Answer
from ssal_core.data.series import Source
from ssal_core.learning.loop import Span

DEFAULT_SHARE = 0.1  # of the windows, asked of a second person


@dataclass(frozen=True)
class Agreement:
    first: str
    second: str
    windows: int
    agreed: int
    kappa: float | None  # undefined while both have only ever given one and the same verdict


def span_of(answer: Answer) -> Span:
    return answer.series, answer.start, answer.stop


def opinions(answers: Sequence[Answer]) -> dict[Span, dict[str, str]]:
    """Each person's latest verdict on each window that they were asked about."""
    verdicts: dict[Span, dict[str, str]] = defaultdict(dict)
    for answer in answers:
        if answer.purpose == "question" and answer.source == Source.PERSON:
            verdicts[span_of(answer)].pop(answer.who, None)
            if answer.verdict != "skip":
                verdicts[span_of(answer)][answer.who] = answer.verdict
    return verdicts


def second_opinions(answers: Sequence[Answer], who: str, share: float) -> list[Span]:
    """The windows in the twice-asked share that one other person has answered, and `who` not."""
    own = {span_of(answer) for answer in answers if answer.who == who}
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
            pairs[first, second].append((given[first], given[second]))
    found = []
    for (first, second), both in sorted(pairs.items()):
        from sklearn.metrics import cohen_kappa_score

        varied = len({verdict for pair in both for verdict in pair}) > 1
        kappa = float(cohen_kappa_score(*zip(*both, strict=True))) if varied else None
        found.append(Agreement(first, second, len(both), sum(a == b for a, b in both), kappa))
    return found


def conflicts(answers: Sequence[Answer]) -> dict[Span, dict[str, str]]:
    """Windows on which people differ, unless the last word on them was a settlement."""
    last = {span_of(answer): answer.purpose for answer in answers if answer.verdict != "skip"}
    return {
        span: given
        for span, given in opinions(answers).items()
        if len(set(given.values())) > 1 and last[span] != "settle"
    }
