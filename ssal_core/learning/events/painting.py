"""One series' sites as points: a flag for each variable, and a score that ranks every point."""

import numpy as np
from scipy.special import expit

from ssal_core.features.candidates import POINT_ODDS, Candidates
from ssal_core.learning.events.decoding import FAINTEST, Sites
from ssal_core.learning.final_labels import ModelOutput
from ssal_core.learning.verdicts import THRESHOLD

INVOLVED = 0.3  # the share of an incident for which another variable must be odd to be flagged
CALMEST = 0.1  # how much of its site's chance a point keeps, however calm it is
FADING = 25  # points, over which what a neighbour adds to a score falls to a third


def paint(
    values: np.ndarray, sites: Sites, candidates: Candidates, chance: np.ndarray
) -> ModelOutput:
    """`chance` is that of each of its candidates."""
    ranges, variable, related = (candidates[name] for name in ("range", "variable", "related"))
    chance = chance / (1 + related)  # a broken relation does not tell which variable broke it
    blame, flags = np.zeros(values.shape, np.float32), np.zeros(values.shape, bool)
    lively = np.flatnonzero(chance > FAINTEST)
    for index in lively[chance[lively].argsort()].tolist():
        blame[slice(*ranges[index]), variable[index]] = chance[index]
    flagged = sites.flagged
    for index, span in zip(flagged.ids, flagged.ranges, strict=True):
        part = slice(*span)
        flags[part] |= (blame[part] > THRESHOLD).mean(axis=0) >= INVOLVED
        flags[part, variable[index]] |= not (related[index] and flags[part].any(axis=1).all())
    score = _scores(sites, expit(candidates[POINT_ODDS].astype(np.float32)))
    blank = np.isnan(values).all(axis=1)
    flags[blank], score[blank], blame[blank] = False, 0, 0
    return ModelOutput(flags, score, blame)


def _scores(sites: Sites, by_network: np.ndarray) -> np.ndarray:
    """A site's oddest point has the site's chance, and its others less, on the same side of a half.

    Edges are uncertain, so a point beside a site ranks above one that is far from any.
    """
    score = FAINTEST * by_network
    for chance, span in zip(sites.chance, sites.ranges.tolist(), strict=True):
        part, floor = slice(*span), THRESHOLD * (chance > THRESHOLD)
        share = CALMEST + (1 - CALMEST) * by_network[part] / by_network[part].max()
        score[part] = np.maximum(score[part], floor + (chance - floor) * share)
    return np.maximum(score, THRESHOLD * _faded(score), dtype=np.float32)


def _faded(score: np.ndarray) -> np.ndarray:
    """At each point, the highest of all scores once each has faded with its distance."""
    logs, distance = np.log(score), np.arange(len(score)) / FADING
    from_before = np.maximum.accumulate(logs + distance) - distance
    from_after = np.maximum.accumulate((logs - distance)[::-1])[::-1] + distance
    return np.exp(np.maximum(from_before, from_after))
