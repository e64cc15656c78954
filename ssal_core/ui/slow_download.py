"""A download that takes seconds to make, with its progress shown."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from ssal_core.parallel import Progress


@dataclass
class _Meter:
    """The file is made in another thread, which may end before the page hears of the click."""

    clicked: int = 0
    ended: int = 0
    share: float = 0.0

    def click(self) -> None:
        self.clicked += 1

    def report(self, done: int, total: int) -> None:
        self.share = done / total


def offer(label: str, write: Callable[[Progress], io.BytesIO], name: str, **looks: Any) -> None:
    meter = st.session_state.setdefault("download meter", _Meter())

    def made() -> io.BytesIO:
        try:
            return write(meter.report)
        finally:
            meter.ended, meter.share = meter.ended + 1, 0.0

    with st.container(horizontal=True, vertical_alignment="center"):
        icon = ":material/download:"
        st.download_button(label, made, name, on_click=meter.click, icon=icon, **looks)
        if meter.ended < meter.clicked:
            _watch(meter)


@st.fragment(run_every=0.25)
def _watch(meter: _Meter) -> None:
    if meter.ended >= meter.clicked:
        st.rerun()
    doing = f"Labelling the rows: {meter.share:.0%}" if meter.share < 1 else "Writing the file…"
    st.progress(meter.share, doing)
