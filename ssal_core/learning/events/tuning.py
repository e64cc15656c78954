"""The numbers that say how far an answer carries. `python -m training.tuning` chooses them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # The judge is too quick to dismiss on real data, so this multiplies its log-odds below 0.
    dismissal: float = 0.92

    # The difference in a trait at which two candidates are no longer much alike.
    size_reach: float = 2.6  # in the logarithm of the length
    prior_reach: float = 4.2  # in log-odds
    unlikely_share: float = 0.41  # how much of a difference counts between priors below 0
    trait_reach: float = 4.1  # in the other traits' own units
    flag_reach: float = 2.2  # in those that are a yes or a no

    # Variances, in log-odds, of what answers can teach about the series of one folder:
    kind_in_folder: float = 1.2  # "those of this length, direction and prior are anomalous"
    shape_in_folder: float = 5.0  # "those like this in every trait are"
    twin_in_folder: float = 15.0  # "those that are all but the same are"
    sure_prior: float = 2.5  # above this, what twins teach grows with their priors
    # And about one series, or one of several variables:
    prior_in_series: float = 1.5  # "those with this prior are"
    kind_in_series: float = 1.8
    shape_in_series: float = 3.1
    other_folders: float = 0.46  # the share of a folder's lessons that holds in the others
    same_hour: float = 18.0  # for twins at the same time of day
    same_moment: float = 3.1  # for whatever happens at the same time
    faint_lesson: float = 0.81  # answers lower a prior above 0 by at least this, or not at all

    # The weights of examples, where an incident has 1.
    crowding: float = 0.65  # candidates at one place are partly, but only partly, the same example
    singled_out: float = 2.0  # "normal" said of just this stretch, and not of a screenful
    background: float = 1.8  # all unanswered candidates together
    edges: float = 0.22  # an incident's word on which version of it fits best

    # Self-training: the most that each adds, in log-odds.
    coinciding: float = 0.66
    look_alikes: float = 1.1
    clear_lesson: float = 2.0  # it never pushes against answers that moved the log-odds this far

    # Decoding.
    bridged: float = 0.22  # a gap between two incidents, as a share of their lengths

    # What an answer is worth, where putting one incident right is 1.
    wrong_edges: float = 0.65  # for each share of an incident that is drawn wrongly
    doubt: float = 0.74  # since an answer on a doubtful place teaches the model, too
    points: float = 0.71  # how much points count beside incidents
    asked_before: float = 0.041  # each answer in a series counts against asking there again
