"""The append-only log of answers. An undo is another row."""

import json
import sqlite3
import threading
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from itertools import groupby
from operator import attrgetter
from uuid import uuid4

from ssal_core.data.answers import Answer
from ssal_core.data.growth import History
from ssal_core.data.series import Source
from ssal_core.project import growth_log, series_store
from ssal_core.project.database import Database

NEW_ROWS = """
    SELECT actions.id, token, who, at, undoes, edition,
           series, start, stop, verdict, ranges, type, variables, source, purpose, note
    FROM actions LEFT JOIN answers ON answers.action = actions.id
    WHERE actions.id > ? ORDER BY actions.id, answers.id
"""


class AnswerLog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._read_up_to = 0
        self._given: dict[str, list[Answer]] = {}  # by action, undone ones included
        self._history = History()
        self.editions: dict[str, int] = {}  # by action: that of the data which it was given on
        self._undone: dict[str, str] = {}  # an undo's token → the action that it took back
        self._spellings: dict[str, str] = {}  # each person's name as it was first given
        self._removed: frozenset[str] = frozenset()
        self._standing: tuple[Answer, ...] = ()

    def standing(self) -> tuple[Answer, ...]:
        """The answers that are not undone, oldest first: the same object until they change.

        They count rows as the series are now. Those on a removed series are left out for as long
        as it is.
        """
        with self._database.connect() as link:
            return self._catch_up(link)

    def ever_given(self, link: sqlite3.Connection) -> list[Answer]:
        """Every answer in the file, undone ones included, as `link` sees them."""
        self._catch_up(link)
        with self._lock:
            return [answer for given in self._given.values() for answer in given]

    def cached(self) -> tuple[Answer, ...]:
        """What `standing` last returned, without a look at the file."""
        return self._standing

    def add(
        self, answers: Sequence[Answer], token: str | None = None, edition: int | None = None
    ) -> None:
        """Commit one action's answers together. A token seen before is not saved again.

        `edition` is that of the data which the person saw, if it may have grown since.
        """
        if not answers:
            return
        with self._database.transaction() as link:
            if (action := _insert_action(link, token, answers[0].who, edition=edition)) is not None:
                _insert_rows(link, action, answers)

    @property
    def edition(self) -> int:
        with self._database.connect() as link:
            return growth_log.edition(link)

    def undo(
        self,
        who: str,
        purposes: Collection[str],
        token: str | None = None,
        spare: Collection[str] = (),
    ) -> list[Answer]:
        """Take back this person's latest action among `purposes`, and return its answers.

        The batches in `spare` are out of reach.
        """
        token = token or uuid4().hex
        with self._database.transaction() as link:
            standing = self._catch_up(link)
            if token in self._undone or token in self._given:
                return self._given.get(self._undone.get(token, ""), [])
            own = (
                a
                for a in reversed(standing)
                if a.who.casefold() == who.casefold() and a.source == Source.PERSON
            )
            batch = next(
                (a.batch for a in own if a.purpose in purposes and a.batch not in spare), None
            )
            # An undo of nothing is logged too, or its resend could take back a later answer.
            _insert_action(link, token, who, batch)
        return self._given[batch] if batch else []

    def remove_simulated(self, who: str, token: str | None = None) -> None:
        """Take back every answer of the simulated expert."""
        with self._database.transaction() as link:
            batches = {a.batch for a in self._catch_up(link) if a.source == Source.SIMULATED}
            if _insert_action(link, token, who) is not None:
                for batch in batches:
                    _insert_action(link, None, who, batch)

    def _catch_up(self, link: sqlite3.Connection) -> tuple[Answer, ...]:
        """Read only the rows added since last time, by this process or by any other."""
        rows = link.execute(NEW_ROWS, (self._read_up_to,)).fetchall()
        removed = series_store.removed(link)
        with self._lock:
            if grown := growth_log.edition(link) > self._history.edition:
                before, self._history = self._history.edition, growth_log.history(link)
                self._given = {t: self._history.answers(a, before) for t, a in self._given.items()}
            rows = [row for row in rows if row[0] > self._read_up_to]
            for action, token, who, at, undoes, edition, *answer in rows:
                self._read_up_to, self.editions[token] = action, edition
                who = self._spellings.setdefault(who.casefold(), who)
                given = self._given.setdefault(token, [])
                if undoes is not None:
                    self._undone[token] = undoes
                if answer[0] is not None:
                    given += self._history.answers([_answer(answer, who, token, at)], edition)
            if rows or grown or removed != self._removed:
                self._removed = removed
                undone = set(self._undone.values())
                kept = (given for token, given in self._given.items() if token not in undone)
                self._standing = tuple(a for own in kept for a in own if a.series not in removed)
            return self._standing


def insert_imported(link: sqlite3.Connection, answers: Sequence[Answer]) -> None:
    """Write answers from files, as the actions that they were and with their own times."""
    action_of = attrgetter("who", "source", "batch", "when")
    for (who, _, batch, when), group in groupby(answers, action_of):
        action = _insert_action(link, batch, who, at=when)
        if action is None:  # a part of it, on other series, came in earlier
            action = _insert_action(link, None, who, at=when)
        _insert_rows(link, action, list(group))


def _insert_rows(link: sqlite3.Connection, action: int | None, answers: Sequence[Answer]) -> None:
    link.executemany(
        "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (
                action,
                a.series,
                a.start,
                a.stop,
                a.verdict,
                json.dumps(a.ranges),
                a.type,
                json.dumps(a.variables),
                a.source.name.lower(),
                a.purpose,
                a.note,
            )
            for a in answers
        ],
    )


def _insert_action(
    link: sqlite3.Connection,
    token: str | None,
    who: str,
    undoes: str | None = None,
    at: str = "",
    edition: int | None = None,
) -> int | None:
    """The new action's id, or None if its token is already there."""
    at = at or datetime.now(UTC).isoformat(timespec="milliseconds")
    edition = growth_log.edition(link) if edition is None else edition
    row = (token or uuid4().hex, who, at, undoes, edition)
    cursor = link.execute("INSERT OR IGNORE INTO actions VALUES (NULL, ?, ?, ?, ?, ?)", row)
    return cursor.lastrowid if cursor.rowcount else None


def _answer(row: list, who: str, batch: str, when: str) -> Answer:
    series, start, stop, verdict, ranges, kind, variables, source, purpose, note = row
    spans = tuple((first, last) for first, last in json.loads(ranges))
    named = tuple(json.loads(variables))
    origin = Source[source.upper()]
    return Answer(
        series, start, stop, verdict, spans, kind, named, who, origin, purpose, batch, when, note
    )
