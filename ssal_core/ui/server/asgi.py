"""What the web server does around Streamlit: guards, the chart's scripts, and a warm start."""

import contextlib
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import FileResponse, HTMLResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from ssal_core.errors import SsalError
from ssal_core.ui.server import access, downloads, open_projects, sign_in

STATIC = Path(__file__).parents[1] / "static"
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
# The address changes with the files, so that a browser never runs an old script.
ASSETS = f"/ssal/{max(int(path.stat().st_mtime) for path in (PLOTLY, *STATIC.iterdir()))}"


def routes(pages: Path) -> list[BaseRoute]:
    # On a deep link Streamlit's page would first probe for its server in the wrong place.
    shell = (files("streamlit") / "static" / "index.html").read_text("utf-8")
    scripts = (
        "<script>window.__streamlit = { BACKEND_BASE_URL: location.origin }</script>"
        f'<script src="{ASSETS}/address.js"></script>'
        f'<script src="{ASSETS}/downloads.js"></script>'
    )

    def page(request: HTTPConnection) -> HTMLResponse:
        head = scripts
        if access.uses_shared_secret():
            own = sign_in.of_request(request).id
            head += f'<script src="{ASSETS}/signed_in.js" data-sign-in="{own}"></script>'
        html = shell.replace("</head>", f"{head}</head>")
        return HTMLResponse(html, headers={"Cache-Control": "no-cache"})

    return [
        Route("/", page),
        *(Route(f"/{file.stem}", page) for file in pages.glob("*.py")),
        Route(f"{ASSETS}/plotly.min.js", lambda request: FileResponse(PLOTLY)),
        Mount(ASSETS, StaticFiles(directory=STATIC)),
        *downloads.routes(),
        *(sign_in.routes() if access.needs_sign_in() else []),
    ]


def middleware() -> list[Middleware]:
    hosts = list(st.get_option("server.allowedHosts"))
    try:
        access.check_exposure(st.get_option("server.address") or "", hosts, access.uses_oidc())
    except SsalError as error:
        sys.exit(f"Error: {error}")
    in_headers = [access.in_url(host) for host in hosts] or ["*"]
    return [
        Middleware(TrustedHostMiddleware, allowed_hosts=in_headers, www_redirect=False),
        Middleware(OwnPagesOnly),
        Middleware(UncompressedLocally),
        *(sign_in.middleware() if access.needs_sign_in() else []),
    ]


class OwnPagesOnly:
    """Turns away other sites' requests and, without sign-in, other machines.

    A foreign Origin that reached Streamlit would also make it look up its public address outside.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.open_to_others = app, access.needs_sign_in()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            request = HTTPConnection(scope)
            origin = request.headers.get("origin")
            foreign = origin is not None and urlsplit(origin).netloc != request.headers["host"]
            if foreign or not (_is_local(request) or self.open_to_others):
                return await sign_in.refuse(scope, receive, send)
        return await self.app(scope, receive, send)


class UncompressedLocally:
    """Compressing an export takes as long as making it, and on this machine saves nothing."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and _is_local(HTTPConnection(scope)):
            del MutableHeaders(scope=scope)["accept-encoding"]
        await self.app(scope, receive, send)


def _is_local(request: HTTPConnection) -> bool:
    return request.client is not None and access.is_loopback(request.client.host)


@contextlib.asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    threading.Thread(target=_warm_up, daemon=True).start()
    if os.environ.get("SSAL_OPEN_BROWSER") or not st.get_option("server.headless"):
        address = f"http://{st.get_option('browser.serverAddress')}:{st.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    yield


def _warm_up() -> None:
    """Get the first question ready while the browser starts. The page reports any failure."""
    with contextlib.suppress(SsalError, OSError):
        open_projects.open_at(open_projects.address_of(open_projects.default()))
