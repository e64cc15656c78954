"""Answer the windows that the query strategy picks."""

from ssal_core.ui import asking, session

current = session.opened()
session.snapshot(current, fresh=False)
asking.screen(current, "question")
