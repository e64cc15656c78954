"""Reading a user's files in a page, asking where they can be read in two ways."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ssal_core.data.dataset import Columns, Dataset
from ssal_core.data.options import Ambiguous, ReadOptions
from ssal_core.data.read import read_data, read_uploads
from ssal_core.ui import access, widgets
from ssal_core.ui.text import plain

Source = str | list[UploadedFile]  # a typed path, or uploads
QUESTIONS: dict[str, tuple[str, dict[str, bool | str]]] = {
    "day_first": ("Which comes first in the dates?", {"The day": True, "The month": False}),
    "decimal": ("Which is the decimal mark?", {"The point": ".", "The comma": ","}),
}
DETECT, NONE = "(detect)", "(none)"


def identity(source: Source) -> str:
    return source if isinstance(source, str) else ",".join(file.file_id for file in source)


def read(source: Source, options: ReadOptions, slot: str) -> Dataset | None:
    """The data set, or None while a question about it is open. `slot` keeps the latest result."""
    asked = st.session_state.setdefault(f"asked {identity(source)}", {})
    for option, problem in asked.items():
        question, choices = QUESTIONS[option]
        choice = st.radio(
            question, list(choices), None, key=f"{option} {identity(source)}", horizontal=True
        )
        if choice is None:
            st.warning(plain(problem))
            return None
        options = replace(options, **{option: choices[choice]})  # type: ignore[arg-type]
    wanted = (identity(source), options)
    if st.session_state.get(slot, (None,))[0] != wanted:
        try:
            with widgets.progress_bar("Reading") as progress:
                st.session_state[slot] = wanted, _reader(source)(options, progress)
        except Ambiguous as error:
            asked[error.option] = str(error)
            st.rerun()
    return st.session_state[slot][1]


def column_choices(columns: Columns | None, key: str) -> ReadOptions:
    """Controls to correct the detected columns. Left alone, each file is detected by itself."""
    names = list(columns.all) if columns else []
    key += str(columns)

    def one(title: str, found: str) -> str | None:
        def shown(name: str) -> str:
            return f"Detected: {found or 'none'}" if name == DETECT and columns else name

        choices = [DETECT, NONE, *names]
        choice = st.selectbox(
            title, choices, format_func=shown, key=f"{title} {key}", accept_new_options=True
        )
        return {DETECT: None, NONE: ""}.get(choice, choice)

    time = one("Time column", columns.time if columns else "")
    variables = st.multiselect(
        "Variables",
        names,
        key=f"variables {key}",
        placeholder=f"Detected: {', '.join(columns.variables)}" if columns else DETECT,
        accept_new_options=True,
    )
    label = one("Label column", columns.label if columns else "")
    series = one("Series column", columns.series if columns else "")
    changepoints = "changepoint" in names and st.checkbox(
        "Count change points as a type of anomaly"
    )
    return ReadOptions(time, tuple(variables), label, series, changepoints=changepoints)


def _reader(source: Source) -> Callable[..., Dataset]:
    if isinstance(source, str):
        return lambda *rest: read_data(access.server_path(source), *rest)
    return lambda *rest: read_uploads([(file.name, file.getvalue()) for file in source], *rest)
