"""The pool's columns, in their published order."""

CENTRES = (
    "series_mean",
    "series_median_of_means",
    "series_median",
    "series_max_of_means",
    "history_mean",
    "history_median_of_means",
    "history_median",
    "recent_mean",
    "recent_median_of_means",
    "recent_median",
    "window_mean",
    "window_median",
)
MULTIPLES = {
    "mean_sd": (3, 4, 5),
    "max_sd": (1, 2, 3),
    "history_sd": (3, 4, 5),
    "recent_sd": (3, 4, 5),
    "window_sd": (1,),
}
OUTSIDE = {
    f"outside_{centre}_{multiple}_{reach}": (centre, multiple, reach)
    for reach, multiples in MULTIPLES.items()
    for multiple in multiples
    for centre in CENTRES
}
SHAPES = (
    "mean_in_range",
    "mean_over_max",
    "median_in_range",
    "median_over_max",
    "skew_gap",
    "skew",
)
POOL = (*OUTSIDE, *SHAPES)
CLASSIC = (
    "outside_series_max_of_means_3_mean_sd",
    "outside_recent_median_of_means_3_mean_sd",
    "outside_series_max_of_means_4_mean_sd",
    "outside_recent_mean_5_mean_sd",
    "outside_history_median_of_means_1_max_sd",
    "outside_window_median_3_history_sd",
    "outside_window_mean_5_recent_sd",
    "outside_series_mean_1_window_sd",
    "outside_series_max_of_means_1_window_sd",
    "outside_recent_mean_1_window_sd",
    "skew_gap",
)
