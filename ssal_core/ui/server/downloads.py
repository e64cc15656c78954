"""Files that are made at the click, outside any run of a page.

Streamlit's own drops such a file once any two scripts have run, which a colleague's tab may do
before the browser has fetched it.
"""

import secrets
import tempfile
from collections.abc import Callable, Iterator
from typing import BinaryIO
from urllib.parse import quote
from weakref import WeakValueDictionary

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Route

from ssal_core.errors import SsalError
from ssal_core.parallel import Progress

PATH = "/download"
PIECE = 2**20  # bytes
Writer = Callable[[BinaryIO, Progress], object]


class _Offer:
    def __init__(self, write: Writer) -> None:
        self.token, self.write, self.share = secrets.token_urlsafe(), write, 0.0

    def report(self, done: int, total: int) -> None:
        self.share = done / total


_offers: WeakValueDictionary[str, _Offer] = WeakValueDictionary()  # each lasts as long as its tab


def address(name: str, write: Writer) -> str:
    """Where this tab gets the file. It stays the same from run to run, and gives the latest."""
    offer = st.session_state.setdefault(f"download {name}", _Offer(write))
    offer.write, _offers[offer.token] = write, offer
    return f"{PATH}/{offer.token}/{quote(name)}"


def routes() -> list[BaseRoute]:
    return [Route(PATH + "/{token}/{name}", _file), Route(PATH + "/{token}/", _progress)]


def _file(request: Request) -> Response:
    if (offer := _offers.get(request.path_params["token"])) is None:
        return PlainTextResponse("This page is out of date. Reload it.", 404)
    pieces = _pieces(offer)
    try:
        next(pieces)
    except (SsalError, OSError) as error:
        return PlainTextResponse(str(error), 422)
    finally:
        offer.share = 0
    headers = {"Content-Disposition": "attachment", "Cache-Control": "no-store"}
    return StreamingResponse(pieces, headers=headers, media_type="application/octet-stream")


def _pieces(offer: _Offer) -> Iterator[bytes]:
    """The first is empty, and comes once the file is whole."""
    with tempfile.TemporaryFile() as file:
        offer.write(file, offer.report)
        file.seek(0)
        yield b""
        while piece := file.read(PIECE):
            yield piece


async def _progress(request: Request) -> Response:
    offer = _offers.get(request.path_params["token"])
    share = offer.share if offer else 0
    return PlainTextResponse(f"{share:.0%}" if 0 < share < 1 else "writing…")
