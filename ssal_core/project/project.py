"""A project: one SQLite file with its series, answers, settings and results."""

import sqlite3
from dataclasses import asdict, replace
from pathlib import Path
from uuid import uuid4
from zipfile import BadZipFile

from ssal_core.data.dataset import Dataset
from ssal_core.data.series import Series
from ssal_core.errors import SsalError
from ssal_core.learning.checks import check_settings
from ssal_core.learning.holdout import choose_held_out
from ssal_core.learning.settings import Settings
from ssal_core.project import schema, series_store
from ssal_core.project.answer_log import AnswerLog, insert_answers
from ssal_core.project.database import DAMAGED, Database, read_document, write_document
from ssal_core.project.imported_labels import as_answers, not_yet_imported

SUFFIX = ".ssal"


class Project:
    def __init__(self, path: Path, verify: bool = True) -> None:
        """Open an existing project. A file that cannot be read whole is refused untouched."""
        self.path = Path(path).expanduser().resolve()
        self.database = Database(self.path)
        with self.database.connect() as link:
            schema.check(link, self.path.name)
            if verify or schema.is_old(link):
                if link.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                    raise self.database.failure(DAMAGED)
                schema.migrate(link)
        self.log = AnswerLog(self.database)

    @classmethod
    def create(
        cls,
        path: Path,
        title: str,
        dataset: Dataset,
        settings: Settings | None = None,
        answers_by: str | None = None,
    ) -> "Project":
        """Make a project with its first series. It appears whole or not at all."""
        path = Path(path).expanduser().resolve()
        if path.exists():
            raise SsalError(f"{path.name} exists already.")
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = Database(path.with_name(f".{uuid4().hex}.draft"))
        try:
            with draft.connect("rwc") as link:
                schema.migrate(link)
            draft.put("id", uuid4().hex)
            draft.put("title", title)
            project = cls(draft.path)
            project.configure(settings or Settings())
            project.add_series(dataset, answers_by)
            draft.path.rename(path)
        except SsalError as error:
            raise SsalError(str(error).replace(draft.path.name, path.name)) from error
        finally:
            draft.path.unlink(missing_ok=True)
        return cls(path)

    @property
    def title(self) -> str:
        return str(self.database.get("title"))

    @property
    def settings(self) -> Settings:
        return Settings.from_json(self.database.get("settings"))

    @property
    def held_out(self) -> frozenset[str]:
        """Series with hidden labels that are never asked about or learned from."""
        return frozenset(self.database.get("held_out", default=()))

    @property
    def revision(self) -> int:
        """Goes up whenever series are added or their hidden labels change."""
        return int(self.database.get("revision"))

    def series_count(self) -> int:
        with self.database.connect() as link:
            return int(link.execute("SELECT coalesce(max(id), 0) FROM series").fetchone()[0])

    def series(self) -> list[Series]:
        try:
            with self.database.connect() as link:
                return series_store.load(link)
        except BadZipFile as error:  # the points' checksum does not match
            raise self.database.failure(DAMAGED) from error

    def original(self, name: str) -> bytes:
        with self.database.connect() as link:
            query = "SELECT original FROM series WHERE name = ?"
            return bytes(link.execute(query, (name,)).fetchone()[0])

    def add_series(self, dataset: Dataset, answers_by: str | None = None) -> list[str]:
        """Add series, all or none, and return the names of those that were not there yet.

        Their labels stay hidden, or with `answers_by` become that person's answers.
        """
        earlier = self.log.standing()
        changes: dict[str, str] = {}
        labelled, answers = [], []
        with self.database.transaction() as link:
            for item in dataset.loaded:
                truth = item.series.truth
                series = item.series if answers_by is None else replace(item.series, truth=None)
                name, changes[name] = series_store.store(link, series, item.original)
                if truth is not None and answers_by is not None:
                    answers += as_answers(replace(series, name=name), truth, answers_by)
                elif truth is not None and changes[name] != "unchanged":
                    labelled.append(name)
            insert_answers(link, not_yet_imported(answers, earlier), None)
            if set(changes.values()) != {"unchanged"}:
                write_document(link, "revision", read_document(link, "revision", default=0) + 1)
                noted = read_document(link, "remarks", default=[])
                both = dict.fromkeys([*map(tuple, noted), *remarks(dataset)])
                write_document(link, "remarks", list(both))
            settings = Settings.from_json(read_document(link, "settings"))
            answered = {answer.series for answer in earlier}
            held_out = set(read_document(link, "held_out", default=())) - set(labelled)
            held_out |= choose_held_out(labelled, settings.holdout, settings.seed, answered)
            write_document(link, "held_out", sorted(held_out - {a.series for a in answers}))
        return [name for name, change in changes.items() if change == "added"]

    def configure(self, settings: Settings) -> None:
        """Change the settings. Every answer is kept, and no answered series is newly held out."""
        check_settings(settings)
        answered = {answer.series for answer in self.log.standing()}
        with self.database.transaction() as link:
            before = read_document(link, "settings", default={})
            write_document(link, "settings", asdict(settings))
            if (before.get("holdout"), before.get("seed")) != (settings.holdout, settings.seed):
                names = [n for (n,) in link.execute("SELECT name FROM series WHERE types != '[]'")]
                chosen = choose_held_out(names, settings.holdout, settings.seed, spare=answered)
                write_document(link, "held_out", sorted(chosen))

    def back_up(self, target: Path) -> None:
        """Write a consistent copy, even while people label."""
        if target.exists():
            raise SsalError(f"{target.name} exists already.")
        try:
            with self.database.connect() as link:
                link.execute("VACUUM INTO ?", (str(target),))
        except (SsalError, sqlite3.Error):
            target.unlink(missing_ok=True)
            raise


def remarks(dataset: Dataset) -> list[tuple[str, str]]:
    """Each file left out and each oddity, with the file or series that it is about."""
    left_out = [(each.file, f"Left out. {each.reason}") for each in dataset.skipped]
    return left_out + [(note.series, note.text) for note in dataset.notes]
