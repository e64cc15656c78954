"""Generated series, and the scripts that fit and tune the learners. Not part of the package."""
