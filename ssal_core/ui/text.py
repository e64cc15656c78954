"""Wording helpers. Users' text goes through `plain` wherever Streamlit would read Markdown."""

import re


def plain(text: object) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
