"""A project: one SQLite file with its series, answers, settings and results."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from uuid import uuid4

from ssal_core.data.answers import Answer
from ssal_core.data.dataset import Dataset
from ssal_core.data.drafts import draft_folder
from ssal_core.data.growth import History
from ssal_core.data.merging import IfDifferent
from ssal_core.data.options import ReadOptions
from ssal_core.data.series import Series
from ssal_core.errors import SsalError
from ssal_core.evaluation.baselines import BASELINES
from ssal_core.evaluation.headline import MODEL
from ssal_core.learning.holdout import choose_held_out
from ssal_core.learning.setting_specs import check_settings
from ssal_core.learning.settings import Settings
from ssal_core.project import growth_log, own_detectors, schema, series_store
from ssal_core.project.additions import Added, Addition
from ssal_core.project.answer_log import AnswerLog, insert_imported
from ssal_core.project.database import DAMAGED, Database, read_document, write_document
from ssal_core.project.imported_labels import Importer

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
            self.id = self.database.id = str(read_document(link, "id"))
        self.log = AnswerLog(self.database)

    @classmethod
    def create(
        cls,
        path: Path,
        title: str,
        dataset: Dataset,
        settings: Settings | None = None,
        answers_by: str | None = None,
    ) -> Project:
        """Make a project with its first series. It appears whole or not at all."""
        path = Path(path).expanduser().resolve()
        with drafted(path) as draft:
            database = Database(draft)
            with database.connect("rwc") as link:
                schema.migrate(link)
            database.put("id", uuid4().hex)
            database.put("title", title)
            project = cls(draft)
            project.configure(settings or Settings())
            project.add_series(dataset, answers_by)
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
        with self.database.connect() as link:
            chosen = frozenset(read_document(link, "held_out", default=()))
            return chosen - series_store.removed(link)

    @property
    def read_options(self) -> ReadOptions:
        """The choices that its files were read with. Use them as `given.over(read_options)`."""
        return ReadOptions.from_json(self.database.get("read_options", default={}))

    @property
    def revision(self) -> int:
        """Goes up whenever series are added, removed or changed in any way."""
        return int(self.database.get("revision"))

    @property
    def removed(self) -> frozenset[str]:
        with self.database.connect() as link:
            return series_store.removed(link)

    def series_names(self) -> list[str]:
        with self.database.connect() as link:
            return series_store.names(link)

    def series_count(self) -> int:
        return len(self.series_names())

    def series(self) -> list[Series]:
        with self.database.connect() as link:
            return own_detectors.consulted(link, series_store.load(link))

    def detectors(self) -> dict[str, own_detectors.OwnDetector]:
        """The user's own, as uploaded."""
        with self.database.connect() as link:
            return own_detectors.load(link)

    def keep_detector(self, name: str, detector: own_detectors.OwnDetector | None) -> None:
        """Save an upload under this name, or with None remove it."""
        if detector and (name in (MODEL, *BASELINES)):
            raise SsalError(f"Evaluation uses the name “{name}” itself. Choose another.")
        with self.database.transaction() as link:
            own_detectors.save(link, name, detector)
            if read_document(link, "consulted") == name:
                _revise(link)

    def consult(self, name: str | None) -> None:
        """Choose the upload that the charts, Review and the learner use."""
        with self.database.transaction() as link:
            write_document(link, "consulted", name)
            _revise(link)

    def history(self) -> History:
        with self.database.connect() as link:
            return growth_log.history(link)

    def latest_rows(self) -> dict[str, int]:
        with self.database.connect() as link:
            return growth_log.latest_rows(link)

    def original(self, name: str) -> bytes:
        with self.database.connect() as link:
            return series_store.original_of(link, name)

    def add_series(
        self,
        dataset: Dataset,
        answers_by: str | None = None,
        put_back: bool = True,
        if_different: IfDifferent | None = None,
    ) -> Added:
        """Add series, and rows to those that are there: all or none.

        Their labels stay hidden, or with `answers_by` become that person's answers. Answers that
        were exported come back as answers. Without `put_back`, removed series stay removed.
        Without `if_different`, other data under a name in use raises `Different`.
        """
        with self.database.transaction() as link:
            revision = read_document(link, "revision", default=0) + 1
            addition = Addition(link, revision, keep_truth=answers_by is None)
            addition.store(dataset, if_different)
            added, removed = addition.added, series_store.removed(link)
            log = AnswerLog(self.database)  # of its own, since it reads what is not committed yet
            ever = log.ever_given(link)
            standing = log.cached()
            set_aside = [answer for answer in ever if answer.series in removed]
            importer = Importer([*standing, *set_aside], ever, answers_by)
            answers = [answer for item in addition.items for answer in importer.answers(item)]
            if put_back and (back := removed & {item.series.name for item in addition.items}):
                write_document(link, "removed", sorted(removed - back))
                added.series += sorted(back)
            # A log's answers are put in the order given, after those from label columns.
            insert_imported(link, sorted(answers, key=lambda a: (a.when, a.source)))
            if added.series or added.updated:
                _revise(link)
                noted = read_document(link, "remarks", default=[])
                both = dict.fromkeys([*map(tuple, noted), *remarks(dataset)])
                write_document(link, "remarks", list(both))
            earlier = ReadOptions.from_json(read_document(link, "read_options", default={}))
            write_document(link, "read_options", dataset.options.over(earlier).to_json())
            _hold_out(link, addition.newly_labelled, standing, answers)
        added.answers = len(answers)
        if added.changed:
            added.to_review = len(self.history().outdated(self.log.standing(), self.log.editions))
        return added

    def remove_series(self, names: Collection[str]) -> None:
        """Take series out of the project, with their answers, until they are put back."""
        with self.database.transaction() as link:
            present = set(series_store.names(link))
            if present <= set(names):
                raise SsalError("A project needs at least one series. Delete the project instead.")
            write_document(link, "removed", sorted(series_store.removed(link) | present & {*names}))
            _revise(link)

    def put_back(self, names: Collection[str]) -> None:
        with self.database.transaction() as link:
            write_document(link, "removed", sorted(series_store.removed(link) - {*names}))
            _revise(link)

    def configure(self, settings: Settings) -> None:
        """Change the settings. Every answer is kept, and no answered series is newly held out."""
        check_settings(settings)
        answered = {answer.series for answer in self.log.standing()}
        with self.database.transaction() as link:
            before = read_document(link, "settings", default={})
            write_document(link, "settings", asdict(settings))
            if (before.get("holdout"), before.get("seed")) != (settings.holdout, settings.seed):
                names = series_store.names(link, labelled_only=True)
                chosen = choose_held_out(names, settings.holdout, settings.seed, spare=answered)
                write_document(link, "held_out", sorted(chosen))

    def back_up(self, target: Path, title: str | None = None) -> None:
        """Write a consistent copy, even while people label. It is a project of its own."""
        with drafted(target) as draft:
            with self.database.connect() as link:
                link.execute("VACUUM INTO ?", (str(draft),))
            Database(draft).put("id", uuid4().hex)
            Database(draft).put("title", title or self.title)


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A place to write a new project file, which moves to `path` if the block ends well."""
    taken = SsalError(f"{path.name} exists already.")
    if path.exists():
        raise taken
    with draft_folder(path.parent) as folder:
        yield folder / path.name
        if path.exists():
            raise taken
        (folder / path.name).rename(path)


def _revise(link: sqlite3.Connection) -> None:
    write_document(link, "revision", read_document(link, "revision", default=0) + 1)


def _hold_out(
    link: sqlite3.Connection, labelled: list[str], earlier: Sequence[Answer], new: Sequence[Answer]
) -> None:
    """Hold out a share of the newly labelled series, but none that has answers to learn from."""
    settings = Settings.from_json(read_document(link, "settings"))
    answered = {answer.series for answer in (*earlier, *new)}
    held_out = set(read_document(link, "held_out", default=())) - set(labelled)
    held_out |= choose_held_out(labelled, settings.holdout, settings.seed, answered)
    write_document(link, "held_out", sorted(held_out - {answer.series for answer in new}))


def remarks(dataset: Dataset) -> list[tuple[str, str]]:
    """Each file left out and each oddity, with the file or series that it is about."""
    left_out = [(each.file, f"Left out. {each.reason}") for each in dataset.skipped]
    return left_out + [(note.series, note.text) for note in dataset.notes]
