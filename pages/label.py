"""Answer the windows that the query strategy picks."""

from ssal_core.ui import session
from ssal_core.ui.screens import asking

current = session.opened()
session.snapshot(current, fresh=False)
asking.screen(current, "question")
