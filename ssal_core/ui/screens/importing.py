"""Reading a user's files in a page, asking where they can be read in two ways."""

import re
from dataclasses import replace

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ssal_core.data.dataset import Dataset, Skipped
from ssal_core.data.files import stamp
from ssal_core.data.namesakes import CHOICES, Different
from ssal_core.data.options import Ambiguous, ReadOptions
from ssal_core.data.read import NoSeries, read_data, read_uploads
from ssal_core.parallel import Progress
from ssal_core.project.project import Project
from ssal_core.ui import widgets
from ssal_core.ui.screens.column_controls import CONTROLS
from ssal_core.ui.server import access
from ssal_core.ui.text import plain

Source = str | list[UploadedFile]  # a typed path, or uploads
QUESTIONS: dict[str, tuple[str, dict[str, bool | str]]] = {
    "day_first": ("Which comes first in the dates?", {"The day": True, "The month": False}),
    "decimal": ("Which is the decimal mark?", {"The point": ".", "The comma": ","}),
}


def identity(source: Source) -> str:
    return source if isinstance(source, str) else ",".join(file.file_id for file in source)


def read(source: Source, options: ReadOptions, slot: str) -> Dataset | None:
    """The data set, or None while a question about it is open. `slot` keeps the latest result."""
    asked = st.session_state.setdefault(f"asked {identity(source)}", {})
    for option, doubt in asked.items():
        question, choices = QUESTIONS[option]
        choice = st.radio(
            question, list(choices), None, key=f"{option} {identity(source)}", horizontal=True
        )
        if choice is None:
            st.warning(plain(doubt))
            return None
        options = replace(options, **{option: choices[choice]})  # type: ignore[arg-type]
    contents = stamp(access.server_path(source)) if isinstance(source, str) else None
    wanted = (identity(source), contents, options)
    if st.session_state.get(slot, (None,))[0] != wanted:
        try:
            with widgets.progress_bar("Reading") as progress:
                dataset = _read(source, options, progress)
        except Ambiguous as error:
            asked[error.option] = error.doubt
            st.rerun()
        except NoSeries as error:
            raise NoSeries(_naming_controls(str(error)), _reworded(error.skipped)) from error
        notes = [replace(note, text=_naming_controls(note.text)) for note in dataset.notes]
        dataset = replace(dataset, skipped=_reworded(dataset.skipped), notes=notes)
        st.session_state[slot] = wanted, dataset
    return st.session_state[slot][1]


def add_to(
    project: Project, dataset: Dataset, answers_by: str | None, clicked: bool, source: str
) -> None:
    """Add the data once `clicked`. Where it is not what its names say, ask first."""
    state, asked, choice = st.session_state, f"different {source}", None
    question = st.empty()
    if asked in state and not clicked:
        with question.container(border=True):
            st.warning(f"{plain(state[asked])} Nothing has been added yet.")
            with st.container(horizontal=True):
                choice = next(iter([name for name in CHOICES if st.button(CHOICES[name])]), None)
    if not (clicked or choice):
        return
    try:
        with st.spinner("Saving the series…"):
            added = project.add_series(dataset, answers_by, if_different=choice)
    except Different as error:
        state[asked] = str(error)
        st.rerun()
    state.pop(asked, None)
    question.success(plain(added))
    st.page_link("pages/home.py", label="See what is new")
    st.page_link("pages/label.py", label="Go on labelling")


def _read(source: Source, options: ReadOptions, progress: Progress) -> Dataset:
    if isinstance(source, str):
        return read_data(access.server_path(source), options, progress)
    return read_uploads([(file.name, file.getvalue()) for file in source], options, progress)


def _reworded(skipped: list[Skipped]) -> list[Skipped]:
    return [replace(each, reason=_naming_controls(each.reason)) for each in skipped]


def _naming_controls(message: str) -> str:
    """The reader names command-line options, where a page has controls."""
    return re.sub("|".join(CONTROLS), lambda option: f"“{CONTROLS[option[0]]}”", message)
