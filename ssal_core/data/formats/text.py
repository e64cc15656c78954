"""Bytes to text, and text to JSON."""

import json
from typing import Any

from charset_normalizer import from_bytes

from ssal_core.errors import SsalError


def decode(data: bytes) -> str:
    match = from_bytes(data).best()
    if match is None:
        raise SsalError("It is not a text file.")
    return str(match)


def read_json(data: bytes) -> Any:
    try:
        return json.loads(decode(data))
    except json.JSONDecodeError as error:
        raise SsalError(f"It is not valid JSON: line {error.lineno}: {error.msg}.") from error
