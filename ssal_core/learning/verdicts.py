"""What a list of answers says about points, once corrections are applied."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import Span, as_list, as_ranges, meet, touching
from ssal_core.data.series import runs

UNKNOWN, NORMAL, ANOMALOUS, EXCLUDED = -1, 0, 1, 2
THRESHOLD = 0.5  # the probability over which a model flags
CORRECTING = ("review", "settle")  # the purposes of answers that replace the ones that they meet


@dataclass(frozen=True, eq=False)
class Verdicts:
    """One series, cut at `edges` into stretches that the answers treat alike."""

    answers: Sequence[Answer]
    edges: np.ndarray
    state: np.ndarray  # a stretch: NORMAL, ANOMALOUS (exactly), EXCLUDED or UNKNOWN
    owner: np.ndarray  # a stretch: the position in `answers` of the one that decided it, or -1
    # Anomalous answers without exact ranges, each with the span that is not cleared as normal.
    vague: list[tuple[int, int, Answer]]

    def spans(self, state: int) -> np.ndarray:
        return self.edges[runs(self.state == state)]

    @cached_property
    def ranges(self) -> tuple[np.ndarray, ...]:
        """The normal, the anomalous, the excluded and the vague."""
        vague = as_ranges(each[:2] for each in self.vague)
        return self.spans(NORMAL), self.spans(ANOMALOUS), self.spans(EXCLUDED), vague

    def stretches(self) -> list[tuple[int, int, int, Answer]]:
        """(start, stop, state, answer) of each stretch that an answer decided."""
        return [
            (start, stop, state, self.answers[owner])
            for (start, stop), state, owner in zip(
                pairwise(self.edges.tolist()), self.state.tolist(), self.owner, strict=True
            )
            if state != UNKNOWN
        ]


def resolve(answers: Sequence[Answer]) -> Verdicts:
    """Combine one series' answers: the higher rank wins, and then the later answer."""
    return _resolve(tuple(answers))


@lru_cache(maxsize=4096)  # from one answer to the next, only one series' answers change
def _resolve(answers: tuple[Answer, ...]) -> Verdicts:
    ordered = sorted((a for a in answers if a.verdict != "skip"), key=lambda a: a.rank)
    cuts = sorted({cut for a in ordered for span in ((a.start, a.stop), *a.ranges) for cut in span})
    edges = np.array(cuts or [0])
    position = {cut: index for index, cut in enumerate(cuts)}
    state = np.full(len(edges) - 1, UNKNOWN, np.int8)
    owner = np.full(len(edges) - 1, -1)
    vague: dict[tuple[int, int], Answer] = {}
    for index, answer in enumerate(ordered):
        judged = slice(position[answer.start], position[answer.stop])
        if answer.verdict == "excluded":
            state[judged], owner[judged] = EXCLUDED, index
        elif answer.verdict == "normal" or answer.ranges:
            state[judged], owner[judged] = NORMAL, index
            for start, stop in answer.ranges:
                exact = slice(position[start], position[stop])
                state[exact], owner[exact] = ANOMALOUS, index
        else:
            # A normal neighbour narrows down where the anomaly is, unless it leaves no room.
            if np.isin(state[judged], (NORMAL, EXCLUDED)).all():
                state[judged], owner[judged] = UNKNOWN, -1
            vague[judged.start, judged.stop] = answer
    standing = []
    for (first, last), answer in vague.items():
        uncleared = first + np.flatnonzero(~np.isin(state[first:last], (NORMAL, EXCLUDED)))
        if len(uncleared) and not (state[first:last] == ANOMALOUS).any():
            standing.append((cuts[uncleared[0]], cuts[uncleared[-1] + 1], answer))
    return Verdicts(ordered, edges, state, owner, standing)


def sort_out(
    answers: Iterable[Answer], held_out: Collection[str]
) -> tuple[list[Answer], list[Span]]:
    """The answers that may teach, and the spans that were skipped."""
    usable = [a for a in answers if a.purpose != "audit" and a.series not in held_out]
    skipped = [answer.span for answer in usable if answer.verdict == "skip"]
    # Bad data counts as skipped twice, and so is never offered again.
    skipped += 2 * [answer.span for answer in usable if answer.verdict == "excluded"]
    return [answer for answer in usable if answer.verdict != "skip"], skipped


def by_series(answers: Iterable[Answer]) -> dict[str, list[Answer]]:
    grouped = defaultdict(list)
    for answer in answers:
        grouped[answer.series].append(answer)
    return dict(grouped)


def corrects(later: Answer, earlier: Answer) -> bool:
    return later.purpose in CORRECTING and meet(later.reach, earlier.reach)


def uncorrected(answers: Sequence[Answer]) -> list[Answer]:
    """The answers as they stand: each without the ranges that corrections have taken over.

    One that is left without what it claimed has been replaced, and is left out.
    """
    corrections: dict[str, list[Answer]] = defaultdict(list)
    standing = []
    for answer in reversed(answers):
        if later := [each for each in corrections[answer.series] if corrects(each, answer)]:
            standing += _left_of(answer, later[::-1])
        else:
            standing.append(answer)
        if answer.purpose in CORRECTING:
            corrections[answer.series].append(answer)
    return standing[::-1]


def _left_of(answer: Answer, corrections: list[Answer]) -> list[Answer]:
    verdicts = resolve([answer, *corrections])
    own = verdicts.owner == 0
    if answer.ranges:
        left = as_list(verdicts.edges[runs(own & (verdicts.state == ANOMALOUS))])
        return [replace(answer, ranges=tuple(left))] if left else []
    if answer.verdict == "anomalous":
        return [answer] if any(each == answer for _, _, each in verdicts.vague) else []
    marked = touching(verdicts.spans(ANOMALOUS), answer.start, answer.stop)
    contradicted = answer.verdict == "normal" and len(marked)
    return [answer] if own.any() and not contradicted else []
