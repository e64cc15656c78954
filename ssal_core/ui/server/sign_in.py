"""Sign-in in front of everything that the server serves: pages, sockets, uploads and downloads."""

import asyncio
import hmac
import json
import secrets
from typing import NamedTuple
from urllib.parse import urlencode

import streamlit as st
from itsdangerous import BadData, URLSafeTimedSerializer
from jinja2 import Environment, PackageLoader
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ssal_core.ui.server import access, downloads

USER_HEADER = "x-ssal-user"
COOKIE, COOKIE_SECONDS, PASS_SECONDS = "ssal_session", 14 * 24 * 3600, 60
OPEN_PATHS = ("/sign-in", "/signed-in", "/_stcore/health")
# Under OIDC the app itself must load, to send people to their provider. These hold users' data.
DATA_PATHS = (downloads.PATH, "/media", "/_stcore/upload_file")


class SignIn(NamedTuple):
    name: str = ""
    id: str = ""  # the same in every tab that one sign-in opened


_ended: set[str] = set()  # an open tab's socket outlives its cookie, so the server must know


def routes() -> list[BaseRoute]:
    if access.uses_oidc():
        return [Route("/sign-in", _accept_pass)]
    return [Route("/sign-in", _form, methods=["GET", "POST"]), Route("/signed-in", _own_id)]


def middleware() -> list[Middleware]:
    return [Middleware(SignedInOnly)]


def of_request(request: HTTPConnection) -> SignIn:
    """Without a name if there is none. Streamlit's own middleware takes over `request.session`."""
    return _opened(request.cookies.get(COOKIE, ""), COOKIE, COOKIE_SECONDS)


class SignedInOnly:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self.oidc = app, access.uses_oidc()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request, path = HTTPConnection(scope), scope["path"]
        who = of_request(request)
        MutableHeaders(scope=scope)[USER_HEADER] = json.dumps(who)
        if who.name or (not path.startswith(DATA_PATHS) if self.oidc else path in OPEN_PATHS):
            return await self.app(scope, receive, send)
        if self.oidc or "text/html" not in request.headers.get("accept", ""):
            return await refuse(scope, receive, send)
        back = urlencode({"next": f"{path}?{request.url.query}".rstrip("?")})
        return await RedirectResponse(f"/sign-in?{back}")(scope, receive, send)


async def refuse(scope: Scope, receive: Receive, send: Send) -> None:
    socket = scope["type"] == "websocket"
    response = WebSocketClose(1008) if socket else PlainTextResponse("Not allowed.", 403)
    await response(scope, receive, send)


def admit() -> None:
    """Stop the page here unless a person who may enter is signed in."""
    if not access.uses_oidc():
        current()
        return
    if not st.user.is_logged_in or _claimed().id in _ended:
        st.title("SSAL Labeler")
        st.button("Sign in", type="primary", on_click=st.login)
        st.stop()
    # Some providers send this claim as text, and some never send it.
    verified = str(st.user.get("email_verified", True)).lower() == "true"
    if not (verified and access.user_is_allowed(_claimed().name)):
        st.error("This account may not use this server. Ask whoever runs it to add you.")
        st.button("Sign in with another account", on_click=st.logout)
        st.stop()
    # Hands the browser a short-lived pass, which it trades for the cookie that opens downloads.
    if "pass" not in st.session_state:
        st.session_state["pass"] = _sealed(_claimed(), "pass")
    with st.container(key="pass"):
        st.html(f'<img src="/sign-in?pass={st.session_state["pass"]}" alt="">')


def current() -> SignIn:
    """This tab's sign-in. If that has ended, nothing more runs."""
    claimed = _claimed()
    if not claimed.name or claimed.id in _ended:
        st.info("You are signed out. Reload this page to sign in.")
        st.stop()
    return claimed


def sign_out() -> None:
    """End the sign-in, in every tab that it opened."""
    _ended.add(_claimed().id)
    if access.uses_oidc():
        st.logout()


def _claimed() -> SignIn:
    if not access.uses_oidc():
        return SignIn(*json.loads(st.context.headers.get(USER_HEADER, "[]")))
    email = str(st.user.get("email") or "")
    return SignIn(email, f"{email} {st.user.get('iat')} {st.user.get('nonce')}")


async def _own_id(request: Request) -> Response:
    response = PlainTextResponse(own := of_request(request).id)
    if not own:
        response.delete_cookie(COOKIE)
    return response


async def _form(request: Request) -> Response:
    name, problem = "", ""
    if request.method == "POST":
        form = await request.form(max_files=0)
        name = " ".join(str(form.get("name", "")).split())[:60]
        if not hmac.compare_digest(str(form.get("secret", "")).encode(), _key().encode()):
            await asyncio.sleep(1)
            problem = "That is not the team's secret."
        elif not name:
            problem = "Give your name: it is saved with each of your answers."
        else:
            _ended.add(of_request(request).id)
            back = request.query_params.get("next", "").lstrip("/\\")
            who = SignIn(name, secrets.token_hex())
            return _with_cookie(RedirectResponse(f"/{back}", 303), who)
    page = Environment(loader=PackageLoader("ssal_core.ui", "static"), autoescape=True)
    html = page.get_template("sign_in.html").render(name=name, problem=problem)
    return HTMLResponse(html, 403 if problem else 200)


async def _accept_pass(request: Request) -> Response:
    who = _opened(request.query_params.get("pass", ""), "pass", PASS_SECONDS)
    if who.name:
        return _with_cookie(Response(status_code=204), who)
    return Response(status_code=204 if of_request(request).name else 403)


def _with_cookie(response: Response, who: SignIn) -> Response:
    response.set_cookie(COOKIE, _sealed(who, COOKIE), COOKIE_SECONDS, httponly=True)
    return response


def _sealed(who: SignIn, use: str) -> str:
    return URLSafeTimedSerializer(_key(), use).dumps(who)


def _opened(token: str, use: str, seconds: int) -> SignIn:
    try:
        who = SignIn(*URLSafeTimedSerializer(_key(), use).loads(token, max_age=seconds))
    except BadData:
        return SignIn()
    return SignIn() if who.id in _ended else who


def _key() -> str:
    return (
        str(st.secrets["auth"]["cookie_secret"]) if access.uses_oidc() else access.shared_secret()
    )
