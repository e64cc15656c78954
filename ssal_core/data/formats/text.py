"""Bytes to text, and text to JSON."""

import json
from typing import Any

from charset_normalizer import from_bytes

from ssal_core.errors import SsalError

ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def decode(data: bytes) -> str:
    # No sample: the library would judge how much it looks like prose, and numbers mislead that.
    match = from_bytes(data, steps=1, chunk_size=0, cp_isolation=ENCODINGS).best()
    if match is None:
        raise SsalError("It is not a text file.")
    return str(match)


def read_json(data: bytes) -> Any:
    try:
        return json.loads(decode(data))
    except json.JSONDecodeError as error:
        raise SsalError(f"It is not valid JSON: line {error.lineno}: {error.msg}.") from error
