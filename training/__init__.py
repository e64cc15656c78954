"""Generated series, and the script that fits the prior on them. Not part of the package."""
