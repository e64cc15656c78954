"""How far what is learned about one candidate carries over to another.

It is a sum of kernels, whose variances are in `tuning`. Those of looks all fall off with the
difference in prior. So "normal", said of a doubtful case, does not reach a blatant one.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ssal_core.data.clock import DAY_SECONDS
from ssal_core.learning.events.profiles import Profiles
from ssal_core.learning.events.tuning import Tuning

FLAGS = ("sign", "zero", "still", "straight", "step", "at_start", "at_end", "lasting")
LARGEST = 12  # of a trait
KIND_NARROWER = 1.5  # a kind has only three traits, so each must agree more closely
TWIN_NARROWER = 2
SUREST = 3
BRIEF = DAY_SECONDS / 4  # up to this length, a candidate has a time of day
HOUR_REACH = 0.26  # in radians of the day: about an hour
STRAIGHT = 4.0  # the variance of "straight-line fills are anomalous", whatever their length
OUTSIDE = 3.0  # and of "the user's own detector knows something"


@dataclass(frozen=True, eq=False)
class Places:
    """Candidates as points in a space where a distance of 1 is about as far as a lesson carries."""

    coordinates: np.ndarray  # stored one after another, which makes a product with one place quick
    half_square: np.ndarray

    @classmethod
    def at(cls, *coordinates: np.ndarray) -> Self:
        table = np.array(coordinates, np.float32).T
        return cls(table, np.vecdot(table, table) / 2)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(self.coordinates[rows], self.half_square[rows])

    def nearness(self, others: Self) -> np.ndarray:
        """From 0 to 1: these × the others."""
        exponent = self.coordinates @ others.coordinates.T
        exponent -= self.half_square[:, None]
        exponent -= others.half_square
        # Never so small that products of it become slow denormal numbers.
        return np.exp(np.maximum(exponent, -12, out=exponent), out=exponent)


@dataclass(frozen=True, eq=False)
class Looks:
    """Profiles, placed in each space in which they are compared."""

    profiles: Profiles
    prior: Places
    kind: Places
    shape: Places
    twin: Places
    sureness: np.ndarray  # from 1: the surer a prior, the further off it is if it is wrong
    hour: Places

    @classmethod
    def of(cls, profiles: Profiles, tuning: Tuning) -> Self:
        reaches = dict.fromkeys(FLAGS, tuning.flag_reach) | {"size": tuning.size_reach}
        scaled = {
            name: trait.clip(-LARGEST, LARGEST) / reaches.get(name, tuning.trait_reach)
            for name, trait in profiles.traits.items()
        }
        prior = (
            np.maximum(profiles.prior, tuning.unlikely_share * profiles.prior) / tuning.prior_reach
        )
        kind = [KIND_NARROWER * each for each in (prior, scaled["size"], scaled["sign"])]
        angle = np.pi * (profiles.began + profiles.ended) / DAY_SECONDS
        timed = (profiles.clock == 0) & (profiles.ended - profiles.began < BRIEF)
        hour = Places.at(np.cos(angle) * timed / HOUR_REACH, np.sin(angle) * timed / HOUR_REACH)
        hour.half_square[~timed] = np.inf  # near to no other
        return cls(
            profiles=profiles,
            prior=Places.at(KIND_NARROWER * prior),
            kind=Places.at(*kind),
            shape=Places.at(prior, *scaled.values()),
            # Twins' priors differ by chance, so only their traits must agree more closely.
            twin=Places.at(prior, *(TWIN_NARROWER * each for each in scaled.values())),
            sureness=np.clip(profiles.prior / tuning.sure_prior, 1, SUREST),
            hour=hour,
        )

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(**{name: each[rows] for name, each in vars(self).items()})


def covariance(these: Looks, those: Looks, tuning: Tuning) -> np.ndarray:
    """These × those."""
    own, others = these.profiles, those.profiles
    kind, shape = these.kind.nearness(those.kind), these.shape.nearness(those.shape)
    twin = these.twin.nearness(those.twin) * np.outer(these.sureness, those.sureness)

    in_folder = tuning.kind_in_folder * kind + tuning.shape_in_folder * shape
    in_folder += twin * (tuning.twin_in_folder + tuning.same_hour * these.hour.nearness(those.hour))
    in_folder += tuning.same_moment * _shared_time(own, others)
    total = np.where(
        own.folder[:, None] == others.folder, in_folder, tuning.other_folders * in_folder
    )

    in_series = tuning.prior_in_series * these.prior.nearness(those.prior)
    in_series += tuning.kind_in_series * kind + tuning.shape_in_series * shape
    if own.variable.any():  # one sensor, over several runs, is much like one series
        total += in_series * ((own.variable[:, None] == others.variable) & (others.variable > 0))
    total += in_series * (own.series[:, None] == others.series)

    if "straight" in own.traits and own.traits["straight"].any():
        total += STRAIGHT * np.outer(own.traits["straight"], others.traits["straight"])
    if own.outside.any():
        total += OUTSIDE * np.outer(own.outside, others.outside)
    return total


def _shared_time(these: Profiles, those: Profiles) -> np.ndarray:
    """The time that two share, over the geometric mean of their lengths."""
    meet = (these.began[:, None] < those.ended) & (these.ended[:, None] > those.began)
    one, other = np.divmod(np.flatnonzero(meet), len(those))
    began = np.array([these.began[one], those.began[other]])
    ended = np.array([these.ended[one], those.ended[other]])
    share = (ended.min(axis=0) - began.max(axis=0)) / np.sqrt((ended - began).prod(axis=0))
    shared = np.zeros(meet.shape, np.float32)
    shared[one, other] = share * (these.clock[one] == those.clock[other])
    return shared
