"""Pick the screenful whose answer should put the most right for the work that it takes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ssal_core.data.ranges import Range, as_ranges, covered
from ssal_core.learning.events.decoding import Sites
from ssal_core.learning.events.tuning import Tuning
from ssal_core.learning.verdicts import THRESHOLD

WIDTH = 500  # points: as many as a person can judge at a glance
REMNANT = 100  # points by which a question moves to reach the end of what is unanswered
LONGEST = 5 * WIDTH  # a longer incident is worth no more
SHUFFLE = 0.1  # the seed decides between questions whose worth differs by about this share
MARGIN = 10  # points kept in view around the outermost site


@dataclass(frozen=True, eq=False)
class Offer:
    """What may be asked about."""

    sites: Sites
    asked: np.ndarray  # for each site: the answers that its series has had
    events: float  # expected in all, answered ones included
    points: float
    free: np.ndarray  # ranges on the timeline, each within one series
    tuning: Tuning

    @classmethod
    def of(cls, sites: Sites, asked: np.ndarray, answered: np.ndarray, tuning: Tuning) -> Offer:
        events = 1 + len(answered) + sites.chance.sum()
        points = 1 + np.diff(answered).sum() + sites.chance @ np.diff(sites.ranges)[:, 0]
        return cls(sites, asked, events, points, as_ranges([]), tuning)

    def within(self, free: np.ndarray) -> Offer:
        """A site whose focus is not free is asked about at its middle, if that is."""
        focus, middle = self.sites.focus, self.sites.ranges.sum(axis=1) // 2
        focus = np.where(covered(free, focus, focus + 1) > 0, focus, middle)
        inside = covered(free, focus, focus + 1) > 0
        sites = replace(self.sites, focus=focus)[inside]
        return replace(self, sites=sites, asked=self.asked[inside], free=free)

    @property
    def middles(self) -> np.ndarray:
        return self.sites.focus


def most_errors(offer: Offer, rng: np.random.Generator) -> Range:
    """The most expected errors, in events and in points alike, for each key and drag."""
    chance, fit, tuning = offer.sites.chance, np.minimum(offer.sites.fit, 1), offer.tuning
    flagged, lengths = chance > THRESHOLD, np.diff(offer.sites.ranges)[:, 0]
    errors = np.where(flagged, 1 - chance + tuning.wrong_edges * chance * (1 - fit), chance)
    errors += tuning.doubt * chance * (1 - chance)
    worth = errors * (
        1 / offer.events + tuning.points * np.minimum(lengths, LONGEST) / offer.points
    )
    drags = chance * np.where(flagged, 1 - chance * fit, 1)

    order = np.argsort(offer.middles, kind="stable")
    middles = offer.middles[order]
    ends = np.minimum(
        middles + WIDTH - 2 * MARGIN, offer.free[offer.free[:, 1].searchsorted(middles, "right"), 1]
    )
    first, last = np.arange(len(order)), middles.searchsorted(ends)
    worth, drags = (np.r_[0, each[order].cumsum()] for each in (worth, drags))
    gain = (worth[last] - worth[first]) / (1 + drags[last] - drags[first])
    gain /= 1 + tuning.asked_before * offer.asked[order]
    best = (gain * np.exp(SHUFFLE * rng.normal(size=len(gain)))).argmax()
    return int(middles[best]), int(middles[last[best] - 1]) + 1


def most_doubt(offer: Offer, rng: np.random.Generator) -> Range:
    margin = np.abs(offer.sites.chance - THRESHOLD)
    middle = int(rng.choice(offer.middles[margin == margin.min()]))
    return middle, middle + 1


def anywhere(offer: Offer, rng: np.random.Generator) -> Range:
    lengths = np.diff(offer.free)[:, 0]
    point = int(rng.integers(*rng.choice(offer.free, p=lengths / lengths.sum())))
    return point, point + 1


# Each gives the range of the timeline that the question must hold. At least one site is on offer.
STRATEGIES: dict[str, Callable[[Offer, np.random.Generator], Range]] = {
    "boundary": most_errors,
    "uncertainty": most_doubt,
    "random": anywhere,
}


def pick(strategy: str, offer: Offer, rng: np.random.Generator) -> Range:
    choose = STRATEGIES[strategy] if len(offer.asked) else anywhere
    return window_around(choose(offer, rng), offer.free)


def window_around(wanted: Range, free: np.ndarray) -> Range:
    """Centred, unless a small move takes in a remnant that would cost a question of its own."""
    first, last = free[free[:, 1].searchsorted(wanted[0], "right")].tolist()
    start = max(min((sum(wanted) - WIDTH) // 2, last - WIDTH), first)
    for snapped in (first, last - WIDTH):
        holds = snapped + MARGIN <= wanted[0] and wanted[1] <= snapped + WIDTH - MARGIN
        if holds and snapped >= first and abs(snapped - start) <= REMNANT:
            start = snapped
    return start, min(start + WIDTH, last)


def reason(sites: Sites, prior: np.ndarray, strategy: str) -> str:
    """Why a window with these sites is asked about. `prior` is their log-odds before any answer."""
    chance = sites.chance
    doubtful = np.count_nonzero((chance > 0.2) & (chance < 0.8))
    if strategy == "random":
        return "This window was picked at random."
    if len(chance) == 0 or chance.max() <= 0.2:
        return "This is probably normal, but a miss here would matter, so it is worth a look."
    drawn = (chance > THRESHOLD) | (chance == chance.max())
    main = (drawn * np.diff(sites.ranges)[:, 0]).argmax()
    if prior[main] > 0.5 and chance[main] < THRESHOLD:
        return "This stands out, but it resembles what was answered as normal."
    if prior[main] < -0.5 and chance[main] > THRESHOLD:
        return "This hardly stands out, but it resembles what was answered as anomalous."
    if doubtful > 1:
        return (
            f"The model is in doubt about {doubtful} places here, and one answer settles them all."
        )
    if chance[main] >= 0.8:
        return "The model is fairly sure of an event here, and less so of its edges."
    return "The model cannot tell whether this is an event, so your answer teaches it much."
