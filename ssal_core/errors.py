"""Errors whose message is written for the user: shown as it is, without a traceback."""


class SsalError(ValueError):
    """Something that the user can put right. The message is one line and names the cause."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
